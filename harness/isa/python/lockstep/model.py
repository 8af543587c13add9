"""The class that a user's model derives from."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from .space import Space
from .table import Form


class IllegalInstruction(Exception):
    """Raised by a model when the program, and not the model, is wrong."""


@dataclass(frozen=True)
class Key:
    """A configuration key. A `maximum` of 0 is no limit."""

    default: int
    minimum: int = 0
    maximum: int = 0


class Core(Protocol):
    """What runs a model."""

    pc: int
    next_pc: int
    slice_number: int
    config: dict[str, int]
    spaces: dict[str, Space]

    def step_base(self) -> None: ...


class Model:
    """An instruction set and what it computes. Its `Space` attributes are the state."""

    name: ClassVar[str] = ""
    extends: ClassVar[str] = ""
    units: ClassVar[Sequence[str]] = ()
    instruction_words: ClassVar[int] = 1
    keys: ClassVar[Mapping[str, Key]] = {}

    _table: ClassVar[list[tuple[str, Form, Callable[..., None]]]] = []
    _core: Core

    def __init_subclass__(cls) -> None:
        forms = {
            name: member.lockstep_form
            for ancestor in reversed(cls.__mro__)
            for name, member in vars(ancestor).items()
            if hasattr(member, "lockstep_form")
        }
        cls._table = [(name, form, getattr(cls, name)) for name, form in forms.items()]

    def reset(self) -> None:
        """Called before each run, when the spaces that a reset clears are zero."""

    def step(self, word: int) -> None:
        """Executes one instruction: by the table, or else by the model that this one extends."""
        for _, form, method in self._table:
            if word & form.mask == form.pattern:
                method(self, **form.decode(word))
                return
        if not self.extends:
            raise IllegalInstruction(f"{word:#010x} is no instruction")
        self._core.step_base()

    def jump(self, pc: int) -> None:
        """Makes instruction `pc` the next."""
        if self.extends or not 0 <= pc < 1 << 32:
            raise ValueError(f"cannot jump to {pc}{' in an extension' if self.extends else ''}")
        self._core.next_pc = pc

    @property
    def pc(self) -> int:
        """Counts instructions from the start of the run's program."""
        return self._core.pc

    @property
    def slice_number(self) -> int:
        return self._core.slice_number

    @property
    def config(self) -> Mapping[str, int]:
        return self._core.config

    @property
    def spaces(self) -> Mapping[str, Space]:
        """Every space by its name, the inherited ones too."""
        return self._core.spaces
