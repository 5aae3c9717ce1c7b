"""Names in a suite that stand for nothing, found before they can spoil a grade."""

import ast
import inspect
from collections.abc import Iterator

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...compare.choices import not_an_option
from ...course.assignment import Assignment
from ...messages import LANGUAGES
from ...messages.staff import translate
from .texts import refusals
from .variants import place_of, variants


def unknown_name_faults(assignment: Assignment) -> Iterator[str]:
    yield from _unknown_in_refusals(assignment)
    for exercise in assignment.judged_parts:
        yield from _unknown_languages(exercise)
        unknown = list(_unknown_parameters(exercise))
        yield from unknown
        if exercise.kind is Kind.CHOICE and not unknown:
            picked = exercise.runner.result_of(exercise.solutions[0])
            if not_an_option(picked, exercise.options):
                yield translate("verify.no_option", place=exercise.origin, answer=repr(picked))


def _unknown_in_refusals(assignment: Assignment) -> Iterator[str]:
    """The mistakes and keywords that its checks give to `Wrong`."""
    mistakes = {id for exercise in assignment.whole.exercises for id in exercise.mistakes}
    for place, keywords in refusals(assignment):
        named = keywords.get("mistake")
        if isinstance(named, ast.Constant) and named.value not in {*mistakes, None}:
            yield translate("verify.no_mistake", place=place, mistake=repr(named.value))
        for word in keywords.keys() - {"mistake", "credit", None, *LANGUAGES}:
            yield translate("verify.wrong_keyword", place=place, word=word)


def _unknown_languages(exercise: Exercise) -> Iterator[str]:
    texts = [(mistake.origin, mistake.hint) for mistake in exercise.hinted]
    for place, text in (*texts, (exercise.origin, exercise.model_answer)):
        for word in text.keys() - set(LANGUAGES):
            yield translate("verify.keyword", place=place, word=word)


def _unknown_parameters(exercise: Exercise) -> Iterator[str]:
    """What the engine fills in by name must be something that it has."""
    if exercise.kind is Kind.FUNCTION:
        offered, takers = set(inspect.signature(exercise.solutions[0]).parameters), []
    else:
        offered = set(exercise.given())
        codes = [*exercise.solutions[:1], *(variant.code for variant in variants(exercise))]
        takers = [(code, 0, offered) for code in codes if callable(code)]
    takers += [(convention, 0, offered) for convention in exercise.conventions]
    if exercise.custom_check:
        extra = {"expected", "own", "tables"} if exercise.kind is Kind.PLOT else {"expected"}
        takers.append((exercise.custom_check, 1, offered | extra))
    for code, first, known in takers:
        for parameter in list(inspect.signature(code).parameters.values())[first:]:
            if parameter.name not in known and (first or parameter.default is parameter.empty):
                is_function = exercise.kind is Kind.FUNCTION
                yield translate(
                    "verify.unknown_parameter" if is_function else "verify.unknown_variable",
                    place=place_of(code),
                    function=code.__name__,
                    name=repr(parameter.name),
                    known=", ".join(sorted(known)),
                )
