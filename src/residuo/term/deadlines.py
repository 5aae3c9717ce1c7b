"""Due dates, extensions, and how late a submission is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from ..course.folder import CONFIG, Course
from ..errors import UsageError
from .class_lists import ClassList, Column
from .dates import course_zone, parse_moment, write_timestamp
from .roster import Roster, folder_of
from .store import lms_folder, load_items, save_items
from .worksheet_rows import identify_rows


@dataclass(frozen=True)
class Extension:
    assignment: str
    student: str
    until: datetime


@dataclass(frozen=True)
class Deadlines:
    dates: Mapping[str, datetime]
    extensions: Mapping[tuple[str, str], datetime]  # by assignment and student
    share_per_day: float

    @classmethod
    def load(cls, course: Course) -> Self:
        zone = course_zone(course)
        dates = {}
        for assignment, text in course.settings.due.items():
            try:
                course.require(assignment)  # a misspelt name would mean that nobody is ever late
                dates[assignment] = parse_moment(text, zone)
            except (ValueError, UsageError) as error:
                cause = str(error) if isinstance(error, UsageError) else f"{error}."
                raise UsageError(f"{CONFIG}: c.Residuo.due[{assignment!r}]: {cause}") from error
        granted = load_items(_extensions_file(course), Extension)
        roster = Roster.load(course) if granted else Roster()
        extensions = {
            (extension.assignment, id): extension.until
            for extension in granted
            for id in roster.person(extension.student).ids
        }
        forfeits = course.config.LateSubmissionPlugin.get("penalty_method") == "zero"
        return cls(dates, extensions, 1.0 if forfeits else course.settings.late_penalty_per_day)

    def due(self, assignment: str, student: str | None = None) -> datetime | None:
        due = self.dates.get(assignment)
        # An extension must not hurt when the whole class is later given even more time.
        return due and max(due, self.extensions.get((assignment, student or ""), due))

    def lateness(
        self, assignment: str, student: str, submitted_at: datetime | None
    ) -> tuple[int, float]:
        """The started days of delay, and the share of the score that they cost."""
        due = self.due(assignment, student)
        if due is None or submitted_at is None:
            return 0, 0.0
        delay = submitted_at.astimezone(UTC).replace(microsecond=0) - due.astimezone(UTC)
        days = max(0, math.ceil(delay / timedelta(days=1)))
        return days, min(1.0, round(days * self.share_per_day, 6))


def grant_extension(course: Course, assignment: str, student: str, until: str) -> datetime:
    """Give one student a later due date, in place of any earlier extension."""
    course.require(assignment)
    try:
        moment = parse_moment(until, course_zone(course))
    except ValueError as error:
        raise UsageError(f"Cannot extend: {error}.") from error
    roster = Roster.load(course)
    person = roster.find(student)
    due = Deadlines.load(course).due(assignment)
    if due is None:
        raise UsageError(f"{assignment} has no due date to extend. Set c.Residuo.due in {CONFIG}.")
    if moment < due:
        raise UsageError(f"{until!r} is before the due date, {due:%Y-%m-%d %H:%M %Z}.")
    file = _extensions_file(course)
    roster.save(course)
    save_items(file, [*load_items(file, Extension), Extension(assignment, person.id, moment)])
    return moment


def record_times(course: Course, assignment: str, worksheet: Path) -> list[str]:
    """Date the submissions from a Moodle worksheet. Returns a line for each that it cannot date."""
    sheet = ClassList.read(worksheet)
    if not (sheet.is_moodle and sheet.columns[Column.SUBMITTED]):
        raise UsageError(
            f"{worksheet.name} lacks the columns Identifier and Last modified (submission). "
            "Download the assignment's grading worksheet from Moodle."
        )
    zone = course_zone(course)
    if zone is None:
        raise UsageError(f"Moodle's times name no zone. Set c.Residuo.timezone in {CONFIG}.")
    roster, rows = identify_rows(course, assignment, sheet)
    undated = set(course.stage("submitted").glob(f"[!.]*/{assignment}/"))
    times, lines = {}, []
    for row, person in rows.items():
        text, folder = sheet.cell(row, Column.SUBMITTED), folder_of(course, person, assignment)
        if text in ("", "-"):
            continue
        if not folder.is_dir():
            lines.append(f"{roster.name_of(person.id)}: Moodle has a time, but no work came in.")
            continue
        undated.discard(folder)
        try:
            if ":" not in text:
                raise ValueError(f"{text!r} has no time of day")
            times[folder] = parse_moment(text, zone)
        except ValueError as error:
            lines.append(f"{roster.name_of(person.id)}: {sheet.table.where(row)}: {error}.")
    roster.save(course)
    for folder, moment in times.items():
        write_timestamp(folder, moment)
    names = sorted(roster.name_of(folder.parent.name) for folder in undated)
    return lines + [f"{name}: {worksheet.name} gives no submission time." for name in names]


def _extensions_file(course: Course) -> Path:
    return lms_folder(course) / "extensions.json"
