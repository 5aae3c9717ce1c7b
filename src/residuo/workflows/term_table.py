"""Every student's standing in every assignment that has begun, with their grade for the term."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from ..store.groups import Work
from ..store.ledger import Ledger
from ..store.standings import Standing, standing
from ..store.term_grades import TermGrade, term_grade, weights
from ..text.names import plain
from .term import Term


class Row(NamedTuple):
    who: Standing  # the first of theirs, which names them
    own: Mapping[str, Standing]
    grade: TermGrade


def has_begun(ledger: Ledger, standings: Sequence[Standing]) -> bool:
    return bool(ledger.current) or any(each.total is not None for each in standings)


def term_table(term: Term, begun: Mapping[Ledger, Sequence[Standing]]) -> list[Row]:
    """In alphabetical order."""
    settings, rows, now = term.course.settings, [], datetime.now(UTC)
    found = {x: {s.work.person.id: s for s in begun[x] if s.work} for x in begun}
    policies = {ledger: term.policy(ledger) for ledger in begun}
    weight = weights(settings, {ledger.name: begun[ledger][0].maximum for ledger in begun})
    for id, who in {id: s for x in reversed(found) for id, s in found[x].items()}.items():
        person = term.roster.person(id)
        absent = Work(who.student, person, (person,), ())
        own = {x.name: found[x].get(id) or standing(x, policies[x], absent) for x in begun}
        rows.append(Row(who, own, term_grade(own, weight, settings, now)))
    return sorted(rows, key=lambda row: (plain(row.who.name), row.who.student))
