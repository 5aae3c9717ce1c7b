"""How fast the site answers with 1,000 students: python -m benchmarks.site [--keep DIR]"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from html import unescape
from itertools import cycle
from pathlib import Path

import requests
import typer

from residuo.atomic import write_atomically
from residuo.course.confinement import launcher_for
from residuo.course.folder import Course
from residuo.course.scaffold import make_course
from residuo.grading.pool import Pool
from residuo.grading.whole_class import grade_class
from residuo.judge.autograder import SuiteAutograder, grade_one
from residuo.judge.reading import Submission
from residuo.judge.results import Result
from residuo.lifecycle.demo.simulate import simulated_class
from residuo.sync.opening import current, open_term

from .measure import prepare, run

STUDENTS, JUDGED, MARKED = 1000, 40, 200
NAME, EXERCISE = "gradient-descent", "interpretation"
FIELDS = "csrf_token", "version", "rubric", "turn", "suggested", "item"


def make_term(folder: Path) -> None:
    """Only the pages are measured, so each assignment repeats the results of a few notebooks."""
    course = make_course(folder, "en", seed=1)
    ids = [f"simulated-{number:04}" for number in range(1, STUDENTS + 1)]
    write_atomically(folder / "roster.csv", "\n".join(["student", *ids]))
    with launcher_for(course, own_code=True) as launcher:
        for name in course.assignments:
            autograder = SuiteAutograder(course, name)
            results = [
                grade_one(autograder, launcher, {"": content}, pictures=name == NAME)
                for _, content in simulated_class(autograder.assignment, JUDGED)
            ]
            for id in ids:
                write_atomically(course.work("submitted", id, name) / f"{name}.ipynb", id)
            _record(course, autograder, map(_distinct, cycle(results), ids))


def _distinct(result: Result, id: str) -> Result:
    """No two answers are identical, which is the most work for a person and for the site."""
    signed = (replace(v, answer=v.answer and f"{v.answer}\n# {id}") for v in result.exercises)
    return replace(result, exercises=tuple(signed))


def _record(course: Course, autograder: SuiteAutograder, results: Iterator[Result]) -> None:
    with open_term(course) as term:
        pool = Pool[Submission](ThreadPoolExecutor(1), lambda _: next(results), 1)
        grade_class(term, current(term, autograder.assignment.name), autograder, pool)


@contextmanager
def served(folder: Path) -> Iterator[tuple[str, int]]:
    """The teacher's link, and the server's process."""
    command = [sys.executable, "-m", "residuo", "serve", "--no-browser", "--port=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1], server.pid
        finally:
            server.terminate()


def form_field(page: str, name: str) -> str:
    return unescape(re.findall(rf'name="{name}" value="([^"]*)"', page)[0])


def measure(link: str) -> None:
    site, browser = link.partition("/join/")[0], requests.Session()
    browser.headers["X-Requested-With"] = "fetch"

    def timed(path: str) -> tuple[float, requests.Response]:
        start = time.perf_counter()
        reply = browser.get(site + path)
        reply.raise_for_status()
        return 1000 * (time.perf_counter() - start), reply

    pages = {
        "first page": link.removeprefix(site),
        "home": "/",
        "term": "/term",
        "people": "/people",
    }
    for name in NAME, "cars":
        for page in "", "/students", "/review", "/report", "/student?student=simulated-0500":
            pages[name + page.partition("?")[0]] = f"/assignments/{name}{page}"
    for exercise in EXERCISE, "descent":
        pages[f"answers to {exercise}"] = f"/assignments/{NAME}/answers?exercise={exercise}"
    pages["workbook"] = f"/assignments/{NAME}/sheet"
    pages["similar"] = f"/assignments/{NAME}/similar"
    for label, path in pages.items():
        first, *later = (timed(path)[0] for _ in range(6))
        print(f"{label:32} first {first:4.0f} ms, then {statistics.median(later):4.0f} ms")
    first, reply = timed(f"/assignments/{NAME}/mark?exercise={EXERCISE}")
    print(f"The first answer to grade: {first:.0f} ms")
    times, scores = [], random.Random(1)
    for _ in range(MARKED):
        form = {name: form_field(reply.text, name) for name in FIELDS}
        form["score"] = str(scores.choice([0, 0.5, 1]))
        start = time.perf_counter()
        reply = timed(browser.post(reply.url, form).json()["location"])[1]
        times.append(1000 * (time.perf_counter() - start))
    median, high = statistics.median(times), statistics.quantiles(times, n=100)[98]
    print(f"Save and next: median {median:.0f} ms, 99% {high:.0f} ms, worst {max(times):.0f} ms")


def main(keep: Path | None = None) -> None:
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch) / "course"
        if not folder.exists():
            make_term(folder)
        start = time.perf_counter()
        with served(folder) as (link, _):
            print(f"The site starts in {time.perf_counter() - start:.1f} s")
            measure(link)
        print(f"residuo similar: {run(folder, 'residuo', 'similar', NAME).seconds:.1f} s")


if __name__ == "__main__":
    typer.run(main)
