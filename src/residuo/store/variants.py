"""Whether a submission was done on its student's own data and, if not, on whose.

A notebook is graded on whichever number it uses. Whose that is gets decided whenever a grade is
computed, so a correction of the roster settles it.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ..course.variant_numbers import Variant
from ..messages.phrases import Message, as_code, say
from .facts import Attempt, Grader, Membership, Run, VariantDecision
from .groups import Work
from .number_owners import ids_of, numbers_of
from .policy import Policy
from .records import AssignmentRecords

LONGEST_ID = 60  # characters that are shown
_variants: WeakKeyDictionary[Run, Variant | None] = WeakKeyDictionary()


@dataclass(frozen=True)
class OtherData:
    """An attempt that was not done on its student's own data."""

    attempt: Attempt
    whose: Message  # it may name a classmate, so only staff see it
    accepted: bool | None  # None until a teacher decides


def other_data(
    records: AssignmentRecords, policy: Policy, work: Work, attempt: Attempt
) -> OtherData | None:
    """None if this attempt of theirs is on their own data, or everyone has the same."""
    if not records.grader or not records.grader.blank.variant:
        return None
    variant = _variant_of(records, attempt)
    if not variant or _is_own(records, policy, work, variant):
        return None
    if _is_of_common_handout(records, attempt, variant):
        return None
    accepted = _decision(records, work, attempt, variant)
    return OtherData(attempt, _whose(records, policy, variant), accepted)


def is_unaccepted(records: AssignmentRecords, policy: Policy, work: Work, attempt: Attempt) -> bool:
    """Whether this attempt of theirs is on other data, which no teacher has accepted."""
    found = other_data(records, policy, work, attempt)
    return bool(found and not found.accepted)


def data_to_decide(records: AssignmentRecords, policy: Policy, work: Work) -> OtherData | None:
    """Of the attempt that counts or else, where the best does, of their last on other data."""
    if not work.attempt:
        return None
    rivals = records.succession(work.attempt.owner)[::-1] if policy.best else []
    found = (other_data(records, policy, work, each) for each in (work.attempt, *rivals))
    return next(filter(None, found), None)


def _variant_of(records: AssignmentRecords, attempt: Attempt) -> Variant | None:
    """None if nothing was judged on any data, as in a file that cannot be read."""
    if not (run := records.done(attempt)):
        return None
    if run not in _variants:
        result = records.result_of(run)
        has_number = result.variant and result.variant.number is not None
        was_judged = any(verdict.score is not None for verdict in result.exercises)
        _variants[run] = result.variant if has_number or was_judged else None
    return _variants[run]


def _releases(records: AssignmentRecords) -> list[Variant]:
    """The salt and the teacher's number of each version that gave students their own data."""
    variants = (grader.blank.variant for grader in records.every(Grader))
    return [variant for variant in dict.fromkeys(variants) if variant]


def _is_own(records: AssignmentRecords, policy: Policy, work: Work, variant: Variant) -> bool:
    ids = [id for member in work.members for id in ids_of(member)]
    if work.group or policy.groups:
        earlier = (fact.group for fact in records.of(Membership, *work.person.ids))
        ids += filter(None, (work.group, work.person.group, *earlier))
    own = {number for each in _releases(records) for number in numbers_of(ids, each.salt)}
    return variant.number in own


def _is_of_common_handout(records: AssignmentRecords, attempt: Attempt, variant: Variant) -> bool:
    """Whether it came while the assignment still gave everyone the teacher's data."""
    earlier = [grader for grader in records.every(Grader) if grader.recorded <= attempt.recorded]
    was_common = bool(earlier) and not earlier[-1].blank.variant
    return was_common and (variant.number is None or _is_teachers(records, variant))


def _is_teachers(records: AssignmentRecords, variant: Variant) -> bool:
    return any(variant.number == each.teachers_number for each in _releases(records))


def _whose(records: AssignmentRecords, policy: Policy, variant: Variant) -> Message:
    if variant.number is None:
        return say("other_data.untold")
    if variant.typed_id == "":
        return say("other_data.no_id")
    if _is_teachers(records, variant):
        return say("other_data.teachers")
    for release in _releases(records):
        if name := policy.number_owners.name_of(release.salt, variant.number):
            return say("other_data.classmates", name=as_code(name))
    if variant.typed_id:
        return say("other_data.unknown_id", id=as_code(variant.typed_id[:LONGEST_ID]))
    return say("other_data.unknown_number", number=str(variant.number)[:LONGEST_ID])


def _decision(
    records: AssignmentRecords, work: Work, attempt: Attempt, variant: Variant
) -> bool | None:
    """The last on this attempt, or on another of theirs that has the same number."""
    attempts = (each.id for each in records.of(Attempt, *work.owners))
    for decision in reversed(records.of(VariantDecision, *attempts)):
        decided = _variant_of(records, records.attempts[decision.attempt])
        is_same_number = variant.number is not None and decided and decided.number == variant.number
        if decision.attempt == attempt.id or is_same_number:
            return decision.accepted
    return None
