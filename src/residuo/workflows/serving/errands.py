"""What the clerk's process does for the site. Each makes the round that a command makes."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from ...course.confinement import launcher_for
from ...errors import UsageError
from ...messages.staff import told
from ...store.facts import Choice
from ..export import Export, export
from ..grade import enqueue, supply_guides
from ..intake.receiving import accept_undated, receive
from ..intake.rosters import explain_groups, import_roster
from ..keeping import current, settle
from ..term import Term


@dataclass(frozen=True)
class Delivery:
    source: Path | None = None
    worksheet: Path | None = None
    title: str = ""
    on_time: bool = False
    regroup: bool = False


def catch_up(name: str, term: Term) -> None:
    """Takes in what was put in the course by hand, and writes the mirror and the feedback."""
    ledger = current(term, name)
    supply_guides(term, ledger)
    settle(term, ledger)


def take_in(name: str, given: Delivery, term: Term) -> None:
    """It leaves the runs queued."""
    from ...judge.paper import open_paper

    paper, ledger = open_paper(term.course, name), current(term, name)
    titles = [given.title] if given.title else [name, paper.blank.title]
    receive(term, ledger, given.source, given.worksheet, titles, given.regroup)
    if given.worksheet:
        term.store.remember(worksheet_memo(name), term.store.keep(given.worksheet.read_bytes()))
    if given.on_time:
        accept_undated(term, ledger)
    explain_groups(term, ledger)
    term.tell(told("errand.queued", n=len(enqueue(term, ledger, paper))))


def worksheet_memo(name: str) -> str:
    return f"worksheet {name}"


def withdraw(name: str, owner: str, term: Term) -> None:
    """The store keeps its files, and results/replaced/ its folder."""
    ledger = current(term, name)
    if folder := term.folders.get(name, {}).pop(owner, None):
        number = ledger.of(Choice, owner)[-1].id
        aside = term.course.root / "results" / "replaced" / name / f"{owner}-withdrawn-{number}"
        aside.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, aside)
        ledger.add(Choice(owner=owner, attempt=None))
        term.tell(told("errand.withdrawn", owner=owner, folder=aside))
    settle(term, ledger)


def release(name: str, jobs: int, term: Term) -> Path:
    from ..release import gate

    with launcher_for(term.course, own_code=True) as launcher:
        lines, written = gate.release(term, name, launcher, jobs)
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
    term.tell(told("errand.roster", n=len(term.roster.enrolled)))
    for name in term.course.every_assignment:
        catch_up(name, term)
