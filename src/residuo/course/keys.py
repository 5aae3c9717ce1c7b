"""Computing an exercise's answer key from its solutions, its mistakes and the course's seed."""

import inspect
import warnings
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..authoring import Exercise
from ..authoring.drawn.likeness import shows_as
from ..authoring.exercises import Code, Inputs, Kind
from ..compare.matching import AnswerKey, assess
from ..errors import Faults
from ..inspection.probes import split_case
from ..messages.staff import translate
from ..protocol.encoding import decode, encode
from ..protocol.records import Raised
from .suite_runner import changed_by, fresh

DRAWS = 5
PUBLIC, HIDDEN = 0, 1  # these keep the two streams of random inputs apart
Form = tuple[Code, Code | None]  # with the convention under which it runs


@dataclass(frozen=True)
class Results:
    """The part of a key that comes of running the teacher's code. It is all plain data."""

    rights: Sequence[Sequence[Any]]  # for each right answer, its result in each case
    mistakes: Sequence[tuple[str, Sequence[Any]]] = ()
    # Of a function, as `AnswerKey` describes them:
    arguments: Sequence[str] = ()
    public: int = 0  # how many cases
    untold: Sequence[str] = ()
    in_place: bool = False


def build_key(exercise: Exercise, seed: int) -> AnswerKey:
    """The exercise's key, computed afresh. Grading takes its keys from a `KeyStore`."""
    return key_from(exercise, compute_results(exercise, seed))


def compute_results(exercise: Exercise, seed: int) -> Results:
    """The exercise's inputs, with what each right answer and each mistake gives for them."""
    with exercise.runner.session():
        if exercise.kind is not Kind.FUNCTION:
            return _value_results(exercise)
        hidden = hidden_key(exercise, seed)
        # Grading includes the public cases, so that what it accepts cannot fail the self-check.
        examples = _draw(exercise, exercise.examples or exercise.draw, PUBLIC, 0, 0)
        public = [case for case in examples if case not in hidden.arguments]
        results = _function_results(exercise, [*public, *hidden.arguments])
        in_place = any(map(exercise.runner.changes_arguments, hidden.arguments))
    return replace(results, public=len(public), untold=hidden.untold, in_place=in_place)


def key_from(exercise: Exercise, results: Results) -> AnswerKey:
    """Joins the results to what is not plain data: the check, and the values that it is given."""
    check, options = exercise.custom_check, exercise.compare_options
    cases: list[dict[str, Any]]
    if exercise.kind is Kind.FUNCTION:
        signature = inspect.signature(exercise.solutions[0])
        cases = [_named_inputs(signature, case) for case in results.arguments]
    else:
        cases = [{name: fresh(value) for name, value in exercise.given().items()}]
        options = options._replace(choices=exercise.options)
    if exercise.kind is Kind.PLOT and not check:
        check = shows_as
    return AnswerKey(
        cases=cases,
        rights=results.rights,
        mistakes=results.mistakes,
        check=check,
        by_part=exercise.by_part,
        compare_options=options,
        arguments=results.arguments,
        public=range(results.public),
        untold=results.untold,
        in_place=results.in_place,
    )


def _named_inputs(signature: inspect.Signature, case: str) -> dict[str, Any]:
    probe, values = split_case(decode(case))
    if probe and probe.inputs:
        return dict(zip(probe.inputs, values, strict=True))
    return signature.bind(*values).arguments


def hidden_key(exercise: Exercise, seed: int) -> AnswerKey:
    """The first of the seed's draws that sets every mistake apart, or else the last."""
    for attempt in range(DRAWS):
        arguments = _draw(exercise, exercise.draw, HIDDEN, seed, attempt)
        if not arguments:
            raise ValueError(f"exercise {exercise.id!r} yields no inputs")
        key = key_from(exercise, _function_results(exercise, arguments))
        untold = [id for id, results in key.mistakes if assess(key, results).mistake != id]
        if not untold:
            break
    return replace(key, untold=untold)


def has_additions(exercise: Exercise) -> bool:
    """Whether it lists any other right result or mistake, which its key holds too."""
    return bool(exercise.solutions[1:] or exercise.conventions or exercise.mistakes)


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


@lru_cache(maxsize=256)  # the cases that no seed changes come again in every draw
def _call(code: Code, case: str, convention: Code | None) -> Any:
    positional = decode(case)
    named: dict[str, Any] = {}
    if convention:
        parameters = inspect.signature(code).parameters
        named = dict(zip(parameters, positional, strict=False))
        positional = ()
        defaults = {k: p.default for k, p in parameters.items() if p.default is not p.empty}
        changes = changed_by(convention, defaults | named)
        named |= {name: value for name, value in changes.items() if name in parameters}
    with warnings.catch_warnings(action="ignore"):
        return decode(encode(code(*positional, **named), lambda: decode(case)[0]))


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


def _function_results(exercise: Exercise, arguments: Sequence[str]) -> Results:
    rights, mistakes = _forms(exercise)
    has_others = has_additions(exercise) or exercise.alternatives
    if has_others and split_case(decode(arguments[0]))[0]:  # a probe runs only in the sandbox
        fault = translate("suite.probed")
        raise Faults([f"{exercise.origin}: {fault}"])
    if exercise.cell:
        rights += [(function, None) for function in exercise.cell.functions]
    results = [[_call(code, case, convention) for case in arguments] for code, convention in rights]
    return Results(
        rights=results + [[result] for result in exercise.runner.other_results()],
        mistakes=[
            (id, outcomes(code, arguments, convention)) for id, (code, convention) in mistakes
        ],
        arguments=arguments,
    )


def _value_results(exercise: Exercise) -> Results:
    """Of a variable, a choice or a plot, whose one case is what it is given."""
    runner = exercise.runner
    if exercise.kind is Kind.PLOT and exercise.custom_check:  # which names the mistakes itself
        return Results(rights=[[runner.result_of(exercise.solutions[0])]])
    rights, mistakes = _forms(exercise)
    results = [*(runner.result_of(*form) for form in rights), *runner.other_results()]
    return Results(
        rights=[[result] for result in results],
        mistakes=[(id, [runner.result_of(*form)]) for id, form in mistakes],
    )
