"""Imports a checkout's simulator, and describes it to lockstep."""

from __future__ import annotations

import dataclasses
import importlib
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..worker import UnusableReferenceError

if TYPE_CHECKING:
    from .machine import SimulatorMachine

_SURFACE = {
    "isasim": ["Config", "SimError", "Machine.load", "Machine._gather", "Machine._chain"]
    + [f"Slice.{name}" for name in ("step", "advance", "holds", "reg", "_mm")],
    "isa": ["Instr.decode", "OPNAMES", "HALT", "F_CHAIN", "BAR", "GATHER", "WAITW"],
    "fp32": ["i2f"],
}


def _import(folder: Path, name: str) -> Any:
    try:
        module = importlib.import_module(f"opentpu.{name}")
    except ModuleNotFoundError as error:
        raise UnusableReferenceError(
            f"{sys.executable} cannot import opentpu/{name}.py: {error}. Activate the checkout's "
            "environment, or set LOCKSTEP_PYTHON to its interpreter"
        ) from error
    if folder not in Path(module.__file__ or "").parents:
        raise UnusableReferenceError(f"Python found another opentpu first: {module.__file__}")
    for path in _SURFACE[name]:
        member: Any = module
        for part in path.split("."):
            member = getattr(member, part, None)
        if member is None:
            raise UnusableReferenceError(f"opentpu/{name}.py has no {path}, which lockstep needs")
    return module


class Checkout:
    def __init__(self, folder: Path) -> None:
        self.isasim, self.isa, self.fp32 = (_import(folder, name) for name in _SURFACE)
        config = self.isasim.Config()
        self.defaults = {
            field.name: getattr(config, field.name) for field in dataclasses.fields(config)
        }
        # A key that holds a word is a number to the RTL. NAME_CODE says which.
        self.choices: dict[str, list[str]] = {}
        for name, default in self.defaults.items():
            if isinstance(default, str):
                codes: dict[str, int] = getattr(self.isa, f"{name}_CODE", {default: 0})
                self.choices[name] = sorted(codes, key=codes.__getitem__)
        self.register_bytes = 8 if "AW" in self.defaults else 4

        # Only now, so that an interpreter without numpy is reported as above.
        from .machine import SimulatorMachine
        from .watched import watch_strided_views

        self.machine_class = SimulatorMachine
        watch_strided_views()
        self.converted: list[Any] = []
        i2f = self.fp32.i2f

        def logging_i2f(integers: Any) -> Any:
            self.converted.append(integers)
            return i2f(integers)

        for module in (self.fp32, self.isasim):
            if getattr(module, "i2f", None) is i2f:
                module.i2f = logging_i2f

    def describe(self) -> dict[str, object]:
        keys: list[dict[str, object]] = []
        for name, default in self.defaults.items():
            words = self.choices.get(name, [])
            if words or (isinstance(default, int) and default >= 0):
                keys.append(
                    {
                        "name": name,
                        "default_value": words.index(default) if words else int(default),
                        "is_flag": isinstance(default, bool),
                        "choices": words,
                    }
                )
        functions = getattr(self.isa, "VFUNCS", {})
        return {
            "name": "otpu",
            "extends": "otpu",
            "keys": keys,
            "register_bits": 8 * self.register_bytes,
            "opcodes": [self.isa.OPNAMES.get(number, "") for number in range(256)],
            "functions": [functions.get(number, "").upper() for number in range(256)],
        }

    def create(self, setup: bytes) -> SimulatorMachine:
        values = {
            name: self.choices[name][value]
            if name in self.choices
            else type(self.defaults[name])(value)
            for name, value in json.loads(setup)["config"].items()
        }
        return self.machine_class(self, self.isasim.Config(**values))
