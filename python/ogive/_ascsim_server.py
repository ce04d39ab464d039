"""Talks to the process that builds and runs a user's operator."""

from __future__ import annotations

import json
import os
import socket
import struct
import subprocess
import weakref
from collections.abc import Sequence
from typing import Any

import ogive

_LENGTH = struct.Struct("=Q")


class ServerLostError(RuntimeError):
    pass


def _program() -> str:
    for folder in ogive.__path__:
        if os.path.isfile(path := os.path.join(folder, "bin", "ascsim-server")):
            return path
    raise ServerLostError("this copy of ogive was built without ascsim")


def _stop(process: subprocess.Popen[bytes], channel: socket.socket, owner: int) -> None:
    channel.close()
    if os.getpid() == owner:  # A forked child leaves its parent's server alone.
        process.terminate()
        process.wait()


class Server:
    def __init__(self) -> None:
        program = _program()
        self._channel, theirs = socket.socketpair()
        self._channel.settimeout(None)
        with theirs:
            # In a session of its own, so that Ctrl-C at a prompt does not end an idle one.
            self._process = subprocess.Popen(
                [program], stdin=theirs.fileno(), start_new_session=True
            )
        self._owner = os.getpid()
        self.close = weakref.finalize(self, _stop, self._process, self._channel, self._owner)

    @property
    def is_usable(self) -> bool:
        return self.close.alive and self._owner == os.getpid() and self._process.poll() is None

    def ask(self, request: dict[str, Any], tensors: Sequence[memoryview] = ()) -> Any:
        text = json.dumps({**request, "bytes": sum(part.nbytes for part in tensors)}).encode()
        try:
            for part in (memoryview(_LENGTH.pack(len(text)) + text), *tensors):
                self._channel.sendall(part, socket.MSG_NOSIGNAL)
        except ConnectionError:
            raise self._lost() from None
        (length,) = _LENGTH.unpack(self.receive(bytearray(_LENGTH.size)))
        return json.loads(self.receive(bytearray(length)))

    def receive(self, buffer: Any) -> Any:
        """Fills a buffer of bytes, and returns it."""
        rest = memoryview(buffer)
        while rest.nbytes > 0:
            try:
                count = self._channel.recv_into(rest)
            except ConnectionError:
                count = 0
            if count == 0:
                raise self._lost()
            rest = rest[count:]
        return buffer

    def _lost(self) -> ServerLostError:
        return ServerLostError(f"ascsim's process ended with status {self._process.wait()}")
