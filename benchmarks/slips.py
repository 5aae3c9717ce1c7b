"""What follow-through and diagnosis cost: python -m benchmarks.slips

Each simulated student's answers call one another, and one of them has a slip. Those that
no grader lists are counted.
"""

import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

from residuo.atomic import write_atomically
from residuo.course.cells import as_bytes
from residuo.course.confinement import launcher_for
from residuo.course.notebooks import notebook
from residuo.course.scaffold import make_course
from residuo.grading.pool import local_pool
from residuo.judge import notebook_verdicts
from residuo.judge.autograder import SuiteAutograder, grade_one
from residuo.judge.follow_through.following import FollowThrough
from residuo.judge.notebook_grader import NotebookGrader
from residuo.startup import tune

from .answers import ANSWERS
from .bundled import hidden_calls
from .floor import floor
from .measure import JOBS, prepare

spent = Counter[str]()
PARTS = {
    "all": (NotebookGrader, "grade"),
    "follow-through": (FollowThrough, "verdict"),
    "diagnosis": (notebook_verdicts, "evidence"),
}


def timed(part: str, work: Callable[..., Any]) -> Callable[..., Any]:
    def measured(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = work(*arguments)
        spent.update({part: time.perf_counter() - start})
        return result

    return measured


def main() -> None:
    prepare()
    tune()
    least = seconds = 0.0
    unlisted = list[bool]()
    with tempfile.TemporaryDirectory() as folder:
        course, bare = make_course(Path(folder) / "course", "en", seed=2027), Path(folder)
        for part, (owner, name) in PARTS.items():
            patch.object(owner, name, timed(part, getattr(owner, name))).start()
        with launcher_for(course) as launcher:
            for file in sorted(ANSWERS.glob("*.toml")):
                listed, autograder = (
                    tomllib.loads(file.read_text("utf-8")),
                    SuiteAutograder(course, file.stem),
                )
                slips = [
                    {a["exercise"]: a["code"]}
                    for a in listed["answer"]
                    if a["kind"] == "code" and not a["right"]
                ]
                right, *work = (
                    as_bytes(notebook(autograder.assignment, listed["base"] | s))
                    for s in ({}, *slips)
                )
                for name, content in autograder.assignment.files.items():
                    write_atomically(bare / name, content)
                least += floor(bare, work, hidden_calls(autograder))
                before = spent.copy()
                grade_one(autograder, launcher, {"": right})  # the floor leaves out warming up too
                spent.subtract(spent - before)
                start = time.perf_counter()
                results = list(
                    local_pool(autograder, launcher, JOBS).grade({"": each} for each in work)
                )
                seconds += time.perf_counter() - start
                unlisted += [not any(v.mistake for v in r.exercises) for _, r in results]
    shares = ", ".join(f"{part} {spent[part] / spent['all']:.0%}" for part in list(PARTS)[1:])
    print(f"{len(unlisted)} students, {sum(unlisted)} with an unlisted slip")
    print(f"floor {least:.1f} s, Residuo {seconds:.1f} s, {seconds / least:.2f}; {shares}")


if __name__ == "__main__":
    main()
