"""All that a teacher can bring to one assignment: a download, a worksheet, and their own word."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import UsageError
from ..integrations.class_lists import ClassList, Column
from ..messages.staff import translate
from ..store.best import counted
from ..store.facts import Flag, Source, Timing
from ..store.lateness import days_late
from ..store.records import AssignmentRecords
from ..store.schedule import due_for
from ..term import Term
from .downloads import take_in
from .rosters import take_groups
from .worksheets import identify_rows, take_dates


@dataclass(frozen=True)
class Upload:
    """What a teacher brings when she asks for grading. All of it is optional."""

    source: Path | None = None  # an LMS's download, or a folder or zip of notebooks
    worksheet: Path | None = None
    title: str = ""  # by which Canvas or Teams knows the assignment
    on_time: bool = False  # accept work that has no known time
    regroup: bool = False


def receive(term: Term, records: AssignmentRecords, upload: Upload, own_title: str) -> None:
    """Takes in an upload, from a command or from the site. `own_title` is the assignment's."""
    source, regroup = upload.source, upload.regroup
    titles = [upload.title] if upload.title else [records.name, own_title]
    sheet = ClassList.read(upload.worksheet) if upload.worksheet else None
    if sheet and not (sheet.is_moodle and sheet.columns[Column.SUBMITTED]):
        raise UsageError(translate("worksheet.no_times", file=sheet.table.path.name))
    take_groups(term, records, again=regroup)
    # First, because it tells the download's namesakes apart, and its groups from its students.
    students = identify_rows(term, records, sheet, regroup) if sheet else {}
    if source:
        intake = take_in(term, records, source, titles)
        layout = translate("intake.plain") if intake.layout == "plain" else intake.layout
        term.tell(translate("intake.taken", n=len(intake.taken), layout=layout))
        for skipped in intake.skipped:
            term.tell(f"{skipped.file}: {skipped.reason}", skipped.attention)
    if not records.current:
        folder = term.course.stage("submitted").name
        raise UsageError(translate("intake.nobody", name=records.name, folder=folder))
    if sheet:
        take_dates(term, records, sheet, students)
    if upload.on_time:
        accept_undated(term, records)
    if upload.worksheet:  # so that the site can fill it in later
        kept = term.store.keep(upload.worksheet.read_bytes())
        term.store.remember(worksheet_memo(records.name), kept)
    term.store.commit()


def worksheet_memo(name: str) -> str:
    return f"worksheet {name}"


def accept_undated(term: Term, records: AssignmentRecords) -> list[str]:
    """Counts as on time the work that waits for lack of a time. Returns whose it is."""
    allotment, names = term.allotment(records), []
    for work in allotment.works():
        due = due_for(records, allotment.policy, work.members)
        attempt = counted(records, allotment.policy, work).attempt
        if attempt and days_late(records, attempt, allotment.policy, due) is None:
            records.note_timing(
                Timing(attempt=attempt.id, source=Source.TEACHER, flag=Flag.ON_TIME)
            )
            names.append(work.group or term.roster.name_of(work.student))
    return names
