"""Time and memory as a class grows, and a second run: python -m benchmarks.scale [ASSIGNMENT]"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from residuo.course.scaffold import make_course
from residuo.judge.autograder import SuiteAutograder

from .bundled import hand_in
from .measure import prepare, run


def main(name: Annotated[str, typer.Argument()] = "least-squares") -> None:
    prepare()
    for students in 100, 1000:
        with tempfile.TemporaryDirectory() as folder:
            course = make_course(Path(folder) / "course", "en", seed=1)
            hand_in(course, SuiteAutograder(course, name), students)
            first = run(course.root, "residuo", "grade", name, memory=True)
            second = run(course.root, "residuo", "grade", name)
        print(
            f"{students} students: {first.seconds:.1f} s, {first.seconds / students:.3f} s each, "
            f"{first.megabytes:.0f} MB at the peak; a second run takes {second.seconds:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
