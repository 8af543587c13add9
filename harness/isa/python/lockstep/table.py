"""The table of instructions, which a model gives by decorating its methods."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar, get_args

Method = TypeVar("Method", bound=Callable[..., None])
# In the order of lockstep_operand_kind, which ends with the kind that has choices.
Kind = Literal["number", "signed", "fp32", "count", "address", "stride", "register", "flag"]
_KINDS = get_args(Kind)
_ROLE_HALT = 4


@dataclass(frozen=True)
class Operand:
    """Bits `high` down to `low`. Random programs draw it from `least` to `most`, by `step`."""

    high: int
    low: int
    kind: Kind = "number"
    least: int = 0
    most: int = 0
    step: int = 0
    choices: Sequence[str] = ()
    space: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.low <= self.high or self.low // 32 != self.high // 32:
            raise ValueError(
                f"Operand({self.high}, {self.low}) needs the high bit first, "
                "and both in one 32-bit word"
            )
        if self.kind not in _KINDS:
            raise ValueError(f"an operand's kind is one of {_KINDS}, not {self.kind!r}")

    def describe(self, name: str) -> dict[str, object]:
        return {
            "name": name,
            "field": self.low // 32 << 16 | self.low % 32 << 8 | self.high - self.low + 1,
            "kind": len(_KINDS) if self.choices else _KINDS.index(self.kind),
            "space": self.space,
            "least": self.least,
            "most": self.most,
            "step": self.step,
            "choices": list(self.choices),
        }


class Form:
    """One row of the table."""

    def __init__(
        self, pattern: int, mask: int, weight: int, halts: bool, operands: dict[str, Operand]
    ) -> None:
        self.pattern, self.mask, self.weight, self.halts = pattern, mask, weight, halts
        self.operands = operands
        self._fields = []
        for name, operand in operands.items():
            top = 1 << (operand.high - operand.low)
            sign = top if operand.kind == "signed" else 0
            self._fields.append((name, operand.low, 2 * top - 1, sign))

    def decode(self, word: int) -> dict[str, int]:
        return {name: (word >> low & mask ^ sign) - sign for name, low, mask, sign in self._fields}

    def describe(self, mnemonic: str) -> dict[str, object]:
        return {
            "mnemonic": mnemonic,
            "pattern": self.pattern,
            "mask": self.mask,
            "role": _ROLE_HALT if self.halts else 0,
            "weight": self.weight,
            "is_never_drawn": self.weight == 0,
            "operands": [operand.describe(name) for name, operand in self.operands.items()],
        }


def instruction(
    pattern: int, mask: int, *, weight: int = 1, halts: bool = False, **operands: Operand
) -> Callable[[Method], Method]:
    """Makes a method the instruction for which `word & mask == pattern`, named as the method is.

    The method is given its operands by name. `weight` is how often random programs draw it.
    """
    if pattern & ~mask or not 0 <= mask < 1 << 32:
        raise ValueError(f"the pattern {pattern:#x} must lie within the 32-bit mask {mask:#x}")

    def mark(method: Method) -> Method:
        vars(method)["lockstep_form"] = Form(pattern, mask, weight, halts, operands)
        return method

    return mark
