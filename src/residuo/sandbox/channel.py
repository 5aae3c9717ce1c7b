"""Length-prefixed messages over a socket."""

import socket
from collections.abc import Callable
from typing import Any

from ..protocol.encoding import MAX_BYTES, Malformed, decode, encode

HEADER_BYTES = 4
CHUNK_BYTES = 2**18


def framed(message: Any) -> bytes:
    """The encoded message, after its length."""
    body = encode(message).encode()
    return len(body).to_bytes(HEADER_BYTES, "big") + body


class Channel:
    """One end of the link between the grader and a worker.

    `tick` runs between partial transfers, so that its owner can stop one by raising.
    """

    def __init__(self, link: socket.socket, tick: Callable[[], None] = lambda: None) -> None:
        self.link = link
        self.tick = tick
        self.buffer = bytearray()

    def send(self, message: Any) -> None:
        self.send_framed(framed(message))

    def send_framed(self, frames: bytes) -> None:
        rest = memoryview(frames)
        while rest:
            try:
                rest = rest[self.link.send(rest) :]
            except TimeoutError:
                self.tick()

    def receive(self) -> Any:
        size = int.from_bytes(self._read(HEADER_BYTES), "big")
        if size > MAX_BYTES:
            raise Malformed("too long")
        return decode(self._read(size))

    def _read(self, size: int) -> bytes:
        while len(self.buffer) < size:
            try:
                chunk = self.link.recv(CHUNK_BYTES)
            except TimeoutError:
                pass
            else:
                if not chunk:
                    raise EOFError
                self.buffer += chunk
            self.tick()
        wanted = bytes(self.buffer[:size])
        del self.buffer[:size]
        return wanted
