"""A timed exam with each student's own data, on the site: python -m benchmarks.exam

The simulated students all start within one minute, and all submit within the last minute before it
closes. Some also submit at once, so grading runs throughout. Their pages keep asking for the time
left, and the teacher watches the live page.
"""

import io
import json
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import psutil
import typer

from residuo.atomic import write_atomically
from residuo.course.folder import CONFIG, Course
from residuo.course.per_student import CELL_ID
from residuo.course.scaffold import make_course
from residuo.judge.autograder import SuiteAutograder
from residuo.lifecycle.demo.simulate import simulated_class

from .measure import prepare, run
from .rush import Student, spread
from .site import served

NAME = "least-squares"
API = f"/api/assignments/{NAME}"
# In seconds.
WARM_UP, RUSH, LASTS, MARGIN = 20, 60, 130, 1  # the last student submits with that margin
ASKS_THE_TIME, TEACHER_LOOKS = 15, 2  # as often as the pages' scripts do
SUBMITS_EARLY = 4  # one student in so many


class Outcome(NamedTuple):
    """What one student met. Durations are in seconds."""

    own_cell: str
    handout: float
    acknowledged: float
    stamped: float  # from when they began to send
    attempt: int


def set_rules(course: Course, **more: str) -> None:
    rules = {NAME: {"minutes": 90, "feedback": "none", "per_student": True, **more}}
    file = course.root / CONFIG
    write_atomically(file, f"{file.read_text()}\nc.Residuo.assignments = {rules!r}\n")


def wait_until(moment: float) -> None:
    time.sleep(max(moment - time.time(), 0))


def sit(student: Student, answers: bytes, starts: float, submits: float, early: bool) -> Outcome:
    """A refusal or any other error ends the benchmark."""
    wait_until(starts)
    student.ask(f"/work/{NAME}")
    asked = time.time()
    archive = student.ask(f"{API}/release").content
    handout = time.time() - asked
    student.ask(f"/work/{NAME}")

    given = json.loads(ZipFile(io.BytesIO(archive)).read(f"{NAME}/{NAME}.ipynb"))
    [own_cell] = (cell for cell in given["cells"] if cell["id"] == CELL_ID)
    notebook = json.loads(answers)
    notebook["cells"] = [own_cell if c["id"] == CELL_ID else c for c in notebook["cells"]]
    if early:
        student.ask(f"{API}/attempts", json.dumps(notebook, indent=1).encode())
    while time.time() + ASKS_THE_TIME < submits:
        time.sleep(ASKS_THE_TIME)
        student.ask(f"/work/{NAME}/clock")

    wait_until(submits)
    sent = time.time()
    receipt = student.ask(f"{API}/attempts", json.dumps(notebook).encode()).json()
    acknowledged = time.time() - sent
    assert receipt["counts"] and not receipt["repeated"]
    student.ask(receipt["page"].removeprefix(student.site))
    return Outcome(
        own_cell="".join(own_cell["source"]),
        handout=handout,
        acknowledged=acknowledged,
        stamped=datetime.fromisoformat(receipt["received"]).timestamp() - sent,
        attempt=receipt["id"],
    )


def watch(teacher: Student, until: float) -> list[float]:
    seconds = []
    while time.time() < until:
        seconds.append(teacher.ask(f"/assignments/{NAME}/exam").elapsed.total_seconds())
        time.sleep(TEACHER_LOOKS)
    return seconds


def hold_exam(
    course: Course, teacher: Student, students: Sequence[Student], notebooks: Sequence[bytes]
) -> list[Outcome]:
    opens = int(time.time()) + 2
    closes = opens + LASTS
    set_rules(course, closes=f"{datetime.fromtimestamp(closes, UTC):%Y-%m-%d %H:%M:%S} UTC")

    def one(number: int) -> Outcome:
        offset = RUSH * number / len(students)
        starts, submits = opens + offset, closes - MARGIN - offset
        early = number % SUBMITS_EARLY == 0
        return sit(students[number], notebooks[number], starts, submits, early)

    with ThreadPoolExecutor(len(students) + 1) as threads:
        watching = threads.submit(watch, teacher, closes)
        outcomes = list(threads.map(one, range(len(students))))
    print(f"{len({each.own_cell for each in outcomes})} different handouts for {len(students)}")
    print(f"Handout: {spread([each.handout for each in outcomes])}")
    print(f"Submission acknowledged: {spread([each.acknowledged for each in outcomes])}")
    print(f"Stamped, after sending began: {spread([each.stamped for each in outcomes])}")
    print(f"The live page: {spread(watching.result())}", flush=True)
    return outcomes


def check_grades(course: Course, teacher: Student, outcomes: Sequence[Outcome]) -> None:
    start = time.time()
    for outcome in outcomes:
        while teacher.ask(f"/api/attempts/{outcome.attempt}").json()["state"] != "done":
            time.sleep(1)
    print(f"All were graded {time.time() - start:.0f} s after the last came.")
    grades = json.loads(run(course.root, "residuo", "grade", NAME, "--json").output)
    scored = sum(grade["score"] is not None for grade in grades)
    print(f"{scored} of {len(outcomes)} have a score. None was refused, so none was late.")
    assert scored == len(outcomes)


def main(students: int = 300) -> None:
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        course = make_course(Path(scratch) / "course", "en", seed=1, names=[NAME])
        set_rules(course)
        ids = [f"simulated-{number:03}" for number in range(students)]
        write_atomically(course.root / "roster.csv", "\n".join(["student", *ids]))
        run(course.root, "residuo", "release", NAME)
        links = json.loads(run(course.root, "residuo", "invite", "--json").output)
        assignment = SuiteAutograder(Course.open(course.root), NAME).assignment
        made = simulated_class(assignment, 2 * students)
        notebooks = [content for _, content in made if content.rstrip().endswith(b"\n}")]
        with served(course.root) as (link, pid):
            site, _, token = link.partition("/join/")
            teacher, server = Student(site, token), psutil.Process(pid)
            time.sleep(WARM_UP)
            before = sum(server.cpu_times()[:2])
            outcomes = hold_exam(
                course, teacher, [Student(site, each["token"]) for each in links], notebooks
            )
            used = sum(server.cpu_times()[:2]) - before
            print(f"The site's own process used {used:.0f} s of CPU in {LASTS} s.", flush=True)
            check_grades(course, teacher, outcomes)


if __name__ == "__main__":
    typer.run(main)
