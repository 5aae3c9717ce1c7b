"""Reading a course of format 1 into the store, once. Its files stay as they are, as a backup.

The database is built under another name and renamed when it is whole, so a kill only means starting
again. Scores given by hand are in the gradebook: we tell the mirror which answer each was for, and
they come in as any typed there.
"""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import make_url

from ..atomic import write_atomically
from ..course.folder import Course
from ..errors import UsageError
from ..integrations.nbgrader.book import (
    Entry,
    Grade,
    Record,
    gradebook_exists,
    gradebook_url,
    open_book,
)
from ..integrations.submitted import read_folder
from ..judge.fingerprint import files_digest
from ..judge.results import Result, State, Status
from ..messages.phrases import verbatim
from ..messages.staff import translate
from ..store.database import database_file, open_store
from ..store.facts import Attempt, Choice, DueDate, Flag, Grader, Run, Source, Timing
from ..store.people import Identity, Person
from ..store.records import AssignmentRecords
from ..store.scores import automatic_score, seen
from ..submissions.files import read_submission
from ..submissions.folders import read_stamp
from ..submissions.versions import origin_of
from ..term import Remark, Term
from .mirror import CLASS


def is_format_1(course: Course) -> bool:
    results = course.root / "results"
    stored = (file for pattern in ("*/*.jsonl", "lms/*.json") for file in results.glob(pattern))
    return not database_file(course).exists() and any(stored)


def migrate(course: Course, remarks: list[Remark]) -> list[str]:
    """Returns the assignments that it found."""
    target, lms = database_file(course), course.root / "results" / "lms"
    draft = target.with_name("migrating.db")
    for leftover in target.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    _keep_gradebook(course)
    with open_store(draft) as store:
        term = Term(course, store)
        people = _items(lms / "students.json")
        store.save_people(
            [
                Person(p["name"], tuple(Identity(*key) for key in p["keys"]), tuple(p["ids"]))
                for p in people
            ]
        )
        term.read_people()
        extensions = _items(lms / "extensions.json")
        names = {file.parent.name for file in course.root.glob("results/*/*.jsonl")}
        names |= {folder.name for folder in lms.glob("earlier/*/")} | term.folders.keys()
        names |= {item["assignment"] for item in extensions} | set(
            dated := _items(lms / "dated.json")
        )
        undated = 0
        for name in sorted(names):
            records = AssignmentRecords(store, name)
            for item in (item for item in extensions if item["assignment"] == name):
                until = datetime.fromisoformat(item["until"])
                records.add(DueDate(person=item["student"], source=Source.TEACHER, until=until))
            _attempts(term, records, lms / "earlier" / name)
            undated += _runs(term, records, name in dated)
    draft.replace(target)
    text = translate("store.moved")
    if undated:
        text += " " + translate("store.undated", n=undated)
    remarks.append(Remark(text))
    return sorted(names)


def _items(file: Path) -> list[Any]:
    try:
        return list(json.loads(file.read_bytes())["items"]) if file.exists() else []
    except (ValueError, LookupError, TypeError) as error:
        raise UsageError(translate("store.damaged", file=file)) from error


def _keep_gradebook(course: Course) -> None:
    url, backup = gradebook_url(course), course.root / "results" / "format-1" / "gradebook.db"
    if url.get_backend_name() != "sqlite":
        return
    # Format 1 parsed the course's path as a URL, so a `?` or a `%` in it put the file elsewhere.
    file, stray = (
        Path(url.database or ""),
        Path(make_url(f"sqlite:///{course.root}/gradebook.db").database or ""),
    )
    if not gradebook_exists(course) and stray.is_file():
        write_atomically(file, stray.read_bytes(), durable=True)
    if file.is_file() and not backup.exists():
        write_atomically(backup, file.read_bytes(), durable=True)


def _attempts(term: Term, records: AssignmentRecords, shelves: Path) -> None:
    """Each owner's earlier work, and then the one in submitted/."""
    folders = term.folders.get(records.name, {})
    for owner in sorted({shelf.name for shelf in shelves.glob("*/")} | folders.keys()):
        versions = _items(shelves / owner / "versions.json")
        earlier = sorted((shelves / owner).glob("[0-9]*/"), key=lambda path: (len(path.name), path))
        person = term.roster.person(owner)
        for folder in [*earlier, *filter(None, [folders.get(owner)])]:
            snapshot, counts = read_folder(folder, term.store.keep), folder not in earlier
            stamp = read_stamp(term, snapshot, folder)
            origins = (
                origin_of(snapshot.files, None),
                origin_of(snapshot.files, stamp.at if stamp else None),
            )
            found = [v for v in versions if (v["counted"] if counts else v["digest"] in origins)]
            attempt = Attempt(
                owner=owner, signed=owner, files=snapshot.files, faults=snapshot.faults
            )
            for version in found[-1:]:
                attempt.layout, attempt.order = version["layout"], version["attempt"]
                attempt.origin, attempt.modified = version["digest"], version["modified"]
                attempt.signed = person.name or owner
                attempt.number = "".join(person.values("moodle", records.name)[-1:])
            records.add(attempt)
            if stamp:
                stamp.attempt = attempt.id
                records.add(stamp)
            if counts:
                records.add(Choice(owner=owner, attempt=attempt.id))


