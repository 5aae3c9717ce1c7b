"""What one task leaves free or insists on, beyond what the type of its result says."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import freedoms
from .choices import picks_the_same
from .columns import with_expected_names
from .comparison import compare_within, paired, path_to, same
from .containers import leaves
from .labels import Spelling, as_code, not_among, places_of
from .problems import Problem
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
    choices: tuple[str, ...] = ()  # the options of a multiple choice, which must not be merged


def compare_with(options: CompareOptions, got: Any, expected: Any, where: str = "") -> None:
    """Raises the first difference of the answer as it came, unless some form of it is right."""
    if isinstance(expected, (tuple, Mapping)):
        for label, mine, wanted in paired(got, expected, where):
            compare_with(options, mine, wanted, path_to(label, where))
        return
    got = _with_columns(options, got, expected)
    _compare_forms(options, got, expected, where)
    if options.choices and not picks_the_same(got, expected, options.choices):
        raise Problem("values", where)
    if options.spelling:
        _compare_spelling(got, expected, where)


def _compare_forms(options: CompareOptions, got: Any, expected: Any, where: str) -> None:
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
    if not isinstance(got, pd.DataFrame) or not isinstance(expected, pd.DataFrame):
        return got
    if not options.own_columns and not options.unnamed:
        return got
    got = with_key_as(got, expected)
    spell = Spelling(expected.columns)
    extra = not_among(got.columns, expected.columns, spell)
    lacking = not_among(expected.columns, got.columns, spell)
    with suppress(*freedoms.NOT_THAT_KIND):  # names that pandas cannot look up
        if len(extra) == len(lacking) and set(map(str, lacking)) <= set(options.unnamed):
            return with_expected_names(got, expected, extra, lacking)
        if options.own_columns:
            return got.drop(columns=extra)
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
