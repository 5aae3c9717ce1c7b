"""Matching what an answer gave with the right results, and then with each known mistake."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..protocol.encoding import encode
from ..protocol.projections import Model
from ..protocol.records import Raised
from .arrays import rounding_to
from .comparison import paired
from .options import CompareOptions, compare_with
from .problems import Wrong
from .tables import mark_sorted


@dataclass(frozen=True)
class AnswerKey:
    """An exercise's inputs, with what each convention and each mistake gives for each of them."""

    cases: Sequence[Mapping[str, Any]]
    rights: Sequence[Sequence[Any]]
    mistakes: Sequence[tuple[str, Sequence[Any]]] = ()  # an id comes once for each of its forms
    check: Callable[..., Any] | None = None
    by_part: bool = False
    compare_options: CompareOptions = field(default_factory=CompareOptions)
    # Of a function:
    arguments: Sequence[str] = ()  # each case, encoded for the worker
    public: Sequence[int] = ()  # the cases that the self-check shows, which come first
    untold: Sequence[str] = ()  # the mistakes that the hidden cases take for right, or for another
    in_place: bool = False  # the reference changes its arguments
    assessed: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        for right in self.rights:
            mark_sorted(right, self.cases, self.compare_options.order)


@dataclass(frozen=True)
class Finding:
    refusals: Mapping[int, Wrong | Raised]  # by case; none for a right answer
    expected: Sequence[Any]  # the convention that the answer comes closest to
    mistake: str | None = None
    credit: float = 1.0  # before the share that a named mistake leaves
    right_parts: Sequence[str] = ()
    unsure: bool = False  # another slip may well give that mistake's results


def assess(key: AnswerKey, outcomes: Sequence[Any]) -> Finding:
    """`outcomes` has a value or a `Raised` for each case, or for those up to a timeout."""
    finding = _assess(key, outcomes)
    if not finding.refusals or finding.mistake:
        return finding
    # Rounding is right for as long as the digits that are left tell right from wrong.
    for decimals in _harmless_roundings(key, outcomes):
        with rounding_to(decimals):
            rounded = _assess(key, outcomes)
            if rounded.mistake or not (rounded.refusals or _matching(key, outcomes)):
                return rounded
    return finding


def is_rounded(outcomes: Sequence[Any], expected: Sequence[Any]) -> bool:
    """Whether a right answer's numbers are only near the expected ones."""
    got, wanted = _flat(outcomes), _flat(expected)
    if got.shape != wanted.shape or np.allclose(got, wanted, 1e-9, 1e-12, equal_nan=True):
        return False
    return bool(np.allclose(got, wanted, 1e-3, 0.051, equal_nan=True))


def is_identical(got: Any, expected: Any) -> bool:
    return encode(got) == encode(expected)


def fits(key: AnswerKey, case: int, got: Any) -> bool:
    """Whether the outcome of one case is right under some convention, rounded or not."""
    with rounding_to(min(_harmless_roundings(key, [got]), default=4)):
        return any(not _refusal(key, case, got, right[case]) for right in key.rights)


def _harmless_roundings(key: AnswerKey, outcomes: Sequence[Any]) -> list[int]:
    """The decimals that the answer seems rounded to, and that leave two significant digits."""
    got = _fractions(outcomes)
    seen = [d for d in (3, 2, 1) if (got == got.round(d)).any() or not got.size]
    wanted = _fractions(key.rights[0]) if seen else got
    typical = np.median(np.abs(wanted)) if seen and wanted.size else 0
    return [d for d in seen if typical >= (10 if d == 1 else 10.0 ** (1 - d))]


def _numbers(value: Any) -> Iterator[np.ndarray]:
    if isinstance(value, Model):
        value = value.coefficients
    if isinstance(value, (Mapping, pd.DataFrame)):
        value = [part for _, part in value.items()]
    if isinstance(value, (list, tuple)):
        for part in value:
            yield from _numbers(part)
    elif (array := np.asarray(value)).dtype.kind in "biuf":
        yield array.ravel().astype(float)


def _flat(values: Sequence[Any]) -> np.ndarray:
    return np.concatenate([[], *_numbers(values)])


def _fractions(values: Sequence[Any]) -> np.ndarray:
    numbers = _flat(values)
    numbers = numbers[np.abs(numbers) < 1e15]
    return numbers[numbers != numbers.round()]


