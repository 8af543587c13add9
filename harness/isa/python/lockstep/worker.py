"""The process that runs a Python reference. It forks whenever the lockstep that it serves does."""

from __future__ import annotations

import faulthandler
import fcntl
import json
import os
import signal
import struct
import sys
import traceback
from pathlib import Path
from types import FrameType

from . import channel
from .channel import Channel, Machine, Reference

_SOCKET, _LIFELINE = 3, 4
_PACKAGE = Path(__file__).parent
_STORE = struct.Struct("<QQ")
_MESSAGE_CHARACTERS = 3000


class UnusableReferenceError(Exception):
    """A mistake in a reference that needs no traceback."""


class Hang(BaseException):
    """Raised inside a model that takes too long, past its own `except Exception`."""


class Watchdog:
    """Counts ticks instead of reading a clock, so that a suspended job is no hang."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.seconds = 0
        self.is_armed = False
        signal.signal(signal.SIGALRM, self._tick)

    def start(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 1, 1)

    def _tick(self, _signal: int, _frame: FrameType | None) -> None:
        self.seconds += 1
        if self.is_armed and self.seconds > self.limit:
            self.is_armed = False
            raise Hang(f"it hung: no answer in {self.limit} s (LOCKSTEP_MODEL_TIMEOUT)")


def explain(error: BaseException) -> str:
    """The cause, and then the traceback through the user's own code."""
    if isinstance(error, UnusableReferenceError):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    theirs = [
        frame
        for frame in report.stack
        if not frame.filename.startswith((f"{_PACKAGE}/", "<frozen importlib"))
    ]
    report.stack = traceback.StackSummary.from_list(theirs or list(report.stack))
    cause = str(error) if isinstance(error, Hang) else f"{type(error).__name__}: {error}"
    details = "".join(report.format()).rstrip()
    if len(details) > _MESSAGE_CHARACTERS:
        details = "...\n" + details[-_MESSAGE_CHARACTERS:].partition("\n")[2]
    return f"{cause[:500]}\n{details}"


def _imported_files(folder: Path) -> list[str]:
    names = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    paths = {Path(name) for name in names if isinstance(name, str)}
    return sorted(
        str(path)
        for path in paths
        if folder in path.parents
        and _PACKAGE not in path.parents
        and "site-packages" not in path.relative_to(folder).parts
        and path.is_file()
    )


def _die_with(lifeline: int) -> None:
    """The kernel kills this process once lockstep's end closes, even in the middle of C code."""
    os.set_inheritable(lifeline, False)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


class Worker:
    reference: Reference

    def __init__(self, path: Path, time_limit: int) -> None:
        self.path = path
        self.channel = Channel(_SOCKET)
        self.lifeline = _LIFELINE
        self.watchdog = Watchdog(time_limit)
        self.machines: dict[int, Machine] = {}
        self.failures: dict[int, bytes] = {}
        self.children: list[int] = []
        _die_with(self.lifeline)
        self.watchdog.start()

    def serve(self) -> None:
        watchdog = self.watchdog
        while True:
            kind, slice_number, number, payload = self.channel.receive()
            if kind == channel.FORK:
                self._fork()
            elif kind == channel.STDERR:
                self._adopt_stderr()
            elif kind == channel.DESTROY:
                self.machines.pop(number, None)
                self.failures.pop(number, None)
            else:
                try:
                    watchdog.seconds, watchdog.is_armed = 0, True
                    answer = self.failures.get(number) or self._run(
                        kind, slice_number, number, payload
                    )
                    watchdog.is_armed = False
                except BaseException as error:  # noqa: BLE001 (a model's sys.exit() fails too)
                    watchdog.is_armed = False
                    answer = channel.with_text(channel.FAILED, explain(error))
                    self.failures[number] = answer
                if kind >= channel.DESCRIBE:
                    self.channel.send(answer)

    def _run(self, kind: int, slice_number: int, number: int, payload: bytes) -> bytes:
        if kind > channel.DESCRIBE:
            return self.machines[number].answer(kind, slice_number, payload)
        if kind == channel.DESCRIBE:
            return self._load()
        if kind == channel.CREATE:
            self.machines[number] = self.reference.create(payload)
        else:
            space, position = _STORE.unpack_from(payload)
            self.machines[number].store(slice_number, space, position, payload[_STORE.size :])
        return b""

    def _load(self) -> bytes:
        folder = self.path if self.path.is_dir() else self.path.parent
        sys.path.insert(0, str(folder))
        if self.path.is_dir():
            from .isasim.checkout import Checkout  # Only this needs numpy.

            self.reference = Checkout(self.path)
        else:
            from .model_file import ModelFile

            self.reference = ModelFile(self.path, self.channel, self.watchdog)
        description = self.reference.describe()
        description["files"] = _imported_files(folder)
        return channel.with_text(channel.DONE, json.dumps(description))

    def _adopt_stderr(self) -> None:
        descriptor = self.channel.descriptors.pop(0)
        os.dup2(descriptor, 1)
        os.dup2(descriptor, 2)
        os.close(descriptor)

    def _fork(self) -> None:
        descriptors = self.channel.descriptors
        connection, lifeline = descriptors.pop(0), descriptors.pop(0)
        self.children = [child for child in self.children if not os.waitpid(child, os.WNOHANG)[0]]
        child = os.fork()
        if child:
            self.children.append(child)
            os.close(connection)
            os.close(lifeline)
            return
        self.children = []
        self.channel.socket.close()
        os.close(self.lifeline)
        while descriptors:
            os.close(descriptors.pop())
        self.channel.attach(connection)
        self.lifeline = lifeline
        _die_with(lifeline)
        self.watchdog.start()


def main(path: str, time_limit: str) -> None:
    os.closerange(_LIFELINE + 1, 1 << 16)
    # What a terminal or a scheduler sends to the whole job is for lockstep to act on.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    # A library's pool of threads would not survive a fork, and a night fills the cores anyway.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    faulthandler.enable()
    sys.argv = [path]
    Worker(Path(path), int(time_limit)).serve()
