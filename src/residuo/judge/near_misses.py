"""An answer that passes only within the tolerance needs review if its method is another one."""

from collections.abc import Collection

from ..authoring.exercises import Kind
from ..compare.near_misses import SAME_METHOD, unrounded_gap
from ..compare.tolerance import RTOL
from ..messages.phrases import say
from ..sandbox.session import Session
from .diagnosis.locating import call_differences, differences_message
from .questions import Judged, Question, for_review
from .results import Verdict

# The hints that speak of another statistical method, and not of another way to write the same one.
# The normal distribution for Student's is not among them: where it comes so near, it is sound.
OTHER_METHODS = (
    "degrees",
    "divides-by-n",
    "divides-by-n-minus-one",
    "equal-variances",
    "unequal-variances",
    "predictors",
    "split-all",
    "split-train",
    "split-test",
    "option",
)


def unless_near_miss(
    session: Session, question: Question, judged: Judged, own_lines: Collection[str]
) -> Verdict:
    """The verdict on an answer that has passed, once its calls have been looked at.

    A value that was rounded on the way leaves a small gap too, and is right. So the gap counts only
    beside a difference in the calls, such as another split of the data.
    """
    key, verdict = question.key, judged.verdict
    is_variable = question.exercise.kind is Kind.VARIABLE
    if not is_variable or not judged.inexact or key.compare_options.rtol > RTOL:
        return verdict
    gap = min(unrounded_gap(judged.outcomes, right) for right in key.rights)
    if not SAME_METHOD < gap <= RTOL:
        return verdict
    differences = call_differences(session, question, judged, own_lines)
    found = [each for each in differences if any(_names_a_method(hint.code) for hint in each.hint)]
    if not found:
        return verdict
    return for_review(verdict, say("near-miss") + differences_message(found))


def _names_a_method(code: str) -> bool:
    return code.removeprefix("calls.") in OTHER_METHODS
