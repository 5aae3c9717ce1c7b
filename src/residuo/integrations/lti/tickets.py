"""What one step of a launch leaves for the next, in memory."""

import secrets
import threading
import time
from collections import OrderedDict
from typing import Any, NamedTuple

LASTS, MOST = 900, 20_000  # seconds and tickets
MOST_BYTES = 20 * 10**6  # of all their texts, since anyone may begin a launch


class _Ticket(NamedTuple):
    value: Any
    until: float
    size: int


class Tickets:
    """A restart only makes someone launch again."""

    def __init__(self) -> None:
        self._held: OrderedDict[str, _Ticket] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def put(self, value: Any, key: str = "", lasts: float = LASTS) -> str:
        key = key or secrets.token_hex(16)
        ticket = _Ticket(value=value, until=time.monotonic() + lasts, size=len(ascii(value)))
        with self._lock:
            self._forget(key)
            self._held[key] = ticket
            self._size += ticket.size
            while len(self._held) > MOST or self._size > MOST_BYTES:
                self._forget(next(iter(self._held)))
        return key

    def get(self, key: str, once: bool = False) -> Any:
        with self._lock:
            ticket = self._held.get(key)
            if once:
                self._forget(key)
        return ticket.value if ticket and time.monotonic() < ticket.until else None

    def _forget(self, key: str) -> None:
        if ticket := self._held.pop(key, None):
            self._size -= ticket.size
