"""The seven assignments. `.ci/run` verifies them on the synthetic cars, with a sweep of seeds."""

import pytest

from residuo.authoring.exercises import Kind
from residuo.course.assignment import load_assignment
from residuo.course.folder import Course
from residuo.release.verify.variants import variants
from tests.courses import REPOSITORY, residuo
from tests.verify.copies import edit

BUNDLED = Course.open(REPOSITORY)


@pytest.mark.slow
@pytest.mark.parametrize("name", BUNDLED.assignments)
def test_each_assignment_is_a_whole_lesson(name):
    exercises = load_assignment(BUNDLED, name).exercises
    kinds = [exercise.kind for exercise in exercises]
    assert {Kind.PLOT, Kind.WRITTEN} <= set(kinds)
    assert len(kinds) - kinds.count(Kind.WRITTEN) >= 6
    for exercise in (e for e in exercises if e.kind in (Kind.FUNCTION, Kind.VARIABLE)):
        assert sum(not variant.mistake for variant in variants(exercise)) >= 2, exercise.id


@pytest.mark.slow
def test_cars_verifies_on_the_real_data(course, real_cars):
    assert residuo(course.root, "data", "cars", real_cars).returncode == 0
    done = residuo(course.root, "verify", "cars", "--seeds", 3, "--jobs", 1)
    assert done.returncode == 0 and "cars" in done.stdout, done.stdout


@pytest.mark.slow
def test_a_broken_reference_and_a_broken_check_fail_the_command(course):
    edit(course, "reference/gradient_descent.py", "(y - y_hat) ** 2", "abs(y - y_hat)")
    edit(course, "graders/gradient_descent/predictors.py", "    compare(got, expected)\n", "")
    done = residuo(course.root, "verify", "gradient-descent", "--jobs", 1)
    said = " ".join(done.stdout.split())
    assert done.returncode == 1
    assert "mse_from_sklearn should earn full marks" in said
    assert "no-intercept earns full marks" in said
    assert residuo(course.root, "release", "gradient-descent", "--jobs", 1).returncode == 1
    assert not course.stage("release").exists()
