"""Recording the calls that a solved notebook makes to one of its functions."""

import inspect
import json
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from ...protocol.encoding import MAX_BYTES, TooBig, encode

FIRST_CALLS = 500  # later ones are sampled, ever more sparsely
MAX_RECORDED = MAX_BYTES * 7 // 8  # they all travel in one message


class Recorder:
    """Its `stand_in` behaves as the function does, and notes the arguments of each call."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.signature = inspect.signature(function)
        self.calls: dict[str, None] = {}  # the arguments of each, encoded
        self.is_generator = inspect.isgeneratorfunction(function)
        self.count = 0
        self.size = 0
        self.listening = True

        @wraps(function)
        def stand_in(*args: Any, **kwargs: Any) -> Any:
            if not self.listening:
                return function(*args, **kwargs)
            case = self._case(args, kwargs)
            self.listening = False  # its calls to itself are no inputs
            try:
                result = function(*args, **kwargs)
            finally:
                self.listening = True
            self.is_generator |= isinstance(result, Iterator)
            if case:
                self._keep(case)
            return result

        self.stand_in = stand_in

    def _case(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str | None:
        """The call's arguments by position, encoded. None unless they can be sent as they are."""
        self.count += 1
        stride = (1 + self.count // FIRST_CALLS) ** 2
        if self.count % stride or self.size > MAX_RECORDED:
            return None
        bound = self.signature.bind(*args, **kwargs)
        passed = set(bound.arguments)
        bound.apply_defaults()
        if any(name in passed or name in kwargs for name in bound.kwargs):  # by keyword only
            return None
        last = max((at for at, name in enumerate(bound.arguments, 1) if name in passed), default=0)
        arguments = bound.args[: max(last, len(args))]
        if any(map(_cannot_be_copied, arguments)):
            return None
        try:
            case = encode(arguments)
        except TooBig:
            return None
        return None if '["Opaque",' in case or '["Model",' in case else case

    def _keep(self, case: str) -> None:
        if case in self.calls:
            return
        self.size += len(json.dumps(case))
        if self.size <= MAX_RECORDED:
            self.calls[case] = None


def _cannot_be_copied(value: Any) -> bool:
    """Reading an iterator would use it up, and the notebook's own object would lose its class."""
    members = value[:1] if isinstance(value, list | tuple) else []
    is_own = any(type(each).__module__ == "__main__" for each in (value, *members))
    return is_own or isinstance(value, Iterator)
