from types import SimpleNamespace

OPNAMES = {0: "NOP", 1: "HALT", 2: "LI", 3: "ADDI", 4: "LOOP", 5: "BAR", 7: "WAITW"}
OPNAMES |= {0x10: "LD", 0x11: "ST", 0x15: "STAMP", 0x20: "MM", 0x30: "VOP", 0x40: "GATHER"}
VFUNCS = {14: "exp2sub", 16: "rsum", 25: "gelu"}
HALT, BAR, WAITW, GATHER = 1, 5, 7, 0x40
F_CHAIN = 1
ST16_CODE = {"": 0, "e6m9": 1, "bf16": 2}


class Instr(SimpleNamespace):
    @classmethod
    def decode(cls, words):
        head, *rest = map(int, words)
        registers = {name: head >> 8 + 4 * i & 15 for i, name in enumerate(("ra", "rb", "rc", "rd"))}
        return cls(op=head & 255, flags=head >> 24, w=rest, **registers)
