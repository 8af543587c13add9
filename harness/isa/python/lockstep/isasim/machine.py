"""Steps the simulator's slices one instruction at a time, in place of its own run loop."""

from __future__ import annotations

import copy
import struct
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import channel
from ..channel import ITEM
from ..worker import UnusableReferenceError, explain
from .slice import DRAM, TMEM, WatchedSlice
from .watched import BypassError

if TYPE_CHECKING:
    from .checkout import Checkout

# lockstep_status, lockstep_role, lockstep_instruction and lockstep_wait, of lockstep_isa.h.
_RUNNING, _HALTED, _FAULT = 0, 2, 3
_PLAIN, _COLLECTIVE, _HOST_WAIT, _CHAIN, _HALT = range(5)
_INSTRUCTION = struct.Struct("<I32sIB3x4I")
_WAIT = struct.Struct("<QB7xQII")

_WORDS = struct.Struct("<8I")
_DONE = ITEM.pack(channel.DONE, 0, 0, 0, 0)
_BLOCKED = ITEM.pack(channel.BLOCKED, 0, 0, 0, 0)
_SHADOW_BYTES_A_STEP = 8192


class _Program(dict[int, Any]):
    """Decodes an instruction when it is first reached: most of a passive run's IMEM never is."""

    def __init__(self, isa: Any, image: bytes) -> None:
        self.isa, self.image = isa, image

    def __len__(self) -> int:
        return len(self.image) // _WORDS.size

    def __missing__(self, pc: int) -> Any:
        self[pc] = self.isa.Instr.decode(_WORDS.unpack_from(self.image, pc * _WORDS.size))
        return self[pc]


class _Slice(WatchedSlice):
    def __init__(self, checkout: Checkout, theirs: Any) -> None:
        super().__init__(checkout, theirs)
        self.image = b""
        self.arguments: list[int] = []
        self.refusal = ""  # Why its program could not be loaded.
        self.loop_counts: list[int] = []
        self.released: bytes | None = None  # Its effects in a collective that has run.

    def upcoming(self) -> Any:
        theirs = self.theirs
        is_running = not (self.refusal or theirs.halted) and theirs.pc < len(theirs.prog)
        return theirs.prog[theirs.pc] if is_running else None


