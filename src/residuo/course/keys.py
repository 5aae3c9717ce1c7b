"""Computing an exercise's answer key from its solutions, its mistakes and the course's seed."""

import inspect
import io
import warnings
import zlib
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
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
from .solved.functions import SolvedFunction

DRAWS = 5
PUBLIC, HIDDEN = 0, 1  # these keep the two streams of random inputs apart
Form = tuple[Code, Code | None]  # with the convention under which it runs


def build_key(exercise: Exercise, seed: int) -> AnswerKey:
    """The exercise's inputs, with what each right answer and each mistake gives for them."""
    if exercise.kind is not Kind.FUNCTION:
        with keeping(exercise, f"{exercise.id}.key"):
            return _value_key(exercise)
    with keeping(exercise, f"{exercise.id}.{seed}.key"):
        hidden = hidden_key(exercise, seed)
        # Grading includes the public cases, so that what it accepts cannot fail the self-check.
        examples = _draw(exercise, exercise.examples or exercise.draw, PUBLIC, 0, 0)
        public = [case for case in examples if case not in hidden.arguments]
        key = _function_key(exercise, [*public, *hidden.arguments])
        in_place = any(_changes_arguments(exercise.solutions[0], case) for case in hidden.arguments)
    return replace(key, public=range(len(public)), untold=hidden.untold, in_place=in_place)


def keeping(exercise: Exercise, label: str = "") -> AbstractContextManager[object]:
    """Within it, a solved notebook runs at most once, and what it gives is stored under `label`."""
    return exercise.cell.keeping(label) if exercise.cell else nullcontext()


def hidden_key(exercise: Exercise, seed: int) -> AnswerKey:
    """The first of the seed's draws that sets every mistake apart, or else the last."""
    for attempt in range(DRAWS):
        arguments = _draw(exercise, exercise.draw, HIDDEN, seed, attempt)
        if not arguments:
            raise ValueError(f"exercise {exercise.id!r} yields no inputs")
        key = _function_key(exercise, arguments)
        untold = [id for id, results in key.mistakes if assess(key, results).mistake != id]
        if not untold:
            break
    return replace(key, untold=untold)


def replace_cases(key: AnswerKey, cases: Sequence[int]) -> AnswerKey:
    """The key of only those cases."""
    return replace(
        key,
        cases=[key.cases[i] for i in cases],
        arguments=[key.arguments[i] for i in cases],
        rights=[[right[i] for i in cases] for right in key.rights],
        mistakes=[(id, [results[i] for i in cases]) for id, results in key.mistakes],
    )


def outcomes(code: Code, arguments: Sequence[str], convention: Code | None = None) -> list[Any]:
    """What the course's own code gives for each case, as if a worker had run it.

    A mistake may fail as a student's does, but a name that does not exist is its author's error.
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


def result_of(exercise: Exercise, code: Code, convention: Code | None = None) -> Any:
    """What one solution or mistake of a variable, a choice or a plot gives, as plain data."""
    if exercise.cell:
        is_reference = code is exercise.solutions[0]
        return code() if is_reference else exercise.cell.result_of(code, convention)
    given = exercise.given()
    arguments = {**given, **(_changes(convention, given) if convention else {})}
    if exercise.kind is Kind.PLOT:
        return _drawn(code, arguments)
    value = evaluate(code, arguments)
    return Named.of(exercise.names, value) if len(exercise.names) > 1 else value


def evaluate(code: Code, given: Mapping[str, Any]) -> Any:
    """As `called`, with the result as plain data."""
    return decode(encode(called(code, given)))


def called(code: Code, given: Mapping[str, Any]) -> Any:
    """Calls it with fresh copies of those given values that its parameters name."""
    wanted = inspect.signature(code).parameters
    arguments = {name: _fresh(value) for name, value in given.items() if name in wanted}
    with warnings.catch_warnings(action="ignore"):
        return code(**arguments)


def _fresh(value: Any) -> Any:
    return io.BytesIO(value.content()) if isinstance(value, Dataset) else copied(value)


def _call(code: Code, case: str, convention: Code | None) -> Any:
    # Each stored key must hold all its own calls, so a solved function is always asked.
    call = _call_afresh if isinstance(code, SolvedFunction) else _call_or_recall
    return call(code, case, convention)


def _call_afresh(code: Code, case: str, convention: Code | None) -> Any:
    positional = decode(case)
    named: dict[str, Any] = {}
    if convention:
        parameters = inspect.signature(code).parameters
        named = dict(zip(parameters, positional, strict=False))
        positional = ()
        defaults = {k: p.default for k, p in parameters.items() if p.default is not p.empty}
        changes = _changes(convention, defaults | named)
        named |= {name: value for name, value in changes.items() if name in parameters}
    with warnings.catch_warnings(action="ignore"):
        return decode(encode(code(*positional, **named), lambda: decode(case)[0]))


# The cases that no seed changes come again in every draw.
_call_or_recall = lru_cache(maxsize=256)(_call_afresh)


def _changes_arguments(code: Code, case: str) -> bool:
    if isinstance(code, SolvedFunction):
        return code.changes_arguments(case)
    values = decode(case)
    before = encode(values)
    with warnings.catch_warnings(action="ignore"):
        code(*values)
    try:
        return encode(values) != before
    except TooBig:
        return True


def _changes(convention: Code, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that a convention replaces. It applies only where it finds all its own."""
    wanted = inspect.signature(convention).parameters
    if not wanted.keys() <= arguments.keys():
        return {}
    return dict(convention(**{name: arguments[name] for name in wanted}))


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
        cases=[signature.bind(*decode(case)).arguments for case in arguments],
        rights=[
            [_call(code, case, convention) for case in arguments] for code, convention in rights
        ],
        mistakes=[
            (id, outcomes(code, arguments, convention)) for id, (code, convention) in mistakes
        ],
        check=exercise.custom_check,
        by_part=exercise.by_part,
        compare_options=exercise.compare_options,
        arguments=arguments,
    )


def _value_key(exercise: Exercise) -> AnswerKey:
    """The key of a variable, a choice or a plot, whose one case is what it is given."""
    case = {name: _fresh(value) for name, value in exercise.given().items()}
    is_plot = exercise.kind is Kind.PLOT
    if is_plot and exercise.custom_check:
        # The check decides, so a suite's solution is drawn only for the sake of its labels.
        is_needed = exercise.labelled or exercise.cell
        drawn = result_of(exercise, exercise.solutions[0]) if is_needed else None
        return AnswerKey(cases=[case], rights=[[drawn]], check=exercise.custom_check)
    rights, mistakes = _forms(exercise)
    results = [result_of(exercise, *form) for form in rights]
    if exercise.cell:
        results += exercise.cell.results[1:]
    return AnswerKey(
        cases=[case],
        rights=[[result] for result in results],
        mistakes=[(id, [result_of(exercise, *form)]) for id, form in mistakes],
        check=shows_as if is_plot else exercise.custom_check,
        by_part=exercise.by_part,
        compare_options=exercise.compare_options._replace(choices=exercise.options),
    )


def _drawn(code: Code, given: Mapping[str, Any]) -> Any:
    from .bench import open_bench  # it imports matplotlib, which most commands never need

    with open_bench(None) as bench:
        return bench.drawn(partial(called, code, given))
