"""What the task runner's process does when a teacher changes who is who."""

import hashlib
from collections.abc import Callable, Mapping, Sequence

from ..errors import UsageError
from ..messages.staff import translate
from ..store.people import Person
from ..store.people_history import difference
from ..store.roster import Roster
from ..store.roster_plan import plan_roster
from ..submissions.people import undo_last_change
from ..submissions.rosters import apply_roster, change_people
from ..submissions.strays import plan_giving
from ..sync.opening import current
from ..term import Term
from .tasks import catch_up

Plan = Callable[[Term], Roster]  # it must pickle


def version_of(term: Term, planned: Roster) -> str:
    """Stands for what a preview showed, so that nothing else is carried out."""
    shown = [
        [(p.ids, p.name, p.shown_id, p.email, p.group, p.section, p.listed) for p in people]
        for people in difference(term.roster, planned)
    ]
    return hashlib.sha256(repr(shown).encode()).hexdigest()


def load_roster(
    rows: Mapping[int, Person], answers: Mapping[int, str], version: str, term: Term
) -> None:
    plan = plan_roster(term.roster, rows, answers)
    if plan.questions or version_of(term, plan.roster) != version:
        raise UsageError(translate("people.stale"))
    apply_roster(term, plan.roster)
    _finish(term, [translate("errand.roster", n=len(term.roster.enrolled))])


def change(plan: Plan, version: str, term: Term) -> None:
    planned = plan(term)
    if version_of(term, planned) != version:
        raise UsageError(translate("people.stale"))
    _finish(term, change_people(term, planned))


def give(name: str, owner: str, student: str, term: Term) -> None:
    _finish(term, change_people(term, plan_giving(term, current(term, name), owner, student)))


def undo(change_id: int, term: Term) -> None:
    _finish(term, undo_last_change(term, change_id))


def _finish(term: Term, lines: Sequence[str]) -> None:
    for line in lines:
        term.tell(line)
    for name in term.course.every_assignment:
        catch_up(name, term)
