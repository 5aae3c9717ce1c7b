"""Which of the extensions that a person was given still stand."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from .facts import DueDate, Source
from .people import Person
from .records import AssignmentRecords


def standing_dates(facts: Iterable[DueDate]) -> list[DueDate]:
    """The last date from each source, out of one person's facts."""
    last: dict[Source, DueDate] = {}
    for fact in facts:
        if fact.source in (Source.TEACHER, Source.NBGRADER):
            last.clear()  # what a teacher grants here replaces all that came before
        last[fact.source] = fact
    return [fact for fact in last.values() if fact.until]


def times_extended(records: AssignmentRecords, members: Sequence[Person]) -> list[datetime]:
    """When a teacher gave each of their extensions, but for those that were taken back."""
    times = []
    for person in members:
        own: list[datetime] = []
        for fact in records.of(DueDate, *person.ids):
            if fact.source is Source.TEACHER:
                own = [*own, fact.recorded] if fact.until else []
        times += own
    return sorted(times)