def _runs(term: Term, records: AssignmentRecords, due_from_settings: bool) -> int:
    """Returns how many graded attempts had no time, and so had counted as on time."""
    files = (term.course.root / "results" / records.name).glob("*.jsonl")
    results = {file.stem: found for file in files if (found := _result(file))}
    grader = _grader(term, records) if results else None
    # Unless all were judged alike, and by the points that the grader has now, they are stale.
    setups = {
        results[owner][1].partition(":")[2] for owner in results.keys() & records.current.keys()
    }
    policy, undated, written = term.policy(records), 0, {}
    with open_book(term.course, records.name) as book:
        penalised = bool(policy.per_day and (policy.due or (book and book.due)))
        for owner, (result, fingerprint) in results.items():
            attempt, digest, shows = records.counting(owner), fingerprint, ""
            if attempt and fingerprint.startswith(_submission_digest(term, attempt)):
                sound = grader and len(setups) == 1 and _points(result) == _points(grader.blank)
                run = Run(
                    attempt=attempt.id, grader=grader.digest if grader and sound else "", timeout=0
                )
                records.finish(records.add(run), result, "format 1")
                digest, shows = attempt.digest, f"{term.store.token} {run.id}"
                if penalised and not any(timing.at for timing in records.of(Timing, attempt.id)):
                    records.add(
                        Timing(attempt=attempt.id, source=Source.TEACHER, flag=Flag.ON_TIME)
                    )
                    undated += 1
            scores = [automatic_score(result, verdict) for verdict in result.exercises]
            grades = {s.verdict.id: Grade(s.verdict.score, waits=s.points is None) for s in scores}
            shown = {verdict.id: seen(digest, verdict) for verdict in result.exercises}
            written[owner] = Record("", Entry(grades=grades), shows, dict(shown))
        if book:
            written[CLASS] = Record("", Entry(book.due if due_from_settings else None))
            # A record of another store is from after this migration was once done, and knows more.
            later = {student for student, record in book.records().items() if record.store}
            for student in written.keys() - later:
                book.remember(student, written[student])
    return undated


def _grader(term: Term, records: AssignmentRecords) -> Grader | None:
    from ..judge.autograder import open_autograder

    try:
        autograder = open_autograder(term.course, records.name)
    except UsageError:
        return None  # `grade` will say what is wrong with it
    return records.add(
        Grader(
            digest=autograder.digest,
            inputs=autograder.inputs,
            blank=autograder.blank,
            notebooks=autograder.sources(),
        )
    )


def _points(result: Result) -> list[tuple[str, float]]:
    return [(verdict.id, verdict.max_score) for verdict in result.exercises]


def _submission_digest(term: Term, attempt: Attempt) -> str:
    submission = read_submission(term, attempt, term.course)
    if isinstance(submission, Exception):
        return files_digest({"unreadable": repr((submission.code, submission.details)).encode()})
    return files_digest(submission)


def _result(file: Path) -> tuple[Result, str] | None:
    """With its fingerprint; None if it is damaged, and must be graded again."""

    def message(text: str) -> object:
        return verbatim({"en": text})  # in whichever language it was worded

    try:
        _, stored, cells = map(json.loads, file.read_bytes().split(b"\n")[:3])
        for verdict in stored["exercises"]:
            verdict["message"] = message(verdict["message"])
        for cell in cells:
            cell["errors"] = [message(cell["error"])] if cell["error"] else []
        faultless = all(verdict["status"] != Status.GRADER_ERROR for verdict in stored["exercises"])
        stored |= {
            "state": stored["status"],
            "notes": [*map(message, stored["notes"])],
            "cells": cells,
        }
        stored["doubtful"] = stored["status"] == State.NEEDS_REVIEW and faultless
        return TypeAdapter(Result).validate_python(stored), stored["fingerprint"]
    except (ValueError, LookupError, TypeError):
        return None
