"""The messages between lockstep and this process. harness/isa/python/worker.h is the other side."""

from __future__ import annotations

import array
import os
import socket
import struct
from typing import Protocol

# What lockstep sends. Only the requests from DESCRIBE on are answered.
CREATE, DESTROY, STORE, FORK, STDERR, DESCRIBE, RESET, STEP, DESCRIBE_WAIT, ACCEPTS, DATA = range(11)

# The items of an answer. Those from DONE on end it, or one instruction's part of it.
READ, WRITE, READ_RUNS, WRITE_RUNS, NEXT, DONE, BLOCKED, ILLEGAL, FAILED, FETCH, BASE = range(11)

# When the design makes a write. UNSEEN is a change of state that is no write of the instruction's.
NOW, DEFERRED, VOUCHING, UNSEEN = range(4)

REQUEST = struct.Struct("<IHHQ")  # Payload bytes, kind, slice, machine.
ITEM = struct.Struct("<BBHIQ")  # Kind, space, timing, count, address.
_LENGTH = struct.Struct("<Q")
_DESCRIPTOR_ROOM = socket.CMSG_SPACE(8)


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)


def with_bytes(kind: int, data: bytes = b"") -> bytes:
    return ITEM.pack(kind, 0, 0, len(data), 0) + padded(data)


def with_text(kind: int, text: str) -> bytes:
    return with_bytes(kind, text.encode(errors="backslashreplace") + b"\0")


class Channel:
    """One end of the socket to a lockstep process."""

    def __init__(self, descriptor: int) -> None:
        self.descriptors: list[int] = []
        self.attach(descriptor)

    def attach(self, descriptor: int) -> None:
        os.set_inheritable(descriptor, False)
        self.socket = socket.socket(fileno=descriptor)
        self.socket.setblocking(True)  # A model may have set a default timeout.
        self._unread = bytearray()

    def receive(self) -> tuple[int, int, int, bytes]:
        """The next request's kind, slice, machine and payload."""
        unread = self._unread
        while len(unread) < REQUEST.size:
            self._fill()
        size, kind, slice_number, machine = REQUEST.unpack_from(unread)
        end = REQUEST.size + size
        while len(unread) < end:
            self._fill()
        payload = bytes(unread[REQUEST.size : end])
        del unread[:end]
        return kind, slice_number, machine, payload

    def _fill(self) -> None:
        try:
            data, extras, _, _ = self.socket.recvmsg(1 << 16, _DESCRIPTOR_ROOM)
        except ConnectionError:
            data = b""
        if not data:
            os._exit(0)
        self._unread += data
        for _, _, numbers in extras:
            self.descriptors += array.array("i", numbers)

    def send(self, answer: bytes) -> None:
        try:
            self.socket.sendall(_LENGTH.pack(len(answer)) + answer)
        except ConnectionError:
            os._exit(0)

    def ask(self, question: bytes) -> bytes:
        """Puts a question to lockstep in the middle of an answer."""
        self.send(question)
        return self.receive()[3]


class Machine(Protocol):
    """A model with a case loaded."""

    def store(self, slice_number: int, space: int, position: int, data: bytes) -> None:
        """Takes elements that were written from outside a step."""

    def answer(self, kind: int, slice_number: int, payload: bytes) -> bytes:
        """Carries out a request."""


class Reference(Protocol):
    """What --reference named."""

    def describe(self) -> dict[str, object]:
        """The instruction set, as lockstep reads it."""

    def create(self, setup: bytes) -> Machine:
        """A machine for the configuration and spaces that `setup` gives in JSON."""