def _assess(key: AnswerKey, outcomes: Sequence[Any]) -> Finding:
    tries = []
    for right in key.rights:
        refusals = {
            i: refusal
            for i, outcome in enumerate(outcomes)
            if (refusal := _refusal(key, i, outcome, right[i]))
        }
        if not refusals:
            return Finding({}, right)
        tries.append((refusals, right))
    refusals, right = min(tries, key=lambda attempt: _distance(attempt[0]))
    wrongs = [refusal for refusal in refusals.values() if isinstance(refusal, Wrong)]
    checked = {wrong.mistake for wrong in wrongs if wrong.mistake}
    named = checked or _matching(key, outcomes)
    mistake = next(iter(named)) if len(named) == 1 else None
    credit = _credit(refusals)
    parts: list[str] = []
    if key.by_part and len(wrongs) == len(refusals):
        parts = max((_right_parts(key, outcomes, right) for right in key.rights), key=len)
        if len(parts) < len(right[0]):
            credit = max(credit, len(parts) / len(right[0]))
    unsure = bool(mistake and not checked and _says_little(outcomes))
    return Finding(refusals, right, mistake, credit, parts, unsure)


def _distance(refusals: Mapping[int, Wrong | Raised]) -> tuple[float, int, bool]:
    other_columns = any(getattr(each, "code", "").endswith("columns") for each in refusals.values())
    return -_credit(refusals), len(refusals), other_columns


def _credit(refusals: Mapping[int, Wrong | Raised]) -> float:
    return min(getattr(refusal, "credit", 0) for refusal in refusals.values())


def _matching(key: AnswerKey, outcomes: Sequence[Any]) -> set[str]:
    return {id for id, results in key.mistakes if _matches(key, outcomes, results)}


def _says_little(outcomes: Sequence[Any]) -> bool:
    """Many slips give one option, or nothing but errors, None, NaN, infinities, zeros and ones."""
    if any(isinstance(outcome, (str, set, Model)) for outcome in outcomes):
        return len(outcomes) == 1 and isinstance(outcomes[0], str)
    values = [outcome for outcome in outcomes if outcome is not None]
    numbers = _flat(values)
    if not numbers.size:
        return all(isinstance(value, Raised) for value in values)
    labels = np.isfinite(numbers).all() and len(np.unique(numbers)) > 1 and numbers.size > 9
    return not labels and bool(np.isin(np.abs(numbers[np.isfinite(numbers)]), (0, 1)).all())


def _refusal(key: AnswerKey, case: int, got: Any, expected: Any) -> Wrong | Raised | None:
    if isinstance(got, Raised):
        return got
    try:
        if key.check is None:
            compare_with(key.compare_options, got, expected)
            return None
        offered = {**key.cases[case], "expected": expected}
        wanted = list(inspect.signature(key.check).parameters)[1:]
        with np.errstate(all="ignore"):
            returned = key.check(got, **{name: copy.deepcopy(offered[name]) for name in wanted})
    except Wrong as wrong:
        return wrong
    if returned is not None:  # `return False` must not pass in silence
        raise TypeError(f"the check {key.check.__name__} returned a value; it must raise Wrong")
    return None


def _matches(key: AnswerKey, outcomes: Sequence[Any], results: Sequence[Any]) -> bool:
    # An exception's type alone says too little, unless other inputs bear the mistake out.
    only_errors = all(isinstance(result, Raised) for result in results)
    return len(outcomes) == len(results) and all(
        isinstance(got, Raised)
        and got.kind == result.kind
        and (got.text == result.text or not only_errors)
        if isinstance(result, Raised)
        else _gives(key, case, got, result)
        for case, (got, result) in enumerate(zip(outcomes, results))  # noqa: B905
    )


def _is(key: AnswerKey, got: Any, expected: Any) -> bool:
    try:
        compare_with(key.compare_options, got, expected)
    except Wrong:
        return False
    return True


def _gives(key: AnswerKey, case: int, got: Any, result: Any) -> bool:
    try:
        if _is(key, got, result):
            return True
        compares = key.check and "expected" in inspect.signature(key.check).parameters
        return bool(compares) and not _refusal(key, case, got, result)
    except Exception:  # checks are written for right results in the place of `expected`
        return False


def wrong_parts(key: AnswerKey, finding: Finding, outcomes: Sequence[Any]) -> list[str | int]:
    """The keys or positions of the parts that are wrong in some case, if the others are right."""
    first = finding.expected[0]
    if not isinstance(first, (tuple, Mapping)) or (key.check and not key.by_part):
        return []
    right = _right_parts(key, outcomes, finding.expected)
    if isinstance(first, Mapping):
        return [str(name) for name in first if right and str(name) not in right]
    labels = [label for label, _, _ in paired(first, first)]
    return [place for place, label in enumerate(labels) if right and label not in right]


def _right_parts(key: AnswerKey, outcomes: Sequence[Any], right: Sequence[Any]) -> list[str]:
    """The parts that are right in every case."""
    found = []
    for got, expected in zip(outcomes, right):  # noqa: B905
        if isinstance(expected, Mapping):
            found.append([str(name) for name in expected if _is(key, got, {name: expected[name]})])
            continue
        try:
            found.append(
                [name for name, mine, part in paired(got, expected) if _is(key, mine, part)]
            )
        except Wrong:
            return []
    return [name for name in found[0] if all(name in names for names in found)]
