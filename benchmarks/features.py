"""Each feature at the usual size and at ten times it: python -m benchmarks.features [--cpu]

The usual size is a class of 100, whose project comes in a zip of 1,000 files; a roster of 3,000;
and a notebook of 5 tasks. `--cpu` gives processor time, for a machine that has other work.
"""

import json
import os
import random
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import requests
import typer

from residuo.atomic import write_atomically
from residuo.course.cells import as_bytes, cell, wrapped
from residuo.course.scaffold import make_course

from . import large_term
from .large_term import EXAM, HOMEWORK, PROJECT, WRITTEN, Results, Student
from .measure import prepare, run
from .site import FIELDS, form_field, served

CLASS, ROSTER, TASKS, LARGER = 100, 3000, 5, 10


@dataclass
class Stopwatch:
    """The seconds that each feature took, at each size in turn."""

    counts_cpu: bool
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    server: psutil.Process | None = None

    @contextmanager
    def timing(self, label: str) -> Iterator[None]:
        start = self._now()
        yield
        self.seconds[label].append(self._now() - start)

    def command(self, label: str, folder: Path, call: str) -> str:
        with self.timing(f"Command: {label}"):
            return run(folder, "residuo", *call.split()).output

    def _now(self) -> float:
        if not self.counts_cpu:
            return time.perf_counter()
        return sum(os.times()[:4]) + (sum(self.server.cpu_times()[:2]) if self.server else 0)


class Visitor:
    """Someone who has followed their link to the site."""

    def __init__(self, watch: Stopwatch, site: str, token: str) -> None:
        self.watch, self.site, self.session = watch, site, requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token}"

    def get(self, label: str, path: str) -> requests.Response:
        with self.watch.timing(label):
            reply = self.session.get(self.site + path)
        reply.raise_for_status()
        return reply

    def post(
        self, label: str, path: str, form: dict[str, str], **files: tuple[str, bytes]
    ) -> requests.Response:
        """The time includes the page to which the form leads."""
        with self.watch.timing(label):
            reply = self.session.post(self.site + path, form, files=files)
        reply.raise_for_status()
        return reply


@contextmanager
def visiting(watch: Stopwatch, label: str, folder: Path) -> Iterator[Visitor]:
    """The teacher, on a site that has just started."""
    with ExitStack() as stack:
        with watch.timing(label):
            link, pid = stack.enter_context(served(folder))
            watch.server = psutil.Process(pid)
        site, _, token = link.partition("/join/")
        yield Visitor(watch, site, token)
        watch.server = None


def take_in_work(
    watch: Stopwatch, folder: Path, students: Sequence[Student], results: Results
) -> None:
    large_term.write_table(folder / "roster.csv", Student._fields, students)
    for name in HOMEWORK, EXAM, PROJECT:
        large_term.write_download(download := folder.with_suffix(".zip"), name, students)
        with watch.timing(f"Grade: take in the zip of {name}"):
            large_term.take_download(folder, name, download)
        with watch.timing(f"Grade: record and write out {name}"):
            large_term.record_results(folder, name, results)


def time_commands(watch: Stopwatch, folder: Path, students: Sequence[Student]) -> None:
    one, rng = students[7].student, random.Random(1)
    scores = [(each.student, WRITTEN, rng.choice([0, 0.5, 1])) for each in students[::4]]
    large_term.write_table(folder / "scores.csv", ["student", "exercise", "score"], scores)
    for label, call in {
        "history": f"history {HOMEWORK} {one}",
        "score": f"score {HOMEWORK} {one} {WRITTEN} 1",
        "score --from, a quarter of the class": f"score {HOMEWORK} --from scores.csv",
        "suggest": f"suggest {HOMEWORK} --json",
        "similar": f"similar {HOMEWORK}",
        "report": f"report {HOMEWORK}",
        "extend": f"extend {HOMEWORK} {one} 2025-03-20",
        "accommodate": f"accommodate {one} --days 2",
        "extra-time": f"extra-time {EXAM} {one} --minutes 10",
        "people edit": f"people edit {one} --section B",
        "export the term": "export -o term.xlsx",
    }.items():
        watch.command(label, folder, call)


def time_staff_pages(teacher: Visitor, student: str) -> None:
    homework = f"/assignments/{HOMEWORK}"
    for label, path in {
        "first page": "/",
        "home": "/",
        "term": "/term",
        "students": f"{homework}/students",
        "one student": f"{homework}/student?student={student}",
        "review": f"{homework}/review",
        "report": f"{homework}/report",
        "all written answers": f"{homework}/answers?exercise={WRITTEN}",
        "workbook": f"{homework}/sheet",
        "live exam": f"/assignments/{EXAM}/exam",
        "grade a project": f"/assignments/{PROJECT}/mark?exercise=project",
    }.items():
        teacher.get(f"Site: {label}", path)


