"""A simulated teacher, who types commands in a course. They run in this process, for speed."""

import csv
import io
import json
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

from nbgrader.api import Gradebook

from residuo.cli import authoring, grading, run
from residuo.course.folder import Course
from residuo.integrations.nbgrader.book import gradebook_url
from tests.simulated import rows_of, write, zipped


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def items(self):
        return {item["student"]: item for item in json.loads(self.out)}


class Teacher:
    def __init__(self, course, launcher):
        self.root, self.home, self.launcher = course.root, course.root.parent, launcher

    @property
    def course(self):
        return Course.open(self.root)

    def __call__(self, *arguments, status=None):
        """Without `status`, anything but a wrong call will do."""
        with (
            chdir(self.root),
            patch.object(grading, "launcher_for", self._launcher),
            patch.object(authoring, "launcher_for", self._launcher),
            redirect_stdout(io.StringIO()) as out,
            redirect_stderr(io.StringIO()) as err,
        ):
            done = Done(run([*map(str, arguments)]), out.getvalue(), err.getvalue())
        assert done.status in ((0, 1) if status is None else (status,)), done.err + done.out
        return done

    def _launcher(self, *_, **__):
        return nullcontext(self.launcher)

    def refused(self, *arguments):
        return self(*arguments, status=2).err

    def configure(self, *lines):
        with (self.root / "nbgrader_config.py").open("a") as file:
            print(*lines, sep="\n", file=file)

    def enrol(self, content):
        return self("roster", write(self.home / "list.csv", content), status=0)

    def download(self, files, *options, assignment="quiz", status=None):
        source = write(self.home / "download.zip", zipped(files))
        return self("grade", assignment, source, *options, status=status)

    def table(self, *arguments, status=None):
        """The exported rows, by student."""
        self("export", *arguments, "-o", self.home / "scores.csv", status=status)
        with (self.home / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def grades(self, *options, assignment="quiz"):
        """Each one's grade or, if it is empty, what waits or else the status."""
        return {
            student: float(row["score"]) if row["score"] else row["waiting"] or row["status"]
            for student, row in self.table(assignment, *options).items()
        }

    def fill(self, sheet, *options, assignment="quiz"):
        """The filled worksheet's grades, and what the command said."""
        done = self("export", assignment, "-o", self.home / "filled.csv", "--into", sheet, *options)
        titles, *rows = rows_of(self.home / "filled.csv")
        known = (i for i, title in enumerate(titles) if title in ("Grade", "Calificación"))
        column = next(known, -1)
        return [row[column] for row in rows], done.err

    def gradebook(self):
        return Gradebook(gradebook_url(self.course), self.course.course_id)

    def type_in_formgrader(self, student, exercise, score, extra=None, assignment="quiz"):
        """What its page does on saving."""
        with self.gradebook() as book:
            grade = book.find_grade(exercise, assignment, assignment, student)
            grade.manual_score, grade.extra_credit = score, extra
            grade.needs_manual_grade = score is None and grade.auto_score is None
            book.db.commit()

    def in_nbgrader(self, assignment="quiz"):
        """The scores that `nbgrader export` would write."""
        with self.gradebook() as book:
            return {
                each.student_id: round(each.score - each.late_submission_penalty, 6)
                for each in book.assignment_submissions(assignment)
            }

    def page(self, student, assignment="quiz"):
        folder = self.course.work("feedback", student, assignment)
        return (folder / f"{assignment}.html").read_text(encoding="utf-8")
