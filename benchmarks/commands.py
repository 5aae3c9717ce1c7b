"""Releasing, and the commands that run no notebook: python -m benchmarks.commands"""

import statistics
import tempfile
from pathlib import Path

from residuo.course.scaffold import make_course
from residuo.judge.autograder import SuiteAutograder

from .bundled import hand_in
from .measure import prepare, run

NAME, STUDENT, RUNS = "least-squares", "simulated-001", 3


def main() -> None:
    prepare()
    with tempfile.TemporaryDirectory() as folder:
        courses = [make_course(Path(folder) / str(n), "en", seed=1) for n in range(RUNS)]
        _report("release", [run(each.root, "residuo", "release").seconds for each in courses])
        course = courses[0]
        hand_in(course, SuiteAutograder(course, NAME), 100)
        run(course.root, "residuo", "grade", NAME)
        for command in (
            "--help",
            f"history {NAME} {STUDENT}",
            f"export {NAME} -o scores.csv",
            f"similar {NAME}",
            f"score {NAME} {STUDENT} sse 0.{{n}}",
            f"report {NAME}",
            f"suggest {NAME}",
            "people",
        ):
            calls = (command.format(n=n).split() for n in range(RUNS))
            _report(command.split()[0], [run(course.root, "residuo", *c).seconds for c in calls])


def _report(name: str, seconds: list[float]) -> None:
    print(f"{name}: {statistics.median(seconds):.2f} s", flush=True)


if __name__ == "__main__":
    main()
