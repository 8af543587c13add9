"""A model's arrays. lockstep stores them, and this side keeps the pages that it has used."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Iterable, Iterator, Mapping
from math import prod
from typing import Any, Literal, SupportsIndex, overload

from .channel import DEFERRED, FETCH, ITEM, NOW, READ, VOUCHING, WRITE, Channel, padded

Use = Literal["state", "memory", "dram", "registers", "output"]
Coordinates = tuple[int, ...]
Row = tuple[Any, ...]  # Coordinates, of which the last is a slice.

# The numbers of lockstep_isa.h.
_USES = {"state": 0, "memory": 1, "dram": 3, "registers": 4, "output": 5}
_INTEGER, _SIGNED, _FP32 = range(3)
_OWNER_UNIT, _OWNER_FIXED_UNIT = 0, 2

_PAGE_BITS = 11
_PAGE_MASK = (1 << _PAGE_BITS) - 1


class Space:
    """An array of integers of `bits` bits, whose reads and writes are the model's effects.

    `size` is a number of elements, a configuration key, or the axes by name, outermost first.
    """

    def __init__(
        self,
        bits: int,
        size: int | str | Mapping[str, int | str] = 1,
        *,
        signed: bool = False,
        fp32: bool = False,
        use: Use = "state",
        unit: str | None = None,
        group: str | None = None,
    ) -> None:
        if use not in _USES:
            raise ValueError(f"a space's use is one of {list(_USES)}, not {use!r}")
        self._bits = bits
        self._axes = dict(size) if isinstance(size, Mapping) else {"index": size}
        self._format = _FP32 if fp32 else _SIGNED if signed else _INTEGER
        self._use, self._unit, self._group = use, unit, group

    def describe(self, name: str, units: list[str]) -> dict[str, object]:
        if self._unit is not None and self._unit not in units:
            raise ValueError(f"the space {name} names the unit {self._unit!r}, not one of {units}")
        is_shared = self._unit is None and len(units) > 1
        return {
            "name": name,
            "bits": self._bits,
            "format": self._format,
            "use": _USES[self._use],
            "group": self._group or name,
            "owner": _OWNER_UNIT if is_shared else _OWNER_FIXED_UNIT,
            "fixed_unit": units.index(self._unit) if self._unit else 0,
            "axes": [
                {"name": axis, "key" if isinstance(size, str) else "size": size}
                for axis, size in self._axes.items()
            ],
        }

    @classmethod
    def bound(cls, number: int, layout: dict[str, Any], log: list[bytes], to: Channel) -> Space:
        """Space `number` of one slice of a machine, whose effects go to `log`."""
        self = cls(layout["bits"])
        self._bind(number, layout, log, to)
        return self

    def _bind(self, number: int, layout: dict[str, Any], log: list[bytes], to: Channel) -> None:
        self._number, self._log, self._channel = number, log, to
        self._name: str = layout["name"]
        self._shape: list[int] = layout["shape"]
        self._is_stored: bool = layout["is_stored"]
        self._size = prod(self._shape)
        self._mask = (1 << self._bits) - 1
        self._sign = 1 << (self._bits - 1) if layout["is_signed"] else 0
        code = {1: "B", 2: "H", 4: "I", 8: "Q"}[layout["bytes"]]
        self._code = code.lower() if self._sign else code
        self._pages: dict[int, list[int]] = {}

    def forget(self) -> None:
        self._pages.clear()

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[int]:
        return iter(self[:])

    @overload
    def __getitem__(self, where: int | Coordinates) -> int: ...  # type: ignore[misc]
    @overload
    def __getitem__(self, where: slice | Row) -> list[int]: ...
    def __getitem__(self, where: int | slice | Row) -> int | list[int]:
        first, count = self._locate(where)
        if count is None:
            self._log.append(ITEM.pack(READ, self._number, 0, 1, first))
            return self._page(first)[first & _PAGE_MASK]
        self._log.append(ITEM.pack(READ, self._number, 0, count, first))
        values: list[int] = []
        while len(values) < count:
            at = first + len(values)
            start = at & _PAGE_MASK
            values += self._page(at)[start : start + count - len(values)]
        return values

    @overload
    def __setitem__(self, where: int | Coordinates, value: SupportsIndex) -> None: ...
    @overload
    def __setitem__(self, where: slice | Row, value: Iterable[SupportsIndex]) -> None: ...
    def __setitem__(self, where: int | slice | Row, value: Any) -> None:
        first, count = self._locate(where)
        values = [value] if count is None else list(value)
        if count is not None and count != len(values):
            raise ValueError(f"{len(values)} values for {count} elements of {self._name}")
        self._store(first, values, NOW)

    def defer(self, address: int, count: int = 1) -> None:
        """The design writes these at some later time, and a later instruction vouches for them."""
        self._store(self._locate(slice(address, address + count))[0], [0] * count, DEFERRED)

    def vouch(self, address: int, values: Iterable[SupportsIndex]) -> None:
        """Gives the values of deferred elements, which must have landed by this one's end."""
        given = list(values)
        self._store(self._locate(slice(address, address + len(given)))[0], given, VOUCHING)

    def _store(self, first: int, given: list[SupportsIndex], timing: int) -> None:
        mask, sign = self._mask, self._sign
        values = [(operator.index(value) & mask ^ sign) - sign for value in given]
        head = ITEM.pack(WRITE, self._number, timing, len(values), first)
        self._log.append(head + padded(array(self._code, values).tobytes()))
        while values and self._is_stored:
            page, start = self._page(first), first & _PAGE_MASK
            count = min(len(values), len(page) - start)
            page[start : start + count] = values[:count]
            del values[:count]
            first += count

    def _locate(self, where: int | slice | Row) -> tuple[int, int | None]:
        """The first element, and how many if a range was asked for. Nothing wraps or is clipped."""
        base, size = 0, self._size
        last: Any = where
        if isinstance(where, tuple):
            if len(where) != len(self._shape):
                raise IndexError(f"{self._name} has {len(self._shape)} axes, not {len(where)}")
            for coordinate, extent in zip(where[:-1], self._shape):
                if not 0 <= coordinate < extent:
                    raise self._outside(where)
                base = base * extent + operator.index(coordinate)
            last, size = where[-1], self._shape[-1]
            base *= size
        if not isinstance(last, slice):
            if not 0 <= last < size:
                raise self._outside(where)
            return base + operator.index(last), None
        start = 0 if last.start is None else operator.index(last.start)
        stop = size if last.stop is None else operator.index(last.stop)
        if last.step not in (None, 1):
            raise IndexError(f"a range of {self._name} cannot have a step")
        if not 0 <= start <= stop <= size:
            raise self._outside(where)
        return base + start, stop - start

    def _outside(self, where: object) -> IndexError:
        shape = " x ".join(map(str, self._shape))
        return IndexError(f"{where} is outside the space {self._name}, of {shape} elements")

    def _page(self, address: int) -> list[int]:
        page = self._pages.get(address >> _PAGE_BITS)
        if page is None:
            if not self._is_stored:
                raise TypeError(f"{self._name} is an output, which cannot be read")
            first = address & ~_PAGE_MASK
            count = min(_PAGE_MASK + 1, self._size - first)
            data = self._channel.ask(ITEM.pack(FETCH, self._number, 0, count, first))
            mask, sign = self._mask, self._sign
            page = [(value & mask ^ sign) - sign for value in array(self._code, data)]
            self._pages[address >> _PAGE_BITS] = page
        return page
