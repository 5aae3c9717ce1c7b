"""The round that each command makes: open the store, take in what changed, and show the result."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..course.folder import Course
from ..store.database import database_file, open_store
from ..store.ledger import Ledger
from ..store.lock import locked
from ..store.policy import Policy
from ..store.standings import Standing
from .feedback import write_feedback
from .format_1 import is_format_1, migrate
from .intake.folders import take_folders
from .intake.rosters import take_groups
from .mirroring import read_mirror, write_mirror
from .term import Remark, Term


@contextmanager
def open_term(course: Course, remarks: list[Remark] | None = None) -> Iterator[Term]:
    """Holds the course's lock. `remarks` gets what the teacher should hear, even after an error."""
    remarks = [] if remarks is None else remarks
    Policy.read(course, "")  # a bad setting stops us before anything is written
    with locked(course):
        migrated = migrate(course, remarks) if is_format_1(course) else []
        with open_store(database_file(course)) as store:
            term = Term(course, store, remarks)
            term.read_people()
            store.commit()  # or the site could record nothing while the command works
            for name in migrated:
                current(term, name)
            yield term


def current(term: Term, name: str) -> Ledger:
    """The assignment's facts, with what people have since put in submitted/ and in the mirror."""
    if name not in term.ledgers:
        ledger = term.ledgers[name] = Ledger(term.store, name)
        take_folders(term, ledger)
        take_groups(term, ledger)
        read_mirror(term, ledger)
        term.store.commit()
    return term.ledgers[name]


def settle(term: Term, ledger: Ledger, repair: bool = False) -> list[Standing]:
    """The standings, once the mirror and the feedback pages show them too."""
    ledger.refresh()  # the site may have been in use meanwhile, or nbgrader's tools
    read_mirror(term, ledger)
    term.store.commit()
    standings = term.standings(ledger)
    write_mirror(term, ledger, standings, repair)
    write_feedback(term, ledger, standings)
    return standings
