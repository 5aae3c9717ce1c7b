"""What one task leaves free or insists on, beyond what the type of its result says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..messages.phrases import as_code, say
from ..protocol.projections import Model
from ..protocol.spreads import Spread
from . import freedoms
from .choices import as_options, picks_the_same
from .columns import with_expected_names
from .comparison import compare_within, paired, path_to, same
from .containers import leaves
from .formatted import readings
from .formulas import compare_written_forms, holds_formulas
from .labels import Spelling, not_among, places_of, quoted
from .problems import Problem
from .rankings import breaks_tie_otherwise, unsorted_column
from .spreads import compare_split, compare_spread
from .tables import LABELLED, ORDERED, is_keyed, with_key_as
from .tolerance import RTOL, Tolerance


class CompareOptions(NamedTuple):
    rtol: float = RTOL
    order: str = ""  # of rows: "kept", "ties" (kept but among equals) or "free"; or as results show
    spelling: bool = False  # the task is to clean or convert text, so its case and spaces count
    clusters: bool = False  # their numbers are arbitrary
    signs: bool = False  # so is each component's
    edges: bool = False  # a window or a lag leaves gaps at the ends, which may be kept or cut
    tails: bool = False  # a tiny number is a p-value, and no rounding error
    own_columns: bool = False  # the table grows through the notebook, and may have more columns
    unnamed: tuple[str, ...] = ()  # columns whose names the handout does not give
    plot_freedoms: tuple[str, ...] = ()  # how a plot may differ from the solution's
    choices: tuple[str, ...] = ()  # the options of a multiple choice, which must not be merged
    formatted: bool = False  # numbers may be given as text, formatted for display
    first_rows: bool = False  # a sorted table is cut short, perhaps between rows that tie


def compare_with(options: CompareOptions, got: Any, expected: Any, where: str = "") -> None:
    """Raises the first difference of the answer as it came, unless some form of it is right."""
    if options.choices:
        got, expected = as_options(got, options.choices), as_options(expected, options.choices)
    if isinstance(expected, (tuple, Mapping)):
        parts = paired(got, expected, where)
        for label, mine, wanted in parts:
            compare_with(options, mine, wanted, path_to(label, where))
        compare_split(parts)
        return
    if isinstance(expected, Spread):
        compare_spread(got, expected, where)
        return
    try:
        _compare_forms(options, got, expected, where)
    except Problem as problem:
        if options.spelling or options.choices or isinstance(expected, Model):
            raise
        _compare_formatted(options, got, expected, problem, where)
    if options.choices and not picks_the_same(got, expected, options.choices):
        raise Problem("values", where)
    if options.spelling and holds_formulas(expected):
        compare_written_forms(got, expected, where)
    elif options.spelling:
        _compare_spelling(_with_columns(options, got, expected), expected, where)


def _compare_formatted(
    options: CompareOptions, got: Any, expected: Any, problem: Problem, where: str
) -> None:
    """Gives a refused answer a second chance, with the formatted numbers of both sides read.

    If it is then right, but the task may have been about that very text, it needs review.
    """
    own, shown = list(readings(got)), list(readings(expected))
    if options.formatted and own and not shown:
        problems = [_problem(options, mine, expected, where) for mine in own]
        if None in problems:
            return
        raise min(filter(None, problems), key=lambda each: np.count_nonzero(each.wrong_at))
    if (own or shown) and _any_agree(options, own or [got], shown or [expected]):
        problem.doubt = say("doubt-formatted")
    raise problem


def _any_agree(options: CompareOptions, answers: list[Any], expected: list[Any]) -> bool:
    """In either direction, since it may be the solution's text that is rounded."""
    pairs = list(product(answers, expected))
    pairs += [(wanted, mine) for mine, wanted in pairs if type(mine) is type(wanted)]
    try:
        return any(_problem(options, mine, wanted, "") is None for mine, wanted in pairs)
    except freedoms.NOT_THAT_KIND:  # an answer may not be fit to stand as the expected value
        return False


