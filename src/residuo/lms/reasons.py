"""Telling the teacher why a grade is empty, and what to do about it."""

from ..judge.results import State
from ..messages.staff import told, worded
from ..store.standings import Standing


def advice(standing: Standing) -> str:
    """For one that is on hold."""
    assert standing.hold and standing.work
    owners = ", ".join(attempt.owner for attempt in standing.work.attempts)
    return told(f"advice.{standing.hold}", name=standing.result.assignment, owners=owners)


def why_empty(standing: Standing) -> str:
    """Empty if it has a grade."""
    if standing.grade is not None:
        return ""
    if standing.excused:
        return told("empty.excused", reason=standing.reason)
    if standing.state is State.NOT_SUBMITTED:
        return told("empty.no_work")
    causes = [advice(standing)] if standing.hold else []
    if standing.state is State.UNREADABLE and standing.so_far is None:
        causes.insert(0, told("empty.unreadable", note=worded(standing.notes[0])[:-1]))
    elif unmarked := [id for id in standing.waiting if id != standing.hold]:
        causes.append(told("empty.unmarked", exercises=", ".join(unmarked)))
    return told("empty.and").join(causes)
