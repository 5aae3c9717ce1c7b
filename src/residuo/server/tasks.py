"""What the task runner's process does for the site. Each makes the round that a command makes."""

import shutil
from dataclasses import dataclass
from pathlib import Path, PurePath

from ..course.confinement import launcher_for
from ..errors import UsageError
from ..grading.whole_class import enqueue, supply_guides
from ..integrations.submitted import Snapshot
from ..messages.staff import translate
from ..reports.export import Export, export
from ..store.facts import Choice, Withdrawal
from ..submissions.folders import corrected, place
from ..submissions.receiving import accept_undated, receive
from ..submissions.rosters import explain_groups, import_roster
from ..sync.opening import current, write_copies
from ..term import Term
from ..text.names import is_notebook


@dataclass(frozen=True)
class Delivery:
    source: Path | None = None
    worksheet: Path | None = None
    title: str = ""
    on_time: bool = False
    regroup: bool = False


def catch_up(name: str, term: Term) -> None:
    """Takes in what was put in the course by hand, and writes the mirror and the feedback."""
    records = current(term, name)
    supply_guides(term, records)
    write_copies(term, records)


def take_in(name: str, given: Delivery, term: Term) -> None:
    """It leaves the runs queued."""
    from ..judge.autograder import open_autograder

    autograder, records = open_autograder(term.course, name), current(term, name)
    titles = [given.title] if given.title else [name, autograder.blank.title]
    receive(term, records, given.source, given.worksheet, titles, given.regroup)
    if given.worksheet:
        term.store.remember(worksheet_memo(name), term.store.keep(given.worksheet.read_bytes()))
    if given.on_time:
        accept_undated(term, records)
    explain_groups(term, records)
    queued = len(enqueue(term, records, autograder))
    term.tell(translate("errand.queued" if queued else "errand.unchanged", n=queued))


def worksheet_memo(name: str) -> str:
    return f"worksheet {name}"


def withdraw(name: str, owner: str, term: Term) -> None:
    """The store keeps its files."""
    records = current(term, name)
    if (attempt := records.counting(owner)) and (folder := term.folders[name].pop(owner, None)):
        records.add(Withdrawal(attempt=attempt.id))
        choice = records.add(Choice(owner=owner, attempt=None))
        aside = term.course.root / "results" / "replaced" / name / f"{owner}-{choice.id}"
        aside.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, aside)
        term.tell(translate("errand.withdrawn", who=term.roster.name_of(owner)))
    write_copies(term, records)


def make_count(name: str, id: int, only: str | Path | None, term: Term) -> None:
    """With `only`, a copy counts, at the same time: with just that notebook, or that file."""
    records = current(term, name)
    attempt = records.attempts[id]
    if only:
        kept = {
            n: digest
            for n, digest in attempt.files.items()
            if n == only or not is_notebook(PurePath(n))
        }
        if isinstance(only, Path):
            rest = attempt.files if name not in term.course.assignments else kept
            kept = rest | {only.name: term.store.keep(only.read_bytes())}
        attempt = corrected(records, attempt, Snapshot(kept))
    if (before := records.counting(attempt.owner)) and before.origin != attempt.origin:
        records.add(Withdrawal(attempt=before.id))
    if term.policy(records).best:  # so that no earlier one competes with it
        records.add(Choice(owner=attempt.owner, attempt=None))
    records.add(Choice(owner=attempt.owner, attempt=attempt.id, placed=False))
    term.store.commit()
    place(term, records)
    take_in(name, Delivery(), term)


def release(name: str, jobs: int, term: Term) -> Path:
    from ..release import gate

    with launcher_for(term.course, own_code=True) as launcher:
        [(lines, written)] = gate.release(term, [name], launcher, jobs)
    if not written:
        raise UsageError("\n".join(lines))
    for line in lines[1:]:
        term.tell(line)
    return term.course.stage("release") / f"{name}.zip"


def write_file(name: str | None, options: Export, term: Term) -> Path:
    export(term, name, options)
    return options.out


def load_roster(file: Path, term: Term) -> None:
    import_roster(term, file)
    term.tell(translate("errand.roster", n=len(term.roster.enrolled)))
    for name in term.course.every_assignment:
        catch_up(name, term)