def _problem(options: CompareOptions, got: Any, expected: Any, where: str) -> Problem | None:
    try:
        _compare_forms(options, got, expected, where)
    except Problem as problem:
        return problem
    return None


def _compare_forms(options: CompareOptions, got: Any, expected: Any, where: str) -> None:
    got = _with_columns(options, got, expected)
    tolerance = Tolerance(rtol=options.rtol, p_values=options.tails)
    problems = []
    for mine, wanted in _forms(options, got, expected):
        try:
            compare_within(tolerance, mine, wanted, where)
        except Problem as problem:
            problems.append(problem)
        else:
            return
    is_sorted = isinstance(expected, LABELLED) and expected.attrs.get(ORDERED)
    if is_sorted and same(got, freedoms.unordered(expected), options.rtol):
        raise Problem("row-order", where)
    if is_sorted and (name := unsorted_column(got, expected)) is not None:
        raise Problem("unsorted", where, name=quoted([name]))
    if options.first_rows and breaks_tie_otherwise(got, expected, options.rtol):
        problems[0].doubt = say("doubt-tie")
    raise problems[0]


def _forms(options: CompareOptions, got: Any, expected: Any) -> freedoms.Forms:
    """The answer as it came, and then in each form that the task allows."""
    if options.edges:
        got, expected = freedoms.without_edges(got, expected)
    yield got, expected
    for other_forms in _freedoms(options):
        with suppress(*freedoms.NOT_THAT_KIND):
            yield from other_forms(got, expected)


def _freedoms(options: CompareOptions) -> list[Callable[[Any, Any], freedoms.Forms]]:
    allowed: list[Callable[[Any, Any], freedoms.Forms]] = []
    if options.order == "ties":
        allowed.append(freedoms.ties_in_any_order)
    if options.order == "free":
        allowed.append(freedoms.in_any_order)
    if options.clusters:
        allowed += [freedoms.renumbered, freedoms.clusters_relabelled]
    if options.clusters and options.order == "free":
        allowed.append(freedoms.clusters_in_any_order)
    if options.signs:
        allowed.append(freedoms.signs_flipped)
    return allowed


def _with_columns(options: CompareOptions, got: Any, expected: Any) -> Any:
    """The table with the student's own columns renamed or dropped, where the task allows them."""
    if not isinstance(expected, pd.DataFrame) or not (options.own_columns or options.unnamed):
        return got
    got = with_key_as(got, expected)
    if not isinstance(got, pd.DataFrame):
        return got
    spell = Spelling(expected.columns)
    extra = not_among(got.columns, expected.columns, spell)
    lacking = not_among(expected.columns, got.columns, spell)
    unnamed = [name for name in lacking if str(name) in options.unnamed]
    with suppress(*freedoms.NOT_THAT_KIND):  # names that pandas cannot look up
        got = with_expected_names(got, expected, extra, unnamed)
        if options.own_columns:
            return got.drop(columns=not_among(got.columns, expected.columns, spell))
    return got


def _compare_spelling(got: Any, expected: Any, where: str) -> None:
    """Raises if two values that are otherwise equal differ in the case or spaces of their text.

    A figure or a date that is still text differs too.
    """
    if isinstance(expected, pd.DataFrame) and isinstance(got, pd.DataFrame):
        got = with_key_as(got, expected)
        places = places_of(expected.columns, got.columns)
        for place, (name, column) in zip(places, expected.items()):  # noqa: B905
            if place is not None:
                _compare_spelling(got.iloc[:, place], column, f"{where}[{name!r}]")
        return
    if not isinstance(expected, (str, set, list, np.ndarray, *LABELLED)):
        return
    if isinstance(expected, pd.Series) and is_keyed(expected):
        got = with_key_as(got, expected)
    wanted = _texts(expected)
    if odd := _texts(got) - wanted:
        code = "spelling" if wanted else "still-text"
        raise Problem(code, where, got=as_code(repr(min(odd))[:60]))


def _texts(value: Any) -> Counter[str]:
    if isinstance(value, Mapping):
        value = list(value.values())
    members = value if isinstance(value, set) else leaves(value)
    return Counter(member for member in members if isinstance(member, str))
