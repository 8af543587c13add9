"""Read-only stand-ins for the simulator's arrays, which log each access made by indexing."""

from __future__ import annotations

import mmap
from typing import Any, NamedTuple

import numpy as np

from ..worker import UnusableReferenceError

Array = np.ndarray[Any, Any]

_MOST_SHADOWED_BYTES = 64 << 20
_MAP_NORESERVE = 0x4000


class BypassError(UnusableReferenceError):
    def __init__(self, what: str) -> None:
        super().__init__(f"a write bypassed lockstep: {what}")


class Access(NamedTuple):
    """A run of `width` elements at each of `starts`."""

    memory: Memory
    starts: Array
    width: int
    before: Array | None = None  # Both are None for a read.
    after: Array | None = None

    def addresses(self) -> Array:
        grid: Array = self.starts.reshape(-1, 1) + np.arange(self.width)
        return grid.ravel()


class Memory:
    """One array of one slice, as a row of elements."""

    def __init__(self, name: str, space: int, element_bytes: int, original: Array) -> None:
        self.name, self.space, self.element_bytes = name, space, element_bytes
        self.log: list[Access] = []
        # Our own private pages: the simulator's may be a file, which a fork would share.
        flags = mmap.MAP_PRIVATE | _MAP_NORESERVE
        self.bytes = np.frombuffer(mmap.mmap(-1, original.nbytes, flags), np.uint8)
        self.pointer: int = self.bytes.__array_interface__["data"][0]
        self.size = original.nbytes
        is_shadowed = self.size <= _MOST_SHADOWED_BYTES
        self.shadow = np.zeros(self.size, np.uint8) if is_shadowed else None
        self.watched = Watched(original.shape, original.dtype, self.bytes.data.toreadonly())
        self.watched.memory, self.watched.known_offset = self, 0
        self._windows: dict[int, tuple[Array, Array | None]] = {}

    def windows(self, width: int) -> tuple[Array, Array | None]:
        """The array and its shadow, such that item n is the `width` elements from n on."""
        if width not in self._windows:
            step, size = self.element_bytes, width * self.element_bytes
            shape = ((self.size - size) // step + 1,)
            item = np.dtype(f"u{size}" if size in (1, 2, 4, 8) else f"V{size}")
            shadow = self.shadow
            self._windows[width] = (
                np.ndarray(shape, item, self.bytes.data, 0, (step,)),
                None if shadow is None else np.ndarray(shape, item, shadow.data, 0, (step,)),
            )
        return self._windows[width]

    def put(self, starts: Array | slice, width: int, values: Array) -> None:
        """Stores without logging."""
        for window in self.windows(width):
            if window is not None:
                window[starts] = values

    def compare_with_shadow(self) -> None:
        if self.shadow is not None and not np.array_equal(self.bytes, self.shadow):
            element = int(np.argmax(self.bytes != self.shadow)) // self.element_bytes
            raise BypassError(f"element {element} of {self.name} changed unseen")


def _is_basic(index: Any) -> bool:
    parts = index if type(index) is tuple else (index,)
    return all(p is None or p is ... or isinstance(p, (slice, int, np.integer)) for p in parts)


class Watched(np.ndarray):  # type: ignore[type-arg]
    """A view of a Memory. Copies of it are of this class too, but have no `memory`."""

    memory: Memory | None = None
    known_offset: int | None = None
    is_read = False  # All of it has been logged as read.
    open_read: Access | None = None  # What was logged for `array[n:]`, until more is known.

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, Watched) and not self.flags.writeable:
            self.memory, self.is_read = source.memory, source.is_read

    def __getitem__(self, index: Any) -> Any:
        memory = self.memory
        if memory is None or self.is_read:
            return super().__getitem__(index)
        self.take_back_open_read()
        result = self.view(np.ndarray)[index]
        access = Access(memory, *self._runs(memory, index))
        memory.log.append(access)
        if type(index) is np.ndarray or not (isinstance(result, np.ndarray) and _is_basic(index)):
            return result
        view: Any = super().__getitem__(index)
        if type(index) is slice and index.stop is None:
            view.open_read = access
        else:
            view.is_read = True
        return view

    def __setitem__(self, index: Any, value: Any) -> None:
        memory = self.memory
        if memory is None:
            self.view(np.ndarray)[index] = value
            return
        self.take_back_open_read()
        starts, width = self._runs(memory, index)
        window, shadow = memory.windows(width)
        before = window[starts]
        self._alias(memory)[index] = value
        after = window[starts]
        if shadow is not None:
            shadow[starts] = after
        memory.log.append(Access(memory, starts, width, before, after))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        # ufunc.at ignores the read-only flag.
        for target in (inputs[0],) if method == "at" else options.get("out", ()):
            if isinstance(target, Watched) and target.memory is not None:
                raise ValueError(f"{ufunc.__name__} wrote to the read-only {target.memory.name}")
        if "out" in options:
            options["out"] = tuple(_plain(target) for target in options["out"])
        return getattr(ufunc, method)(*map(_plain, inputs), **options)

    def take_back_open_read(self) -> None:
        if self.open_read is not None and self.memory is not None:
            self.memory.log[:] = [a for a in self.memory.log if a is not self.open_read]
            self.open_read = None

    def _offset(self, memory: Memory) -> int:
        if self.known_offset is None:
            self.known_offset = self.__array_interface__["data"][0] - memory.pointer
        return self.known_offset

    def _alias(self, memory: Memory) -> Array:
        offset = self._offset(memory) if self.size else 0
        return np.ndarray(self.shape, self.dtype, memory.bytes.data, offset, self.strides)

    def _runs(self, memory: Memory, index: Any) -> tuple[Array, int]:
        """The elements that `self[index]` covers."""
        unit, offset, width = memory.element_bytes, self._offset(memory), self.itemsize
        strides = self.strides
        if type(index) is np.ndarray and self.ndim == 1 and index.dtype.kind == "i":
            starts = index.astype(np.int64)
            if starts.size and starts.min() < 0:
                starts %= len(self)
            if offset == 0 and strides[0] == width == unit:
                return starts, 1
            starts = starts * strides[0] + offset
        elif _is_basic(index):
            parts = index if type(index) is tuple else (index,)
            part = self.view(np.ndarray)[parts if ... in parts else (*parts, ...)]
            if not part.size:
                return np.zeros(0, np.int64), 1
            starts = np.array([part.__array_interface__["data"][0] - memory.pointer])
            strides = part.strides
            for count, stride in zip(part.shape[::-1], strides[::-1]):
                if stride == width and len(starts) == 1:
                    width *= count
                elif count > 1:
                    starts = (np.arange(count)[:, None] * stride + starts).ravel()
        else:
            starts = np.asarray(offset)
            for axis, (count, stride) in enumerate(zip(self.shape, strides)):
                steps = (np.arange(count) * stride).reshape(-1, *[1] * (self.ndim - axis - 1))
                starts = np.asarray(starts + np.broadcast_to(steps, self.shape)[index])
        if width % unit or (unit > 1 and (starts % unit).any()):
            return np.unique((starts.reshape(-1, 1) + np.arange(width)) // unit), 1
        return np.atleast_1d(starts // unit), width // unit


def _plain(value: Any) -> Any:
    if not isinstance(value, Watched):
        return value
    if value.memory is not None and not value.is_read and value.open_read is None:
        value[...]
    return value.view(np.ndarray)


def watch_strided_views() -> None:
    """Weights are read through as_strided, on a slice that runs to the end of DRAM."""
    tricks: Any = np.lib.stride_tricks
    as_strided = tricks.as_strided

    def logging_as_strided(source: Any, *arguments: Any, **options: Any) -> Any:
        view = as_strided(source, *arguments, **options)
        if isinstance(source, Watched) and source.memory is not None:
            source.take_back_open_read()
            view = view.view(Watched)
            view.memory = source.memory
            return view[...]
        return view

    tricks.as_strided = logging_as_strided


class Registers(list[int]):
    """A list that logs the registers read and written."""

    def __init__(self, values: list[int]) -> None:
        super().__init__(values)
        self.shadow = list(values)
        self.reads: list[int] = []
        self.writes: list[int] = []

    def __getitem__(self, index: Any) -> Any:
        self.reads += range(len(self))[index] if type(index) is slice else (index % len(self),)
        return super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        self.writes += range(len(self))[index] if type(index) is slice else (index % len(self),)

    def put(self, number: int, value: int) -> None:
        """Stores without logging."""
        super().__setitem__(number, value)
        self.shadow[number] = value
