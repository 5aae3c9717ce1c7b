"""The calls that a notebook makes to one of its functions."""

import inspect
from functools import wraps
from typing import Any

from ...authoring.exercises import Code
from ...protocol.encoding import TooBig, encode

FIRST_CALLS = 500  # later ones are sampled, ever more sparsely
MAX_BYTES = 20_000_000


class Recorder:
    def __init__(self, function: Code) -> None:
        self.function, self.signature = function, inspect.signature(function)
        self.calls: dict[str, None] = {}  # the arguments of each, encoded
        self.obstacle = ""  # why some call could not be made on a student's function
        self.count = self.size = 0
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
            self.calls |= {case: None} if case else {}
            return result

        self.stand_in = stand_in

    def stop(self) -> None:
        self.listening = False

    def _case(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        self.count += 1
        if self.count % (1 + self.count // FIRST_CALLS) ** 2 or self.size > MAX_BYTES:
            return ""
        bound = self.signature.bind(*args, **kwargs)
        passed = set(bound.arguments)
        bound.apply_defaults()
        if named := [name for name in bound.kwargs if name in passed or name in kwargs]:
            self.obstacle = f"takes `{named[0]}` by keyword only"
            return ""
        last = max((at for at, name in enumerate(bound.arguments, 1) if name in passed), default=0)
        try:
            case = encode(bound.args[: max(last, len(args))])
        except TooBig:
            self.obstacle = "is given more data than can be sent to a student's function"
            return ""
        if '["Opaque",' in case or '["Model",' in case:
            self.obstacle = "is given a function, a model or another object that is not plain data"
            return ""
        self.size += len(case)
        return case
