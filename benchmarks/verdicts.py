"""Records verdicts, to show which ones a change to the engine moves.

    python -m benchmarks.verdicts before.json
    python -m benchmarks.verdicts after.json --against before.json

It grades the labelled answers, and a simulated class of each bundled assignment. A record keeps
its notebooks, so that a later run grades the very same ones.
"""

import argparse
import json
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from residuo.course.assignment import Assignment
from residuo.course.cells import as_bytes
from residuo.course.confinement import launcher_for
from residuo.course.notebooks import notebook
from residuo.course.scaffold import make_course
from residuo.judge.autograder import SuiteAutograder, grade_one
from residuo.judge.results import Verdict
from residuo.lifecycle.demo.simulate import simulated_class
from residuo.messages import wording

LABELLED = Path(__file__).with_name("labelled")
CLASS_SIZE = 30

Record = dict[str, dict[str, Any]]  # by assignment, notebook and exercise


def notebooks(assignment: Assignment) -> dict[str, str]:
    listed = tomllib.loads((LABELLED / f"{assignment.name}.toml").read_text(encoding="utf-8"))
    made = dict(simulated_class(assignment, CLASS_SIZE))
    for number, answer in enumerate(listed["answer"]):
        cells = listed["base"] | {answer["exercise"]: answer["code"]}
        made[f"labelled-{number}"] = as_bytes(notebook(assignment, cells))
    return {student: content.decode(errors="replace") for student, content in made.items()}


def summary(verdict: Verdict) -> dict[str, Any]:
    return {
        "status": verdict.status,
        "score": verdict.score,
        "mistake": verdict.mistake,
        "line": verdict.line,
        "follows_from": list(verdict.follows_from),
        "withheld": not verdict.public or verdict.public.withheld,
        "message": wording("en")(verdict.message),
    }


def record(names: list[str], work: dict[str, dict[str, str]]) -> Record:
    """`work` has the notebooks to grade, by assignment. Those that it lacks are made and added."""
    found: Record = {}
    with tempfile.TemporaryDirectory() as scratch:
        course = make_course(Path(scratch) / "course", "en", seed=2027).with_timeout(5)
        with launcher_for(course) as launcher, ThreadPoolExecutor(2) as pool:
            for name in names or course.assignments:
                grader = SuiteAutograder(course, name)
                work[name] = work.get(name) or notebooks(grader.assignment)
                jobs = {
                    student: pool.submit(grade_one, grader, launcher, {"": text.encode()}, False)
                    for student, text in work[name].items()
                }
                for student, job in jobs.items():
                    automatic = (each for each in job.result().exercises if not each.written)
                    found |= {f"{name} {student} {each.id}": summary(each) for each in automatic}
    return found


def report_moves(before: Record, after: Record) -> None:
    moved = Counter[str]()
    for answer, now in after.items():
        for field, value in now.items():
            if value != before[answer][field]:
                moved[field] += 1
                print(f"{answer}, {field}:\n  - {before[answer][field]}\n  + {value}")
    print(f"moved: {dict(moved) or 'nothing'}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Record verdicts, and compare two records.")
    parser.add_argument("output", type=Path)
    parser.add_argument("assignments", nargs="*")
    parser.add_argument("--against", type=Path, help="an earlier record")
    options = parser.parse_args()
    earlier = json.loads(options.against.read_text()) if options.against else {"notebooks": {}}
    verdicts = record(options.assignments, earlier["notebooks"])
    options.output.write_text(json.dumps({"verdicts": verdicts, "notebooks": earlier["notebooks"]}))
    if options.against:
        report_moves(earlier["verdicts"], verdicts)
    in_review = sum(verdict["score"] is None for verdict in verdicts.values())
    print(f"{len(verdicts)} verdicts, {in_review} without a score")


if __name__ == "__main__":
    main()
