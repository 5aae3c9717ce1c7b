"""What one step of a launch leaves for the next, in memory."""

import secrets
import threading
import time
from collections import OrderedDict
from typing import Any

LASTS, MOST = 900, 20_000  # seconds and tickets


class Tickets:
    """A restart only makes someone launch again."""

    def __init__(self) -> None:
        self._held: OrderedDict[str, tuple[float, Any]] = OrderedDict()
        self._lock = threading.Lock()

    def put(self, value: Any, key: str = "", lasts: float = LASTS) -> str:
        key = key or secrets.token_hex(16)
        with self._lock:
            self._held[key] = time.monotonic() + lasts, value
            while len(self._held) > MOST:
                self._held.popitem(last=False)
        return key

    def get(self, key: str, once: bool = False) -> Any:
        with self._lock:
            until, value = (self._held.pop if once else self._held.get)(key, (0, None))
        return value if time.monotonic() < until else None
