"""Computing an exercise's key from the reference and the course's seed."""

import copy
import inspect
import io
import warnings
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..authoring import Dataset, Exercise
from ..authoring.exercises import Code, Kind
from ..wire.projections import Named
from ..wire.protocol import Raised
from ..wire.values import decode, encode
from .matching import Key, assess

DRAWS = 5


@dataclass(frozen=True)
class Calls:
    """A function exercise's key, with its cases encoded for the worker."""

    key: Key
    arguments: Sequence[str] = ()
    public: Sequence[int] = ()  # the cases that the self-check shows


def build_key(exercise: Exercise, seed: int) -> Calls:
    if exercise.kind is not Kind.FUNCTION:
        return Calls(_given_key(exercise))
    # Grading includes the public cases, so that what it accepts cannot fail the self-check.
    for attempt in range(DRAWS):
        hidden, public = _draw(exercise, 1, seed, attempt), _draw(exercise, 0, 0, attempt)
        arguments = list(dict.fromkeys(hidden + public))
        key = _function_key(exercise, arguments)
        if not untold(replace_cases(key, range(len(set(hidden))))):
            break
    return Calls(key, arguments, range(len(set(hidden)), len(arguments)))


def untold(key: Key) -> list[str]:
    """The mistakes that these cases take for right, or for another mistake."""
    return [id for id, results in key.mistakes if assess(key, results).mistake != id]


def replace_cases(key: Key, cases: Sequence[int]) -> Key:
    return replace(
        key,
        cases=[key.cases[i] for i in cases],
        rights=[[right[i] for i in cases] for right in key.rights],
        mistakes=[(id, [results[i] for i in cases]) for id, results in key.mistakes],
    )


def outcomes(code: Code, arguments: Sequence[str]) -> list[Any]:
    """What the course's own code gives for each case, as if a worker had run it."""
    results = []
    for case in arguments:
        try:
            results.append(_call(code, case))
        except Exception as error:
            results.append(Raised(type(error).__name__, str(error)[:500]))
    return results


def evaluate(code: Code, given: Mapping[str, Any]) -> Any:
    wanted = inspect.signature(code).parameters
    if unknown := [n for n, p in wanted.items() if n not in given and p.default is p.empty]:
        raise NameError(f"{code.__name__} takes {unknown[0]!r}, which `given` does not have")
    arguments = {name: _fresh(value) for name, value in given.items() if name in wanted}
    with warnings.catch_warnings(action="ignore"):
        return decode(encode(code(**arguments)))


def _fresh(value: Any) -> Any:
    return io.BytesIO(value.content()) if isinstance(value, Dataset) else copy.deepcopy(value)


def _call(code: Code, case: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return decode(encode(code(*decode(case)), lambda: decode(case)[0]))


def _draw(exercise: Exercise, *entropy: int) -> list[str]:
    assert exercise.draw
    rng = np.random.default_rng([zlib.crc32(exercise.id.encode()), *entropy])
    cases = [encode(case if type(case) is tuple else (case,)) for case in exercise.draw(rng)]
    if not cases:
        raise ValueError(f"exercise {exercise.id!r} yields no inputs")
    return cases


def _function_key(exercise: Exercise, arguments: Sequence[str]) -> Key:
    signature = inspect.signature(exercise.solutions[0])
    return Key(
        [signature.bind(*decode(case)).arguments for case in arguments],
        [[_call(code, case) for case in arguments] for code in exercise.solutions],
        [(m.id, outcomes(form, arguments)) for m in exercise.mistakes.values() for form in m.forms],
        exercise.custom_check,
        exercise.by_part,
    )


def _given_key(exercise: Exercise) -> Key:
    given = exercise.given()
    case = {name: _fresh(value) for name, value in given.items()}
    if exercise.kind is Kind.PLOT:
        return Key([case], [[None]], check=exercise.custom_check)

    def result(code: Code) -> list[Any]:
        value = evaluate(code, given)
        return [Named.of(exercise.names, value) if len(exercise.names) > 1 else value]

    return Key(
        [case],
        [result(code) for code in exercise.solutions],
        [(m.id, result(form)) for m in exercise.mistakes.values() for form in m.forms],
        exercise.custom_check,
        exercise.by_part,
    )
