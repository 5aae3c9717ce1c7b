"""What the task runner's process does for the site. Each makes the round that a command makes."""

from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from ..course.confinement import launcher_for
from ..errors import UsageError
from ..grading.declaring import autograder_in_force, complete_grader, declare, has_changed
from ..grading.preview import Move, preview_moves
from ..grading.queue import has_current_result, queue_class
from ..integrations.submitted import FolderContents
from ..messages.staff import translate
from ..reports.export import Export, export
from ..sandbox.launcher import Launcher
from ..store.facts import Attempt
from ..submissions import withdrawals
from ..submissions.folders import corrected
from ..submissions.on_site import is_released
from ..submissions.receiving import Upload, receive
from ..submissions.rosters import explain_groups
from ..submissions.strays import explain_strays
from ..sync.opening import current, write_copies
from ..term import Term
from ..text.names import is_notebook

if TYPE_CHECKING:
    from ..judge.autograder import Autograder


@dataclass(frozen=True)
class Preview:
    """What a regrade would do."""

    grader: str  # the digest of the version that was tried
    moves: list[Move]


def catch_up(name: str, term: Term) -> None:
    """Takes in what was put in the course by hand, and writes the mirror and the feedback."""
    records = current(term, name)
    complete_grader(term, records)
    write_copies(term, records)


def take_in(name: str, upload: Upload, term: Term) -> None:
    """It queues the work under the version of the assignment that is in force."""
    records = current(term, name)
    autograder = autograder_in_force(term, records)
    receive(term, records, upload, autograder.blank.title)
    explain_groups(term, records)
    explain_strays(term, records)
    _tell_queued(term, len(queue_class(term, records, autograder.timeout)))


def queue_ungraded(name: str, term: Term) -> None:
    """Only submissions that have never had a result, since nobody has asked for a regrade."""
    records = current(term, name)
    autograder = autograder_in_force(term, records)
    term.store.reserve()
    records.refresh()
    for attempt in list(records.unqueued()):
        records.enqueue(attempt, autograder.timeout)


def preview_regrade(name: str, jobs: int, term: Term) -> Preview:
    from ..grading.pool import local_pool

    records = current(term, name)
    with launcher_for(term.course) as launcher:
        autograder = _verified(term, name, launcher, jobs)
        pool = local_pool(autograder, launcher, jobs, pictures=False)
        return Preview(autograder.digest, preview_moves(term, records, autograder, pool))


def regrade(name: str, previewed: str, jobs: int, term: Term) -> None:
    """Puts the assignment on disk in force, if it is still the version that was previewed.

    One that students can download is released again, so that they get what will be graded.
    """
    from ..judge.autograder import OwnAutograder
    from ..release.bundle import write_release

    records = current(term, name)
    with launcher_for(term.course, own_code=True) as launcher:
        autograder = _verified(term, name, launcher, jobs)
    if autograder.digest != previewed:
        raise UsageError(translate("regrade.changed_again"))
    declare(term, records, autograder)
    _tell_queued(term, len(queue_class(term, records, autograder.timeout)))
    if isinstance(autograder, OwnAutograder) and is_released(term, name):
        write_release(term, autograder)
        term.tell(translate("regrade.released"))


def _verified(term: Term, name: str, launcher: Launcher, jobs: int) -> "Autograder":
    from ..judge.autograder import SuiteAutograder, load_autograder
    from ..release.gate import faults_of

    autograder = load_autograder(term.course, name)
    if isinstance(autograder, SuiteAutograder):
        faults = faults_of(launcher, jobs, autograder)
        if faults:
            raise UsageError("\n".join([translate("regrade.refused", name=name), *faults]))
    return autograder


def _tell_queued(term: Term, count: int) -> None:
    term.tell(translate("errand.queued" if count else "errand.unchanged", n=count))


def withdraw(name: str, owner: str, undo: bool, term: Term) -> None:
    records = current(term, name)
    if undo:
        withdrawals.restore(term, records, [owner])
    else:
        withdrawals.withdraw(term, records, [owner])
    write_copies(term, records)


def make_count(name: str, id: int, only: str | Path | None, term: Term) -> None:
    """With `only`, a copy counts, at the same time: with just that notebook, or that file."""
    records = current(term, name)
    timeout = autograder_in_force(term, records).timeout
    attempt = records.attempts[id]
    if only:
        attempt = corrected(records, attempt, FolderContents(_mended_files(term, attempt, only)))
    withdrawals.make_count(term, records, attempt)
    if not records.queued(attempt) and not has_current_result(
        term.course, records, attempt, timeout
    ):
        records.enqueue(attempt, timeout)
    term.store.commit()
    write_copies(term, records)


def _mended_files(term: Term, attempt: Attempt, only: str | Path) -> dict[str, str]:
    files = attempt.files
    others = {name: digest for name, digest in files.items() if not is_notebook(PurePath(name))}
    if isinstance(only, str):
        return others | {only: files[only]}
    # An assignment that is written for nbgrader may have several notebooks.
    kept = others if attempt.assignment in term.course.assignments else files
    return kept | {only.name: term.store.keep(only.read_bytes())}


def release(name: str, jobs: int, term: Term) -> Path:
    from ..release import gate

    records = current(term, name)
    if has_changed(term.course, records) and any(map(records.done, records.current.values())):
        raise UsageError(translate("regrade.before_release"))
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
