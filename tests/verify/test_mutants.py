"""The measure in benchmarks/mutants.py, and the graders by that measure."""

import subprocess
import sys

import pytest

from benchmarks import mutants as benchmark
from benchmarks.mutants import Fate, Trial
from benchmarks.mutation import Mutant, mutants
from residuo.course.assignment import load_assignment
from tests.courses import REPOSITORY
from tests.verify.copies import edit


def trial(course, id):
    assignment = load_assignment(course, "gradient-descent")
    [exercise] = (exercise for exercise in assignment.exercises if exercise.id == id)
    return Trial(assignment, exercise, seed=7)


def test_a_mutant_differs_in_one_place():
    changes = {mutant.change for mutant in mutants("def f(a, b):\n    return a - b")}
    assert changes == {f"return {e}" for e in ("a + b", "b - a", "a", "b", "a - a", "b - b")}


@pytest.mark.parametrize(
    ("body", "fate"),
    [
        ("return ((y_hat - y) ** 2).mean()", Fate.EQUIVALENT),
        ("return ((y_hat - y) ** 2).sum()", Fate.CAUGHT),
        ("return ((y_hat - y) ** 2).mean() * (len(y) < 100)", Fate.ESCAPED),
        ("return y.absent", Fate.CRASHES),
        ("while True: pass", Fate.CRASHES),
    ],
)
def test_each_fate_is_told(shared_course, monkeypatch, body, fate):
    if "while" in body:
        monkeypatch.setattr(benchmark, "CPU_SECONDS", 0.05)
    mutant = Mutant(f"def answer(y, y_hat):\n    {body}", body)
    assert trial(shared_course, "mse").fate(mutant) is fate


def test_weak_inputs_let_mutants_escape(course):
    def escaped():
        tried = trial(course, "mse")
        return [m.change for m in mutants(tried.source) if tried.fate(m) is Fate.ESCAPED]

    assert escaped() == []
    weak = "@mse.inputs\ndef weak(rng):\n    yield np.ones(2), np.zeros(2)\n\n\n@mse.alternative"
    edit(course, "graders/gradient_descent/loss.py", "@mse.alternative", weak)
    assert "return np.median((y - y_hat) ** 2)" in escaped()


@pytest.mark.slow
def test_no_mutant_of_the_reference_escapes():
    command = [sys.executable, "-m", "benchmarks.mutants"]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    page = (REPOSITORY / "docs" / "reference" / "graders.md").read_text(encoding="utf-8")
    total = next(line.split()[0] for line in done.stdout.splitlines() if line.endswith(" mutants"))
    assert f"{int(total):,} mutants" in page
