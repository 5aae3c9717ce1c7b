"""The bundled assignments against their floor: python -m benchmarks.bundled [ASSIGNMENT...]"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from residuo.atomic import write_atomically
from residuo.course.folder import Course
from residuo.course.scaffold import make_course
from residuo.judge.autograder import SuiteAutograder
from residuo.lifecycle.demo.simulate import simulated_class

from .floor import Calls, floor
from .measure import prepare, run


def hand_in(course: Course, autograder: SuiteAutograder, students: int) -> list[bytes]:
    name, notebooks = (
        autograder.assignment.name,
        dict(simulated_class(autograder.assignment, students)),
    )
    for student, content in notebooks.items():
        write_atomically(course.work("submitted", student, name) / f"{name}.ipynb", content)
    return list(notebooks.values())


def hidden_calls(autograder: SuiteAutograder) -> Calls:
    functions = (exercise for exercise in autograder.assignment.exercises if exercise.draw)
    return [
        (e.names[0], case)
        for e in functions
        for case in autograder.notebook_grader.key(e).arguments
    ]


def main(names: Annotated[list[str] | None, typer.Argument()] = None, students: int = 100) -> None:
    prepare()
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        course, bare = make_course(Path(folder) / "course", "en", seed=1), Path(folder)
        for name in names or course.assignments:
            autograder = SuiteAutograder(course, name)
            for file, content in autograder.assignment.files.items():
                write_atomically(bare / file, content)
            least = floor(bare, hand_in(course, autograder, students), hidden_calls(autograder))
            times[name] = least, run(course.root, "residuo", "grade", name).seconds
            report(name, *times[name])
    report("all", *map(sum, zip(*times.values(), strict=True)))


def report(name: str, least: float, seconds: float) -> None:
    print(
        f"{name}: floor {least:.1f} s, Residuo {seconds:.1f} s, {seconds / least:.2f}", flush=True
    )


if __name__ == "__main__":
    typer.run(main)
