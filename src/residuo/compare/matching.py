"""Matching what an answer gave with the right results, and then with each known mistake."""

from __future__ import annotations

import copy
import inspect
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..messages.phrases import Message, say
from ..protocol.encoding import encode
from ..protocol.projections import Model
from ..protocol.records import Raised
from .comparison import paired
from .containers import looked_up
from .labels import is_number
from .near_misses import has_other_divisor
from .options import CompareOptions, compare_with
from .problems import Problem, Wrong
from .rounding import all_numbers, harmless_roundings
from .sorting import mark_sorted
from .spreads import holds_spread
from .tolerance import FEWEST_DECIMALS, RTOL, rounding_to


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
    """How an answer compares with its key, over all the cases."""

    refusals: Mapping[int, Wrong | Raised]  # by case; none for a right answer
    expected: Sequence[Any]  # the convention that the answer comes closest to
    mistake: str | None = None
    credit: float = 1.0  # before the share that a named mistake leaves
    right_parts: Sequence[str] = ()
    unsure: bool = False  # another mistake may well give that mistake's results

    @property
    def doubt(self) -> Message:
        """Why it needs review, if it was refused only for differences that may mean nothing."""
        doubts = [getattr(refusal, "doubt", ()) for refusal in self.refusals.values()]
        return doubts[0] if doubts and all(doubts) and not self.mistake else ()


def assess(key: AnswerKey, outcomes: Sequence[Any]) -> Finding:
    """Judges an answer by its key.

    `outcomes` has a value or a `Raised` for each case, or for those up to a timeout.
    """
    finding = _assess(key, outcomes)
    if not finding.refusals or finding.mistake:
        return finding
    # Rounding is right for as long as the digits that are left tell right from wrong.
    for decimals in harmless_roundings(outcomes, key.rights[0]):
        with rounding_to(decimals):
            rounded = _assess(key, outcomes)
            is_plainly_right = not rounded.refusals and not _matching_mistakes(key, outcomes)
        if is_plainly_right or rounded.mistake:
            return rounded
        if rounded.refusals:  # it tells what is wrong, and does not blame what is only rounded
            finding = rounded
    return finding


def is_rounded(outcomes: Sequence[Any], expected: Sequence[Any]) -> bool:
    """Whether a right answer's numbers are only near the expected ones."""
    got, wanted = all_numbers(outcomes), all_numbers(expected)
    if got.shape != wanted.shape:
        return False
    is_exact = np.allclose(got, wanted, rtol=1e-9, atol=1e-12, equal_nan=True)
    return not is_exact and bool(np.allclose(got, wanted, rtol=1e-3, atol=0.051, equal_nan=True))


def is_identical(got: Any, expected: Any) -> bool:
    return encode(got) == encode(expected)


def fits(key: AnswerKey, case: int, got: Any) -> bool:
    """Whether the outcome of one case is right under some convention, rounded or not."""
    with rounding_to(min(harmless_roundings([got], key.rights[0]), default=FEWEST_DECIMALS)):
        return any(not _refusal(key, case, got, right[case]) for right in key.rights)


def wrong_parts(key: AnswerKey, finding: Finding, outcomes: Sequence[Any]) -> list[str | int]:
    """The keys or positions of the parts that are wrong in some case, if the others are right."""
    first = finding.expected[0]
    if not isinstance(first, (tuple, Mapping)) or (key.check and not key.by_part):
        return []
    right = _right_parts(key, outcomes, finding.expected)
    if not right:
        return []
    if isinstance(first, Mapping):
        return [str(name) for name in first if str(name) not in right]
    labels = [label for label, _, _ in paired(first, first)]
    return [place for place, label in enumerate(labels) if label not in right]


def _assess(key: AnswerKey, outcomes: Sequence[Any]) -> Finding:
    attempts = []
    for right in key.rights:
        refusals = _refusals(key, outcomes, right) or _near_by_chance(key, outcomes, right)
        if not refusals:
            return Finding(refusals={}, expected=right)
        attempts.append((refusals, right))
    # How a random answer differs from one run of the solution says nothing.
    attempts = [each for each in attempts if holds_spread(tuple(each[1]))] or attempts
    refusals, closest = min(attempts, key=lambda attempt: _distance(attempt[0]))

    wrongs = [refusal for refusal in refusals.values() if isinstance(refusal, Wrong)]
    named_by_check = {wrong.mistake for wrong in wrongs if wrong.mistake}
    named = named_by_check or _matching_mistakes(key, outcomes)
    mistake = next(iter(named)) if len(named) == 1 else None
    never_raised = len(wrongs) == len(refusals)
    parts, share = _partial_credit(key, outcomes) if never_raised else ([], 0.0)
    return Finding(
        refusals=refusals,
        expected=closest,
        mistake=mistake,
        credit=max(_credit(refusals), share),
        right_parts=parts,
        unsure=bool(mistake) and not named_by_check and _says_little(outcomes),
    )


def _refusals(
    key: AnswerKey, outcomes: Sequence[Any], right: Sequence[Any]
) -> dict[int, Wrong | Raised]:
    refusals = {}
    for case, outcome in enumerate(outcomes):
        if refusal := _refusal(key, case, outcome, right[case]):
            refusals[case] = refusal
    return refusals


