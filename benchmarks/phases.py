"""Where grading's time goes, and what more cores should give: python -m benchmarks.phases"""

import tempfile
from pathlib import Path

from residuo.course.scaffold import make_course
from residuo.judge.autograder import SuiteAutograder

from . import homework, nbgrader_course
from .bundled import hand_in
from .measure import grading_times, prepare

STUDENTS, BUNDLED = 100, "least-squares"
CORES = 2, 4, 8, 16


def main() -> None:
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        nbgrader_course.make_course(folder / "light", "light", STUDENTS)
        _report(folder / "light", "light")
        course = make_course(folder / "bundled", "en", seed=1)
        hand_in(course, SuiteAutograder(course, BUNDLED), STUDENTS)
        _report(course.root, BUNDLED)
        course, _ = homework.make_class(folder, STUDENTS, homework.ROWS)
        _report(course.root, "hw")


def _report(root: Path, name: str) -> None:
    """The grader is one Python process, so its own work cannot spread over cores."""
    times = grading_times(root, name)
    print(name, ", ".join(f"{part} {seconds:.1f} s" for part, seconds in times.items()))
    for cores in CORES:
        grading = max(times["grader"], (times["grader"] + times["workers"]) / cores)
        print(f"  {cores} cores: {times['start'] + grading + times['finish']:.1f} s", flush=True)


if __name__ == "__main__":
    main()
