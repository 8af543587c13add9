"""Loads a user's model, and runs it for lockstep."""

from __future__ import annotations

import json
import struct
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from . import channel
from .channel import ITEM, Channel
from .model import IllegalInstruction, Model
from .space import Space
from .worker import UnusableReferenceError, Watchdog, explain

_STEP = struct.Struct("<II")  # The pc, and whether the spaces have changed behind the model's back.
_MOST_ITEMS_AHEAD = 4096


def _import(path: Path) -> ModuleType:
    name = path.stem if path.stem not in sys.modules else f"{path.stem}_reference"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # From the source: cached bytecode can miss an edit that was made within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))  # noqa: S102 (running the model is the job)
    return module


def _find_model(module: ModuleType) -> type[Model]:
    """The one model in the file that no other derives from."""
    found = {
        member
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Model) and member is not Model
    }
    defined = {model for model in found if model.__module__ == module.__name__} or found
    leaves = [a for a in defined if not any(a is not b and issubclass(b, a) for b in defined)]
    if len(leaves) != 1:
        names = ", ".join(sorted(model.__name__ for model in leaves)) or "none"
        raise UnusableReferenceError(
            f"it must define one class that derives from lockstep.Model, but has {names}"
        )
    return leaves[0]


class ModelFile:
    def __init__(self, path: Path, to: Channel, watchdog: Watchdog) -> None:
        self.model = _find_model(_import(path))
        self.name = self.model.name or self.model.extends or path.stem
        self.channel, self.watchdog = to, watchdog

    def describe(self) -> dict[str, object]:
        model = self.model
        spaces = {
            name: member
            for ancestor in reversed(model.__mro__)
            for name, member in vars(ancestor).items()
            if isinstance(member, Space)
        }
        for name in [*spaces, *(row[0] for row in model._table)]:
            if hasattr(Model, name):
                raise UnusableReferenceError(
                    f"lockstep.Model has its own '{name}': call yours '{name}_', "
                    "and the underscore will be left out"
                )
        has_step = model.step is not Model.step
        if not has_step and not model._table:
            raise UnusableReferenceError(f"{model.__name__} has no step() and no @instruction")
        units = list(model.units)
        return {
            "name": self.name,
            "extends": model.extends or None,
            "instruction_words": None if model.extends else model.instruction_words,
            "units": units,
            "spaces": [space.describe(name.rstrip("_"), units) for name, space in spaces.items()],
            "forms": [form.describe(name.rstrip("_").upper()) for name, form, _ in model._table],
            "keys": [
                {
                    "name": name,
                    "default_value": int(key.default),
                    "minimum": key.minimum,
                    "maximum": key.maximum,
                    "is_flag": isinstance(key.default, bool),
                }
                for name, key in model.keys.items()
            ],
            "has_step": has_step,
            "has_reset": model.reset is not Model.reset,
        }

    def create(self, setup: bytes) -> ModelMachine:
        return ModelMachine(self, json.loads(setup))


class ModelMachine:
    def __init__(self, file: ModelFile, setup: dict[str, Any]) -> None:
        self.slices = [ModelSlice(file, setup, number) for number in range(setup["slices"])]

    def store(self, slice_number: int, space: int, position: int, data: bytes) -> None:
        self.slices[slice_number].forget()

    def answer(self, kind: int, slice_number: int, payload: bytes) -> bytes:
        core = self.slices[slice_number]
        return core.run(payload) if kind == channel.STEP else core.reset()


class ModelSlice:
    """One instance of the model."""

    def __init__(self, file: ModelFile, setup: dict[str, Any], slice_number: int) -> None:
        self.channel, self.watchdog = file.channel, file.watchdog
        self.pc = self.next_pc = 0
        self.slice_number = slice_number
        self.config: dict[str, int] = setup["config"]
        self.word_bytes: int = 4 * setup["instruction_words"]
        self.log: list[bytes] = []
        self.spaces = {
            layout["name"]: Space.bound(number, layout, self.log, file.channel)
            for number, layout in enumerate(setup["spaces"])
        }
        self.model = file.model.__new__(file.model)
        self.attributes = {
            f"{name}_" if hasattr(file.model, f"{name}_") else name: space
            for name, space in self.spaces.items()
        }
        vars(self.model).update(self.attributes, _core=self)
        self.plain_attributes = dict(vars(self.model))
        self.model.__init__()  # type: ignore[misc]
        self.log.clear()

    def forget(self) -> None:
        for space in self.spaces.values():
            space.forget()

    def reset(self) -> bytes:
        self.forget()
        self.model.reset()
        self._is_plain()
        self.log.append(ITEM.pack(channel.DONE, 0, 0, 0, 0))
        return self._take_log()

    def run(self, request: bytes) -> bytes:
        """Executes the first instruction, and as many of the others as is safe.

        lockstep discards what was run ahead if it writes to a space or resets first. That only
        works while the spaces are the model's whole state.
        """
        self.pc, is_stale = _STEP.unpack_from(request)
        if is_stale:
            self.forget()
        log, step, size = self.log, self.model.step, self.word_bytes
        had_own_state = not self._is_plain()
        for at in range(_STEP.size, len(request), size):
            self.next_pc = following = self.pc + 1
            earlier = len(log)
            try:
                step(int.from_bytes(request[at : at + size], "little"))
                is_plain = self._is_plain()
            except BaseException as error:  # noqa: BLE001 (it is reported)
                self.forget()
                del log[earlier:]
                if isinstance(error, IllegalInstruction):
                    log.append(channel.with_text(channel.ILLEGAL, str(error)))
                else:
                    log.append(channel.with_text(channel.FAILED, explain(error)))
                break
            log.append(ITEM.pack(channel.DONE, 0, 0, 0, self.next_pc))
            if self.next_pc != following or had_own_state or not is_plain:
                break
            if self.watchdog.seconds or len(log) > _MOST_ITEMS_AHEAD:
                break
            self.pc = following
        return self._take_log()

    def step_base(self) -> None:
        is_done = self.channel.ask(self._take_log() + ITEM.pack(channel.BASE, 0, 0, 0, 0))[0]
        self.forget()
        if not is_done:
            raise IllegalInstruction("the built-in model did not complete it")

    def _is_plain(self) -> bool:
        """Whether the model has no attributes but its spaces."""
        attributes = vars(self.model)
        if attributes == self.plain_attributes:
            return True
        for name, space in self.attributes.items():
            if attributes.get(name) is not space:
                raise UnusableReferenceError(
                    f"the model replaced its space self.{name}; "
                    f"write to self.{name}[address] or self.{name}[:] instead"
                )
        return False

    def _take_log(self) -> bytes:
        answer = b"".join(self.log)
        self.log.clear()
        return answer