def time_decisions(teacher: Visitor, student: str) -> None:
    homework = f"/assignments/{HOMEWORK}"
    page = teacher.get("Site: first written answer", f"{homework}/mark?exercise={WRITTEN}")
    form = {name: form_field(page.text, name) for name in FIELDS} | {"score": "1"}
    teacher.post("Site: save and next", page.url.removeprefix(teacher.site), form)
    rubric = {"text-new1": "Names the cause", "points-new1": "1"}
    teacher.post("Site: edit a rubric", f"{homework}/rubric?exercise={WRITTEN}", rubric)
    more_time = {"who": "all", "minutes": "5"}
    teacher.post("Site: more time for all", f"/assignments/{EXAM}/exam/give", more_time)
    accommodation = {"person": student, "time": "1.5", "days": "1"}
    teacher.post("Site: accommodate", "/people/accommodations", accommodation)


def time_student(student: Visitor) -> None:
    api, notebook = f"/api/assignments/{HOMEWORK}", large_term.notebook_of("another attempt")
    student.get("Site: a student's term", "/my-term")
    student.get("API: an assignment", api)
    student.get("API: start an exam", f"/api/assignments/{EXAM}/release")
    late, file = {"late": "yes"}, (f"{HOMEWORK}.ipynb", notebook)
    receipt = student.post("API: submit", f"{api}/attempts", late, notebook=file)
    student.get("API: an attempt", f"/api/attempts/{receipt.json()['id']}")


def time_site(watch: Stopwatch, folder: Path, students: Sequence[Student]) -> None:
    links = json.loads(watch.command("invite", folder, "invite --json"))
    with visiting(watch, "Site: start", folder) as teacher:
        time_staff_pages(teacher, students[8].student)
        time_decisions(teacher, students[8].student)
        time_student(Visitor(watch, teacher.site, links[9]["token"]))


def time_roster(watch: Stopwatch, folder: Path, size: int) -> None:
    """In the revised list, one student in twenty has left, and as many have come."""
    make_course(folder, "en", seed=1, names=[HOMEWORK])
    first = large_term.simulated_students(size)
    revised = first[size // 20 :] + large_term.simulated_students(size // 20, seed=2)
    large_term.write_table(folder / "first.csv", Student._fields, first)
    large_term.write_table(folder / "revised.csv", Student._fields, revised)
    watch.command("a new roster", folder, "roster first.csv")
    watch.command("list the roster", folder, "people")
    with visiting(watch, "Site: start with the roster", folder) as teacher:
        teacher.get("Site: the roster", "/people")
        upload = "revised.csv", (folder / "revised.csv").read_bytes()
        teacher.post("Site: preview a revised roster", "/people/roster", {}, roster=upload)
    watch.command("a revised roster", folder, "roster revised.csv")
    watch.command("undo that roster", folder, "people undo")


def time_draft(watch: Stopwatch, folder: Path, tasks: int) -> None:
    make_course(folder, "en", seed=1, names=[HOMEWORK])
    given = "import numpy as np\nprices = np.random.default_rng(1).lognormal(size=500)"
    cells = [cell("code", given, "given")]
    for n in range(1, tasks + 1):
        task = f"## Question {n}\n\nCompute the mean of the first {7 * n} prices as `mean_{n}`."
        cells.append(cell("markdown", task, f"task-{n}"))
        cells.append(cell("code", f"mean_{n} = prices[:{7 * n}].mean()", f"answer-{n}"))
    for each in cells:
        each["metadata"].clear()
    write_atomically(folder / "solved.ipynb", as_bytes(wrapped(cells)))
    watch.command("new, from an untagged notebook", folder, "new prices --from solved.ipynb")


def main(cpu: bool = False) -> None:
    prepare()
    watch = Stopwatch(counts_cpu=cpu)
    with tempfile.TemporaryDirectory() as scratch:
        results = large_term.make_released_course(released := Path(scratch, "released"))
        for factor in 1, LARGER:
            term = shutil.copytree(released, Path(scratch, f"term-{factor}"))
            students = large_term.simulated_students(CLASS * factor)
            take_in_work(watch, term, students, results)
            time_commands(watch, term, students)
            time_site(watch, term, students)
            time_roster(watch, Path(scratch, f"roster-{factor}"), ROSTER * factor)
            time_draft(watch, Path(scratch, f"draft-{factor}"), TASKS * factor)
    print(f"{'Seconds':48} {'Usual':>7} {f'× {LARGER}':>7}")
    for label, (usual, larger) in watch.seconds.items():
        print(f"{label:48} {usual:7.2f} {larger:7.2f}")


if __name__ == "__main__":
    typer.run(main)