class SimulatorMachine:
    def __init__(self, checkout: Checkout, config: Any) -> None:
        self.isa, self.illegal = checkout.isa, checkout.isasim.SimError
        self.theirs = checkout.isasim.Machine(config, [[]] * config.S, [None] * config.S)
        self.slices = [_Slice(checkout, theirs) for theirs in self.theirs.slices]
        isa = self.isa
        self.roles = {isa.BAR: _COLLECTIVE, isa.GATHER: _COLLECTIVE}
        self.roles.update({isa.WAITW: _HOST_WAIT, isa.HALT: _HALT})
        self.memories = [memory for s in self.slices for memory in s.memories.values()]
        shadowed = sum(memory.size for memory in self.memories if memory.shadow is not None)
        self.comparison_period = shadowed // _SHADOW_BYTES_A_STEP + 1
        self.steps = 0

    def store(self, slice_number: int, space: int, position: int, data: bytes) -> None:
        self.slices[slice_number].store(space, position, data)

    def answer(self, kind: int, slice_number: int, payload: bytes) -> bytes:
        own = self.slices[slice_number]
        own.begin()
        try:
            if kind == channel.STEP:
                return self._step(own)
            if kind == channel.RESET:
                return self._reset(own, payload)
            if kind == channel.DESCRIBE_WAIT:
                return self._describe_wait(own)
            return self._accepts(own, payload)
        except self.illegal as error:
            own.undo()
            return channel.with_text(channel.ILLEGAL, str(error))
        except UnusableReferenceError as error:
            raise UnusableReferenceError(f"{self._place(own)}: {error}") from error
        except Exception as error:
            is_bypass = isinstance(error, ValueError) and "read-only" in str(error)
            what = BypassError("only item assignment is watched") if is_bypass else "isasim crashed"
            raise UnusableReferenceError(f"{self._place(own)}: {what}: {explain(error)}") from error

    def _place(self, own: _Slice) -> str:
        program, pc = own.saved["prog"], own.saved["pc"]
        name = self.isa.OPNAMES.get(program[pc].op, "?") if pc < len(program) else "the start"
        return f"at {name}, pc {pc} of slice {own.theirs.sid}"

    def _reset(self, own: _Slice, payload: bytes) -> bytes:
        own.arguments, own.image = list(_WORDS.unpack_from(payload)), payload[_WORDS.size :]
        own.refusal, own.released, own.loop_counts = "", None, []
        getattr(own.theirs, "fsums", []).clear()
        alone = copy.copy(self.theirs)
        alone.slices = [own.theirs]
        try:
            alone.load([_Program(self.isa, own.image)] * len(self.slices), own.arguments)
        except self.illegal as error:
            own.refusal = str(error)
        return own.take_new_registers() + self._next(own) + _DONE

    def _step(self, own: _Slice) -> bytes:
        theirs = own.theirs
        role = self.roles.get(own.upcoming().op)
        if role == _COLLECTIVE:
            if own.released is None and not self._run_collective(own):
                return _BLOCKED
            effects, own.released = own.released or b"", None
            theirs.advance()
            return effects + self._next(own) + _DONE
        theirs.step()
        if theirs.polling is not None:
            own.undo()
            return _BLOCKED
        if theirs.waiting is not None:
            raise UnusableReferenceError("it waits at a collective that lockstep cannot finish")
        self.steps += 1
        if theirs.halted or self.steps % self.comparison_period == 0:
            for memory in self.memories:
                memory.compare_with_shadow()
        if theirs.halted and theirs.chain is not None:
            return self._chain(own) + self._next(own) + _DONE
        return own.effects() + self._next(own) + _DONE

    def _chain(self, own: _Slice) -> bytes:
        theirs, registers = own.theirs, own.registers
        address, count = theirs.chain
        self.theirs.args = own.arguments
        self.theirs._chain(theirs)
        own.image = own.memories["dram"].bytes[address : address + count * _WORDS.size].tobytes()
        fresh, theirs.R = theirs.R, registers
        effects = own.effects()
        theirs.R = fresh
        return effects + own.take_new_registers()

    def _run_collective(self, own: _Slice) -> bool:
        """Runs it on every slice, if all have arrived."""
        opcode, have_arrived = own.upcoming().op, True
        for other in self.slices:
            if other.theirs.halted:
                raise self.illegal(f"a collective, but slice {other.theirs.sid} has halted")
            upcoming = other.upcoming() if other.released is None else None
            if upcoming is None or self.roles.get(upcoming.op) != _COLLECTIVE:
                have_arrived = False
            elif upcoming.op != opcode:
                raise self.illegal(f"slice {other.theirs.sid} is at another collective")
        if not have_arrived:
            return False
        for other in self.slices:
            other.begin()
        try:
            for other in self.slices:
                other.theirs.step()
            if opcode == self.isa.GATHER:
                self.theirs._gather()
            effects = [other.effects() for other in self.slices]
        except self.illegal:
            for other in self.slices:
                other.undo()
            raise
        for other, its_effects in zip(self.slices, effects):
            other.theirs.waiting, other.released = None, its_effects
        return True

    def _next(self, own: _Slice) -> bytes:
        """The answer to lockstep's next fetch, sent ahead."""
        theirs, upcoming = own.theirs, own.upcoming()
        pc, stack = theirs.pc, theirs.stack
        if upcoming is None:
            status = _HALTED if theirs.halted and not own.refusal else _FAULT
            rule = own.refusal or f"pc {pc} is past the end of the program, with no HALT"
            body = _INSTRUCTION.pack(pc, b"", _PLAIN, 0, 0, 0, 0, 0) + rule.encode() + b"\0"
        else:
            status, role = _RUNNING, self.roles.get(upcoming.op, _PLAIN)
            if role == _HALT and upcoming.flags & self.isa.F_CHAIN:
                role = _CHAIN
            # A frame ends with the iterations that are left, so its first value is the count.
            counts = own.loop_counts
            counts[len(stack) :] = ()
            counts += [frame[-1] for frame in stack[len(counts) :]]
            done = [count - frame[-1] for count, frame in zip(counts[:4], stack)]
            words = own.image[pc * _WORDS.size : (pc + 1) * _WORDS.size]
            body = _INSTRUCTION.pack(pc, words, role, len(done), *done, *[0] * (4 - len(done)))
        return ITEM.pack(channel.NEXT, 0, 0, len(body), status) + channel.padded(body)

    def _polled_address(self, own: _Slice) -> int:
        own.theirs.holds(own.upcoming())
        return next(int(a.starts.flat[0]) for a in own.log if a.memory.space == DRAM)

    def _describe_wait(self, own: _Slice) -> bytes:
        wait, address = own.upcoming(), self._polled_address(own)
        target = (own.theirs.reg(wait.rb) + wait.w[1]) & 0xFFFFFFFF
        if target >= own.theirs.cfg.TMEM_WORDS:
            return _BLOCKED
        return channel.with_bytes(channel.DONE, _WAIT.pack(address, TMEM, target, *wait.w[4:6]))

    def _accepts(self, own: _Slice, word: bytes) -> bytes:
        address = self._polled_address(own)
        own.theirs.dram[address : address + 4] = np.frombuffer(word, np.uint8)
        holds = own.theirs.holds(own.upcoming())
        own.undo()
        return _DONE if holds else _BLOCKED
