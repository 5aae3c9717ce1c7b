"""nbgrader and Residuo side by side: python -m benchmarks.versus light|plots [STUDENTS]"""

import csv
import json
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from .floor import floor
from .measure import prepare, run
from .nbgrader_course import make_course


def main(name: str, students: Annotated[int, typer.Argument()] = 100, peer: bool = True) -> None:
    """Without `peer`, nbgrader grades only one notebook."""
    prepare()
    with tempfile.TemporaryDirectory() as folder:
        theirs, ours, single = (Path(folder) / part for part in ("theirs", "ours", "single"))
        submissions = make_course(theirs, name, students)
        for copy in ours, single:
            shutil.copytree(theirs, copy)
        notebook = min(single.glob("submitted/*/*/*.ipynb"))
        student = notebook.parents[1].name
        run(single, "residuo", "check", name, notebook)  # a new machine first lists its fonts
        one = run(single, "nbgrader", "autograde", name, "--student", student).seconds
        check = run(single, "residuo", "check", name, notebook).seconds
        print(f"One notebook: nbgrader autograde {one:.1f} s, residuo check {check:.1f} s")

        least = floor(ours, submissions)
        graded = run(ours, "residuo", "grade", name, "--json")
        print(
            f"{students} notebooks: floor {least:.1f} s, Residuo {graded.seconds:.1f} s", flush=True
        )
        if not peer:
            return
        slow = run(theirs, "nbgrader", "autograde", name).seconds
        print(f"nbgrader {slow:.1f} s: {slow / graded.seconds:.1f} times as long")

        run(theirs, "nbgrader", "export")
        rows = csv.DictReader((theirs / "grades.csv").read_text().splitlines())
        expected = {row["student_id"]: float(row["score"]) for row in rows}
        if {item["student"]: item["score"] for item in json.loads(graded.output)} != expected:
            raise SystemExit("The scores differ.")
        print(
            f"All {len(expected)} scores agree; they take the values {sorted({*expected.values()})}"
        )


if __name__ == "__main__":
    typer.run(main)
