"""Computing an exercise's key from the reference and the course's seed."""

import inspect
import io
import warnings
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ..authoring import Dataset, Exercise
from ..authoring.drawn.likeness import shows_as
from ..authoring.exercises import Code, Inputs, Kind
from ..compare.matching import AnswerKey, assess
from ..protocol.encoding import TooBig, decode, encode
from ..protocol.projections import Named
from ..protocol.records import Raised
from ..sandbox.inside.answers import copied

DRAWS = 5
Form = tuple[Code, Code | None]  # with the convention under which it runs


def build_key(exercise: Exercise, seed: int) -> AnswerKey:
    if exercise.kind is not Kind.FUNCTION:
        return _given_key(exercise)
    # Grading includes the public cases, so that what it accepts cannot fail the self-check.
    hidden = hidden_key(exercise, seed)
    examples = _draw(exercise, exercise.examples or exercise.draw, 0, 0, 0)
    public = [case for case in examples if case not in hidden.arguments]
    arguments = [*public, *hidden.arguments]
    key = _function_key(exercise, arguments)
    in_place = any(_changes_arguments(exercise.solutions[0], case) for case in hidden.arguments)
    return replace(key, public=range(len(public)), untold=hidden.untold, in_place=in_place)


def _changes_arguments(code: Code, case: str) -> bool:
    before = encode(values := decode(case))
    with warnings.catch_warnings(action="ignore"), suppress(TooBig):
        code(*values)
        return encode(values) != before
    return True


def hidden_key(exercise: Exercise, seed: int) -> AnswerKey:
    """The first of the seed's draws that sets every mistake apart, or else the last."""
    for attempt in range(DRAWS):
        arguments = _draw(exercise, exercise.draw, 1, seed, attempt)
        if not arguments:
            raise ValueError(f"exercise {exercise.id!r} yields no inputs")
        key = _function_key(exercise, arguments)
        untold = [id for id, results in key.mistakes if assess(key, results).mistake != id]
        if not untold:
            break
    return replace(key, untold=untold)


def replace_cases(key: AnswerKey, cases: Sequence[int]) -> AnswerKey:
    return replace(
        key,
        cases=[key.cases[i] for i in cases],
        arguments=[key.arguments[i] for i in cases],
        rights=[[right[i] for i in cases] for right in key.rights],
        mistakes=[(id, [results[i] for i in cases]) for id, results in key.mistakes],
    )


def outcomes(code: Code, arguments: Sequence[str], convention: Code | None = None) -> list[Any]:
    """What the course's own code gives for each case, as if a worker had run it.

    A mistake may fail as the student's does, but a name that does not exist is its author's slip.
    """
    results = []
    for case in arguments:
        try:
            results.append(_call(code, case, convention))
        except Exception as error:
            in_module = isinstance(error, AttributeError) and inspect.ismodule(error.obj)
            if in_module or type(error) is NameError:
                raise
            results.append(Raised(type(error).__name__, str(error)[:500]))
    return results


def evaluate(code: Code, given: Mapping[str, Any]) -> Any:
    return decode(encode(called(code, given)))


def called(code: Code, given: Mapping[str, Any]) -> Any:
    wanted = inspect.signature(code).parameters
    arguments = {name: _fresh(value) for name, value in given.items() if name in wanted}
    with warnings.catch_warnings(action="ignore"):
        return code(**arguments)


def _fresh(value: Any) -> Any:
    return io.BytesIO(value.content()) if isinstance(value, Dataset) else copied(value)


@lru_cache(maxsize=256)  # the cases that no seed changes come again in every draw
def _call(code: Code, case: str, convention: Code | None = None) -> Any:
    values, named = decode(case), dict[str, Any]()
    if convention:
        parameters = inspect.signature(code).parameters
        values, named = (), dict(zip(parameters, values, strict=False))
        defaults = {k: p.default for k, p in parameters.items() if p.default is not p.empty}
        changes = _changes(convention, defaults | named)
        named |= {name: value for name, value in changes.items() if name in parameters}
    with warnings.catch_warnings(action="ignore"):
        return decode(encode(code(*values, **named), lambda: decode(case)[0]))


def _changes(convention: Code, arguments: Mapping[str, Any]) -> dict[str, Any]:
    wanted = inspect.signature(convention).parameters
    applies = wanted.keys() <= arguments.keys()
    return dict(convention(**{name: arguments[name] for name in wanted})) if applies else {}


def _forms(exercise: Exercise) -> tuple[list[Form], list[tuple[str, Form]]]:
    """The right codes and the mistakes', each as written and under each convention."""

    def under_each(code: Code) -> list[Form]:
        return [(code, convention) for convention in (None, *exercise.conventions)]

    reference, *others = exercise.solutions
    listed = [(m.id, code) for m in exercise.mistakes.values() for code in m.forms]
    mistakes = [(id, form) for id, code in listed for form in under_each(code)]
    return under_each(reference) + [(code, None) for code in others], mistakes


def _draw(exercise: Exercise, draw: Inputs | None, *entropy: int) -> list[str]:
    assert draw
    rng = np.random.default_rng([zlib.crc32(exercise.id.encode()), *entropy])
    cases = [encode(case if type(case) is tuple else (case,)) for case in draw(rng)]
    return list(dict.fromkeys(cases))


def _function_key(exercise: Exercise, arguments: Sequence[str]) -> AnswerKey:
    signature = inspect.signature(exercise.solutions[0])
    rights, mistakes = _forms(exercise)
    return AnswerKey(
        [signature.bind(*decode(case)).arguments for case in arguments],
        [[_call(code, case, convention) for case in arguments] for code, convention in rights],
        [(id, outcomes(code, arguments, convention)) for id, (code, convention) in mistakes],
        exercise.custom_check,
        exercise.by_part,
        exercise.compare_options,
        arguments=arguments,
    )


def _given_key(exercise: Exercise) -> AnswerKey:
    given = exercise.given()
    case = {name: _fresh(value) for name, value in given.items()}
    is_plot, solved = exercise.kind is Kind.PLOT, exercise.cell.results if exercise.cell else ()
    if is_plot and exercise.custom_check:
        drawn = _drawn(exercise.solutions[0], given) if exercise.labelled and not solved else None
        return AnswerKey([case], [[solved[0] if solved else drawn]], check=exercise.custom_check)

    def result(code: Code, convention: Code | None) -> list[Any]:
        arguments = {**given, **(_changes(convention, given) if convention else {})}
        if is_plot:
            return [
                solved[0] if solved and code is exercise.solutions[0] else _drawn(code, arguments)
            ]
        value = evaluate(code, arguments)
        return [Named.of(exercise.names, value) if len(exercise.names) > 1 else value]

    rights, mistakes = _forms(exercise)
    return AnswerKey(
        [case],
        [result(*form) for form in rights] + [[other] for other in solved[1:]],
        [(id, result(*form)) for id, form in mistakes],
        shows_as if is_plot else exercise.custom_check,
        exercise.by_part,
        exercise.compare_options,
    )


def _drawn(code: Code, given: Mapping[str, Any]) -> Any:
    from .bench import open_bench

    with open_bench(None) as bench:
        return bench.drawn(partial(called, code, given))
