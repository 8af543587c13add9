"""The reference model of spec.md."""

import binascii

from lockstep import Model, Operand, Space, instruction

OPCODE = 0xF
RD = Operand(6, 4, "register")
RA = Operand(10, 8, "register")
RB = Operand(14, 12, "register")
AT = Operand(19, 16)


class DivCrc(Model):
    name = "divcrc"
    units = ("arithmetic", "checksum")

    reg = Space(16, {"register": 8})
    buffer = Space(16, {"word": 16})

    @instruction(0, OPCODE, weight=3, rd=RD, value=Operand(31, 16))
    def set(self, rd: int, value: int) -> None:
        self.reg[rd] = value

    @instruction(1, OPCODE, rd=RD, ra=RA, rb=RB)
    def sub(self, rd: int, ra: int, rb: int) -> None:
        self.reg[rd] = self.reg[ra] - self.reg[rb]

    @instruction(2, OPCODE, rd=RD, ra=RA, rb=RB)
    def div(self, rd: int, ra: int, rb: int) -> None:
        dividend, divisor = self.reg[ra], self.reg[rb]
        self.reg[rd] = dividend // divisor if divisor else 0xFFFF

    @instruction(3, OPCODE, rd=RD, ra=RA, rb=RB)
    def rem(self, rd: int, ra: int, rb: int) -> None:
        dividend, divisor = self.reg[ra], self.reg[rb]
        self.reg[rd] = dividend % divisor if divisor else dividend

    @instruction(4, OPCODE, weight=2, ra=RA, at=AT)
    def put(self, ra: int, at: int) -> None:
        self.buffer[at] = self.reg[ra]

    @instruction(5, OPCODE, weight=2, rd=RD, ra=RA, at=AT, count=Operand(23, 20))
    def crc(self, rd: int, ra: int, at: int, count: int) -> None:
        words = [self.buffer[(at + i) % 16] for i in range(count)]
        message = b"".join(word.to_bytes(2, "big") for word in words)
        self.reg[rd] = binascii.crc_hqx(message, self.reg[ra])
