"""Telling the teacher why a grade is empty, and what to do about it."""

from ..judge.results import State
from ..messages import wording
from ..store.standings import Hold, Standing

ADVICE = {
    Hold.UNGRADED: "the work has not been graded as it stands; run `residuo grade {name}`",
    Hold.SEVERAL: "there are several hand-ins ({owners}); delete all but one from submitted/",
    Hold.GROUP: (
        "another member of their group handed in, perhaps for all; "
        'set c.Residuo.assignments = {{"{name}": {{"groups": True}}}}, or False'
    ),
    Hold.DRAFT: (
        "Moodle has it as a draft, not submitted; `residuo accept` would count it, "
        "and `residuo total` can give it a zero"
    ),
    Hold.NEWER: "Moodle has newer work than was taken in; download it and grade again",
    Hold.TIME: (
        "the work may be late and its time is not known; give Moodle's worksheet with --times, "
        "a time with `residuo accept --at`, or accept such work with --on-time"
    ),
    Hold.TOTAL: "the work or its points changed after it was given a total; see `residuo total`",
}


def advice(standing: Standing) -> str:
    """For one that is on hold."""
    assert standing.hold and standing.work
    owners = ", ".join(attempt.owner for attempt in standing.work.attempts)
    return ADVICE[standing.hold].format(name=standing.result.assignment, owners=owners)


def why_empty(standing: Standing) -> str:
    """Empty if it has a grade."""
    if standing.grade is not None:
        return ""
    if standing.excused:
        return f"excused ({standing.reason})"
    if standing.state is State.NOT_SUBMITTED:
        return "no submission is known to be theirs"
    causes = [advice(standing)] if standing.hold else []
    if standing.state is State.UNREADABLE and standing.so_far is None:
        causes.insert(0, f"the submission is unreadable. {wording('en')(standing.notes[0])[:-1]}")
    elif unmarked := [id for id in standing.waiting if id != standing.hold]:
        causes.append(f"a person has yet to grade {', '.join(unmarked)}")
    return "; and ".join(causes)
