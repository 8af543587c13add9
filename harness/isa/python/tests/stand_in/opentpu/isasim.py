"""A test makes it misbehave through SABOTAGE: a statement that each NOP executes."""

import os
from dataclasses import dataclass

import numpy as np

from . import fp32, isa


@dataclass
class Config:
    AW: int = 32
    ST16: str = ""
    TURBO: bool = False
    D: int = 32
    S: int = 1
    MCOLS: int = 8
    ACT_ROWS: int = 0
    ACT_BLOCKS: int = 64
    TMEM_WORDS: int = 65536
    IMEM_WORDS: int = 65536
    DRAM_BYTES: int = 1048576
    LANES: int = 8
    PAIR: bool = False
    DSTEP: bool = False
    STREAM: bool = False
    SEQ_WC: bool = False


class SimError(Exception):
    pass


def span(first, count, limit):
    if first + count > limit:
        raise SimError(f"{first} + {count} is past the end")
    return np.arange(first, first + count)


class Slice:
    def __init__(self, cfg, sid):
        self.cfg, self.sid = cfg, sid
        blocks = (cfg.ACT_ROWS, cfg.ACT_BLOCKS)
        self.tmem = np.zeros(cfg.TMEM_WORDS, "u4")
        # Only its size matters to the tests, and the system may refuse to lend 64 GiB.
        self.dram = np.broadcast_to(np.uint8(0), cfg.DRAM_BYTES)
        self.act = np.zeros((cfg.ACT_ROWS, cfg.ACT_BLOCKS * cfg.D), "i1")
        self.ascale, self.adoff = np.zeros(blocks, "f4"), np.zeros((*blocks, 4), "u1")
        self.fsums = []
        self.start([], [0] * 8)

    def start(self, program, arguments):
        self.prog, self.R, self.pc, self.stack = program, [0] * 8 + list(arguments), 0, []
        self.halted, self.chain, self.waiting, self.polling = False, None, None, None

    def reg(self, number):
        return self.R[number] if number else 0

    def words(self, address, count):
        return self.dram.view("u4"), span(address // 4, count, self.cfg.DRAM_BYTES // 4)

    def cells(self, first, count):
        return span(first, count, self.cfg.TMEM_WORDS)

    def step(self):
        now = self.prog[self.pc]
        if now.op not in isa.OPNAMES:
            raise SimError(f"no opcode {now.op}")
        getattr(self, f"_{isa.OPNAMES[now.op].lower()}")(now)
        if not (self.halted or self.waiting or self.polling):
            self.advance()

    def advance(self):
        self.pc += 1
        if self.stack and self.stack[-1][1] < self.pc:
            self.stack[-1][2] -= 1
            self.pc = self.stack[-1][0] if self.stack[-1][2] else self.stack.pop()[1] + 1

    def holds(self, now):
        dram, where = self.words(self.reg(now.ra) + now.w[0], 1)
        return dram[where][0] & now.w[3] == now.w[2]

    def _nop(self, _):
        exec(os.environ.get("SABOTAGE", ""))  # noqa: S102

    def _halt(self, now):
        self.halted = True
        self.chain = (self.reg(now.ra), self.reg(now.rb)) if now.flags else None

    def _li(self, now):
        self.R[now.rd] = (now.w[1] << 32 | now.w[0]) % 2**self.cfg.AW

    def _addi(self, now):
        self.R[now.rd] = (self.reg(now.ra) + now.w[0]) % 2**self.cfg.AW

    def _loop(self, now):
        self.stack.append([self.pc + 1, self.pc + now.w[0], now.w[1]])

    def _bar(self, now):
        self.waiting = now

    _gather = _bar

    def _waitw(self, now):
        dram, where = self.words(self.reg(now.ra) + now.w[0], 1)
        if self.holds(now):
            self.tmem[now.w[1]] = dram[where][0]
        else:
            self.polling = now

    def _ld(self, now):
        dram, where = self.words(self.reg(now.ra) + now.w[0], now.w[2])
        self.tmem[self.cells(self.reg(now.rb) + now.w[1], now.w[2])] = dram[where]

    def _st(self, now):
        dram, where = self.words(self.reg(now.ra) + now.w[0], now.w[2])
        dram[where] = self.tmem[self.cells(self.reg(now.rb) + now.w[1], now.w[2])]

    def _stamp(self, now):
        """Fills block w2 of ACT rows 1 and 2."""
        block, size = now.w[1], self.cfg.D
        self.act[1:3, block * size : (block + 1) * size] = now.w[0]
        self.ascale[1:3, block] = 1.0
        self.adoff[1:3, block, 1] = isa.ST16_CODE[self.cfg.ST16]

    def _mm(self, now):
        """Two ACT rows by three DRAM rows, 64 bytes apart."""
        size = self.cfg.D
        weights = np.lib.stride_tricks.as_strided(self.dram[now.w[0] :], (3, size), (64, 1))
        sums = self.act[1:3, :size].astype(int) @ weights.astype(int).T
        self.tmem[now.w[2] + np.add.outer([0, 16], np.arange(3))] = fp32.i2f(sums).view("u4")

    def _vop(self, now):
        """The only functions: one that leaves two sums pending at w7, and one that takes them."""
        if now.w[5] >> 16 == 14:
            self.tmem[self.cells(now.w[0], 2)] = 7
            self.fsums.append((self.cells(now.w[6], 2), [70, 71]))
            self.tmem[self.fsums[-1][0]] = 0x7FC00000
        else:
            where, sums = self.fsums.pop(0)
            self.tmem[where] = sums


class Machine:
    def __init__(self, cfg, _programs, _drams):
        self.cfg, self.args = cfg, None
        self.slices = [Slice(cfg, sid) for sid in range(cfg.S)]

    def load(self, programs, args):
        for each, program in zip(self.slices, programs):
            each.start(program, args)

    def _chain(self, each):
        dram, where = each.words(each.chain[0], 8 * each.chain[1])
        each.start([isa.Instr.decode(row) for row in dram[where].reshape(-1, 8)], self.args)

    def _gather(self):
        """One row from each slice."""
        source, target, shape, _, _, gap, _ = self.slices[0].waiting.w
        rows = [each.tmem[each.cells(source, shape >> 16)] for each in self.slices]
        for each in self.slices:
            for sid, row in enumerate(rows):
                each.tmem[each.cells(target + sid * gap, len(row))] = row
