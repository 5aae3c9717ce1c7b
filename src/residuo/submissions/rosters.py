"""Taking in a class list, and the groups that it gives each assignment."""

from collections import Counter
from pathlib import Path

from ..atomic import write_atomically
from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import Membership, Source
from ..store.groups import group_key, memberships
from ..store.records import AssignmentRecords
from ..term import ROSTER, Term
from ..text.tables import Table, defuse


def import_roster(term: Term, file: Path) -> None:
    """Makes FILE the class list. Students whose work is already in keep their ids."""
    term.read_people(file)
    if not (enrolled := term.roster.enrolled):
        raise UsageError(translate("roster.empty", file=file.name))
    width = 3 + any(person.group for person in enrolled)
    rows = [["student", "name", "email", "group"]]
    rows += [[p.id, p.name, "".join(p.values("email")[-1:]), p.group] for p in enrolled]
    target = term.course.root / ROSTER
    if target.exists():  # it may be the instructor's own file, with more columns
        kept = term.course.root / "results" / "lms" / "previous-roster.csv"
        write_atomically(kept, target.read_bytes())
    term.store.commit()
    cells = [[defuse(cell) for cell in row[:width]] for row in rows]
    write_atomically(target, Table(target, cells).content())


def take_groups(term: Term, records: AssignmentRecords, again: bool = False) -> None:
    """An assignment keeps the groups that it was handed in under, however they change later."""
    if again or (
        any(p.group for p in term.roster.people)
        and not records.every(Membership)
        and records.current
    ):
        set_groups(term, records, {p.id: p.group for p in term.roster.people}, Source.ROSTER)


def set_groups(
    term: Term, records: AssignmentRecords, groups: dict[str, str], source: Source
) -> None:
    for id, group in groups.items():
        said = [
            f.group
            for f in records.of(Membership, *term.roster.person(id).ids)
            if f.source is source
        ]
        if group != "".join(said[-1:]):
            records.add(Membership(person=id, source=source, group=group))


def follow_worksheet(
    term: Term, records: AssignmentRecords, said: dict[str, str], regroup: bool
) -> None:
    """Moodle gives the groups of today, which need not be those that handed the work in."""
    before, source = memberships(records, term.roster)
    if source is not Source.WORKSHEET:
        before = {}
    old, new = ({group_key(group) for group in each.values()} for each in (before, said))
    renamed: dict[str, str] = {}
    for (now, was), _ in Counter((said[id], before.get(id)) for id in said).most_common():
        gone = was and group_key(was) not in new and was not in renamed.values()
        if was and gone and now and group_key(now) not in old:
            renamed.setdefault(now, was)
    groups = {id: renamed.get(group, group) for id, group in said.items()}
    busy = {group_key(work.group) for work in term.allotment(records).works() if work.attempts}
    moved = [
        id
        for id, group in groups.items()
        if not regroup
        and id in before
        and len(both := {group_key(group), group_key(before[id])}) > 1
        and both & busy
    ]
    if moved:
        students = ", ".join(moved[:10])
        term.tell(translate("groups.worksheet_differs", name=records.name, students=students), True)
    set_groups(term, records, groups | {id: before[id] for id in moved}, Source.WORKSHEET)


def explain_groups(term: Term, records: AssignmentRecords) -> None:
    """Says what was inferred, and where the roster has since come to differ."""
    allotment, name = term.allotment(records), records.name
    groups, source = memberships(records, term.roster)
    if source is Source.WORKSHEET or not groups or allotment.policy.groups is False:
        return
    if allotment.policy.groups is None and allotment.in_groups is not None:
        term.tell(
            translate("groups.together" if allotment.in_groups else "groups.individual", name=name)
        )
    moved = [
        p.id for p in term.roster.enrolled if group_key(p.group) != group_key(groups.get(p.id, ""))
    ]
    if moved and allotment.in_groups is not False:
        term.tell(translate("groups.roster_differs", name=name, students=", ".join(moved[:10])))
