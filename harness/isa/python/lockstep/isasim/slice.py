"""One slice of the simulator with its state watched: turns what it did into effects."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import channel
from ..channel import ITEM, padded
from ..worker import UnusableReferenceError
from .watched import Access, Array, BypassError, Memory, Registers

if TYPE_CHECKING:
    from .checkout import Checkout

REG, ACC, TMEM, DRAM, ACT, SCALE = range(6)

# Each array's space, and the bytes of an element. A scale is an element of each of the last two.
_ARRAYS = {
    "tmem": (TMEM, 4),
    "dram": (DRAM, 1),
    "act": (ACT, 1),
    "ascale": (SCALE, 4),
    "adoff": (SCALE, 4),
}


def _runs(space: int, starts: Array, width: int, values: Array | None, timing: int = 0) -> bytes:
    kind = channel.READ_RUNS if values is None else channel.WRITE_RUNS
    item = ITEM.pack(kind, space, timing, starts.size, width) + starts.tobytes()
    return item if values is None else item + padded(values.tobytes())


class WatchedSlice:
    def __init__(self, checkout: Checkout, theirs: Any) -> None:
        self.checkout, self.theirs = checkout, theirs
        self.log: list[Access] = []
        self.accumulators: list[bytes] = []
        config = theirs.cfg
        blocks = (config.ACT_ROWS or config.MCOLS) * config.ACT_BLOCKS
        sizes = {TMEM: config.TMEM_WORDS, DRAM: config.DRAM_BYTES, ACT: blocks * config.D}
        self.memories: dict[str, Memory] = {}
        for name, (space, element_bytes) in _ARRAYS.items():
            original = getattr(theirs, name, None)
            size = sizes.get(space, blocks) * element_bytes
            if not isinstance(original, np.ndarray) or original.nbytes != size:
                raise UnusableReferenceError(f"a slice's {name} is not an array of {size} bytes")
            memory = self.memories[name] = Memory(name, space, element_bytes, original)
            memory.log = self.log
            setattr(theirs, name, memory.watched)
        # Any other array may only be a constant.
        self.arrays = {k: v for k, v in vars(theirs).items() if isinstance(v, np.ndarray)}
        for array in self.arrays.values():
            array.flags.writeable = False
        self.registers = theirs.R = Registers(theirs.R)
        self._their_mm, theirs._mm = theirs._mm, self._mm
        self.attribute_count = len(vars(theirs))
        self.begin()

    def begin(self) -> None:
        """Starts to log one instruction."""
        theirs = self.theirs
        self.log.clear()
        self.accumulators.clear()
        self.checkout.converted.clear()
        self.registers.reads.clear()
        self.registers.writes.clear()
        self.saved = dict(vars(theirs), stack=[list(frame) for frame in theirs.stack])
        if "fsums" in self.saved:
            self.saved["fsums"] = list(theirs.fsums)

    def undo(self) -> None:
        for access in reversed(self.log):
            if access.before is not None:
                access.memory.put(access.starts, access.width, access.before)
        for number in self.registers.writes:
            self.registers.put(number, self.registers.shadow[number])
        vars(self.theirs).update(self.saved)

    def effects(self) -> bytes:
        """What was logged since begin(). Raises if state was changed in any other way."""
        self._check_arrays()
        has_sums = self.saved.get("fsums") or getattr(self.theirs, "fsums", None)
        late = self._late_words() if has_sums else {}
        items = self._register_effects() + self.accumulators
        scales = []
        for access in self.log:
            space = access.memory.space
            if access.after is not None and space == SCALE:
                scales.append(access.addresses())
            elif access.after is not None and space == TMEM and late:
                words = access.addresses()
                values = access.after.reshape(-1).view(np.uint32)
                timings = np.array([late.get(word, channel.NOW) for word in words.tolist()])
                for timing in np.unique(timings):
                    chosen = timings == timing
                    items.append(_runs(TMEM, words[chosen], 1, values[chosen], timing))
            else:
                items.append(_runs(space, access.starts, access.width, access.after))
        if scales:
            blocks = np.unique(np.concatenate(scales))
            halves = [self.memories[name].windows(1)[0][blocks] for name in ("ascale", "adoff")]
            items.append(_runs(SCALE, blocks, 1, np.stack(halves, axis=1)))
        return b"".join(items)

    def take_new_registers(self) -> bytes:
        """After a reset or a CHAIN, which replace the list."""
        self.registers = self.theirs.R = Registers(list(self.theirs.R))
        return self._register_write(0, self.registers.shadow, channel.UNSEEN)

    def store(self, space: int, position: int, data: bytes) -> None:
        if space == REG:
            values = np.frombuffer(data, f"<u{self.checkout.register_bytes}")
            for number, value in enumerate(values.tolist(), position):
                self.registers.put(number, value)
            return
        memories = [memory for memory in self.memories.values() if memory.space == space]
        parts = np.frombuffer(data, f"<u{memories[0].element_bytes}").reshape(-1, len(memories))
        for column, memory in enumerate(memories):
            memory.put(slice(position, position + len(parts)), 1, parts[:, column])

    def _check_arrays(self) -> None:
        attributes = vars(self.theirs)
        for name, array in self.arrays.items():
            if attributes.get(name) is not array:
                raise BypassError(f"the slice's {name} was replaced")
        if len(attributes) != self.attribute_count:
            self.attribute_count = len(attributes)
            for name, value in attributes.items():
                if isinstance(value, np.ndarray) and name not in self.arrays:
                    raise BypassError(f"the slice gained the array {name}")

    def _register_write(self, first: int, values: list[int], timing: int) -> bytes:
        data = b"".join(int(v).to_bytes(self.checkout.register_bytes, "little") for v in values)
        return ITEM.pack(channel.WRITE, REG, timing, len(values), first) + padded(data)

    def _register_effects(self) -> list[bytes]:
        registers = self.registers
        items = [ITEM.pack(channel.READ, REG, 0, 1, number) for number in set(registers.reads)]
        for number in registers.writes:
            value = registers.shadow[number] = list.__getitem__(registers, number)
            items.append(self._register_write(number, [value], channel.NOW))
        if self.theirs.R is not registers or registers != registers.shadow:
            raise BypassError("the slice's registers changed unseen")
        return items

    def _mm(self, *arguments: Any) -> Any:
        """The accumulators are what the MM converts to fp32, bound for the words it then writes."""
        self.checkout.converted.clear()
        earlier = len(self.log)
        result = self._their_mm(*arguments)
        stores = [a for a in self.log[earlier:] if a.memory.space == TMEM and a.after is not None]
        if not stores:
            return result
        words = stores[0].addresses()
        sums = np.asarray(self.checkout.converted[0] if self.checkout.converted else 0, np.int64)
        if sums.ndim != 2 or sums.size != words.size:
            raise UnusableReferenceError(
                "the MM's accumulators cannot be seen: it must pass them to fp32.i2f as one array "
                "of rows, and store the results in one assignment"
            )
        rows = np.arange(len(sums))[:, None] * self.theirs.cfg.TMEM_WORDS
        self.accumulators.append(_runs(ACC, rows + words.reshape(sums.shape), 1, sums))
        return result

    def _late_words(self) -> dict[int, int]:
        """The timing of the sums that this instruction left pending, or took."""
        before = {id(entry): entry[0] for entry in self.saved["fsums"]}
        after = {id(entry): entry[0] for entry in self.theirs.fsums}
        late: dict[int, int] = {}
        for key, words in {**before, **after}.items():
            if key not in before or key not in after:
                timing = channel.DEFERRED if key in after else channel.VOUCHING
                late.update(dict.fromkeys(words.tolist(), timing))
                continue
            for access in self.log:
                if access.memory.space == TMEM:
                    touched = np.intersect1d(access.addresses(), words)
                    if touched.size:
                        raise self.checkout.isasim.SimError(
                            f"TMEM word {touched[0]} is a fused sum, which nothing may "
                            "read or write before it is taken"
                        )
        return late
