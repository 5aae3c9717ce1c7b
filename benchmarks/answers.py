"""Grades simulated students' answers that were written and labelled from the releases alone.

Each answer replaces one cell of a right notebook whose later answers reuse the earlier ones.
"""

import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from residuo.course.assignment import load_assignment
from residuo.course.cells import as_bytes
from residuo.course.confinement import launcher_for
from residuo.course.notebooks import notebook
from residuo.course.scaffold import make_course
from residuo.judge.notebook_grader import NotebookGrader
from residuo.judge.results import Result, Status
from residuo.messages import wording
from residuo.sandbox.launcher import Launcher

ANSWERS = Path(__file__).with_name("labelled")


def grade(notebook_grader: NotebookGrader, launcher: Launcher, cells: dict[str, str]) -> Result:
    return notebook_grader.grade(
        launcher, as_bytes(notebook(notebook_grader.assignment, cells)), False
    )


def tally(answer: dict[str, Any], result: Result, counts: Counter[str]) -> str:
    """Returns what was amiss, if anything."""
    automatic = {v.id: v for v in result.exercises if not v.written}
    own = automatic.pop(answer["exercise"])
    passed = own.status is Status.PASSED
    label = f"{'right' if answer['right'] else 'wrong'} {answer['kind']}"
    lost = {v.id: v.max_score - (v.score or 0) for v in automatic.values() if v.status != "passed"}
    counts[label] += 1
    counts[f"{label}, misjudged"] += passed != answer["right"]
    cause = "right answers" if answer["right"] else "slips"
    counts[f"points lost elsewhere after {cause}"] += sum(lost.values())  # type: ignore[assignment]
    faults = ["MISJUDGED"] * (passed != answer["right"]) + [f"KNOCK-ON {lost}"] * bool(lost)
    if not passed and not answer["right"]:
        counts["points lost by slips"] += own.max_score - (own.score or 0)  # type: ignore[assignment]
        told = "a named mistake" if own.mistake else "a line" if own.line else "neither"
        if not own.mistake and any(phrase.code == "only-line" for phrase in own.message):
            told = "the only line behind the wrong value"
        counts[f"{label}, given {told}"] += 1
        faults.append(told)
        if own.line and answer["line"] and own.line != answer["line"]:
            counts["lines other than the labelled one"] += 1
            faults.append(f"OTHER LINE than {answer['line']!r}")
    said = f"{own.mistake or ''} {wording('en')(own.message)}"
    return f"{', '.join(faults)} | {answer['why']} | {said}" if faults else ""


def main(folder: Path, names: list[str]) -> None:
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        course = make_course(Path(scratch) / "course", "en", seed=2027).with_timeout(5)
        with launcher_for(course, own_code=True) as launcher, ThreadPoolExecutor(2) as pool:
            for file in (f for f in sorted(folder.glob("*.toml")) if f.stem in (names or [f.stem])):
                listed = tomllib.loads(file.read_text(encoding="utf-8"))
                base, answers = listed["base"], listed["answer"]
                run = partial(
                    grade, NotebookGrader(course, load_assignment(course, file.stem)), launcher
                )
                results = pool.map(run, [base | {a["exercise"]: a["code"]} for a in answers])
                for number, (answer, result) in enumerate(zip(answers, results, strict=True)):
                    if said := tally(answer, result, counts):
                        print(f"{file.stem} {number} {answer['exercise']}: {said}", flush=True)
    for name, count in sorted(counts.items()):
        print(f"{count:8g}  {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ANSWERS, sys.argv[2:])