def _near_by_chance(
    key: AnswerKey, outcomes: Sequence[Any], right: Sequence[Any]
) -> dict[int, Wrong | Raised]:
    """Refuses a lone result that is within the tolerance for a reason other than rounding."""
    if len(outcomes) != 1 or key.check or key.compare_options.rtol > RTOL:
        return {}
    got, expected = outcomes[0], right[0]
    problem = Problem("values")
    if has_other_divisor(got, expected, key.cases[0]):
        return {0: problem.but(say("relation-divisor"))}
    is_lost_p_value = is_number(got) and is_number(expected) and got == 0 < expected
    if key.compare_options.tails and is_lost_p_value:
        problem.doubt = say("doubt-zero")
        return {0: problem}
    return {}


def _refusal(key: AnswerKey, case: int, got: Any, expected: Any) -> Wrong | Raised | None:
    """Why one outcome is not right, by the author's check or else by the usual comparison."""
    if isinstance(got, Raised):
        return got
    try:
        with np.errstate(all="ignore"):
            if key.check is None:
                compare_with(key.compare_options, got, expected)
            else:
                _run_check(key.check, got, {**key.cases[case], "expected": expected})
    except Wrong as wrong:
        return wrong
    return None


def _run_check(check: Callable[..., Any], got: Any, offered: Mapping[str, Any]) -> None:
    wanted = list(inspect.signature(check).parameters)[1:]
    returned = check(got, **{name: copy.deepcopy(offered[name]) for name in wanted})
    if returned is not None:  # `return False` must not pass in silence
        raise TypeError(f"the check {check.__name__} returned a value; it must raise Wrong")


def _distance(refusals: Mapping[int, Wrong | Raised]) -> tuple[float, int, bool]:
    """Orders the conventions by how close the answer comes to each."""
    other_columns = any(getattr(each, "code", "").endswith("columns") for each in refusals.values())
    return -_credit(refusals), len(refusals), other_columns


def _credit(refusals: Mapping[int, Wrong | Raised]) -> float:
    return min(getattr(refusal, "credit", 0) for refusal in refusals.values())


def _partial_credit(key: AnswerKey, outcomes: Sequence[Any]) -> tuple[list[str], float]:
    """The right parts of a wrong answer, and the share of the points that they earn."""
    if not key.by_part:
        return [], 0.0
    parts = max((_right_parts(key, outcomes, right) for right in key.rights), key=len)
    total = len(key.rights[0][0])
    return parts, len(parts) / total if len(parts) < total else 0.0


def _right_parts(key: AnswerKey, outcomes: Sequence[Any], right: Sequence[Any]) -> list[str]:
    """The parts that are right in every case."""
    try:
        by_case = [_parts_that_agree(key, *pair) for pair in zip(outcomes, right)]  # noqa: B905
    except Wrong:
        return []
    return [name for name in by_case[0] if all(name in names for names in by_case)]


def _parts_that_agree(key: AnswerKey, got: Any, expected: Any) -> list[str]:
    if isinstance(expected, Mapping):
        found = looked_up(got, list(expected))
        return [
            str(name)
            for name, mine in found.items()
            if _agrees(key, mine, expected[name], f"[{name!r}]")
        ]
    return [name for name, mine, part in paired(got, expected) if _agrees(key, mine, part, name)]


def _agrees(key: AnswerKey, got: Any, expected: Any, where: str = "") -> bool:
    try:
        compare_with(key.compare_options, got, expected, where)
    except Wrong:
        return False
    return True


def _matching_mistakes(key: AnswerKey, outcomes: Sequence[Any]) -> set[str]:
    return {id for id, results in key.mistakes if _is_mistake(key, outcomes, results)}


def _is_mistake(key: AnswerKey, outcomes: Sequence[Any], results: Sequence[Any]) -> bool:
    """Whether the answer gives a known mistake's results in every case."""
    if len(outcomes) != len(results):
        return False
    # An exception's type alone says too little, unless other inputs bear the mistake out.
    only_errors = all(isinstance(result, Raised) for result in results)
    for case, (got, result) in enumerate(zip(outcomes, results)):  # noqa: B905
        if isinstance(result, Raised):
            same_type = isinstance(got, Raised) and got.kind == result.kind
            matches = same_type and (got.text == result.text or not only_errors)
        else:
            matches = _gives(key, case, got, result)
        if not matches:
            return False
    return True


def _gives(key: AnswerKey, case: int, got: Any, result: Any) -> bool:
    """Whether an outcome is a mistake's result, by the usual comparison or the author's check."""
    try:
        if _agrees(key, got, result):
            return True
        if not key.check or "expected" not in inspect.signature(key.check).parameters:
            return False
        return not _refusal(key, case, got, result)
    except Exception:  # checks are written for right results in the place of `expected`
        logging.getLogger("residuo").debug("A mistake could not be compared", exc_info=True)
        return False


def _says_little(outcomes: Sequence[Any]) -> bool:
    """Whether many mistakes would give these outcomes.

    That is so of one option, and of nothing but errors, None, NaN, infinities, zeros and ones.
    """
    if any(isinstance(outcome, (str, set, Model)) for outcome in outcomes):
        return len(outcomes) == 1 and isinstance(outcomes[0], str)
    values = [outcome for outcome in outcomes if outcome is not None]
    numbers = all_numbers(values)
    if not numbers.size:
        return all(isinstance(value, Raised) for value in values)
    finite = numbers[np.isfinite(numbers)]
    are_class_labels = finite.size == numbers.size > 9 and len(np.unique(finite)) > 1
    return not are_class_labels and bool(np.isin(np.abs(finite), (0, 1)).all())
