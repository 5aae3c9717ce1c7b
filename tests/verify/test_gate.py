import pytest

from residuo.course.folder import CONFIG, Course
from residuo.release import gate
from residuo.sync.opening import open_term
from tests.verify.copies import edit


class Counting:
    """A launcher that notes whether anything used it."""

    def __init__(self, launcher):
        self.launcher, self.uses = launcher, 0

    def __getattr__(self, name):
        self.uses += 1
        return getattr(self.launcher, name)


def release(course, name, launcher, jobs):
    with open_term(course) as term:
        [outcome] = gate.release(term, [name], launcher, jobs)
    return outcome


def runs_notebooks(course, launcher):
    counting = Counting(launcher)
    lines, released = release(Course.open(course.root), "toy", counting, jobs=1)
    assert released, lines
    return counting.uses > 0


def test_what_does_not_verify_is_not_released_however_often_it_is_tried(own_toy, launcher):
    edit(own_toy, "reference/toy.py", "v**2", "v")
    for _ in range(2):
        lines, released = release(own_toy, "toy", launcher, jobs=1)
        assert not released
        assert "not-squared earns full marks" in "\n".join(lines)
    assert not own_toy.stage("release").exists()


def test_a_refusal_leaves_the_earlier_release_alone(own_toy, launcher):
    assert runs_notebooks(own_toy, launcher)
    before = (own_toy.stage("release") / "toy.zip").read_bytes()
    edit(own_toy, "reference/toy.py", "v**2", "v")
    assert not release(own_toy, "toy", launcher, jobs=1)[1]
    assert (own_toy.stage("release") / "toy.zip").read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [
        ("reference/toy.py", "v**2", "v * v"),
        ("graders/toy.py", "size=20", "size=21"),
        ("assignments/toy.md", "A toy", "The toy"),
        ("datasets/points.py", "1.5", "1.25"),
        (CONFIG, "987654321", "5"),
    ],
    ids=lambda change: change[0],
)
@pytest.mark.slow
def test_the_proof_is_repeated_only_after_a_change(own_toy, launcher, change):
    assert runs_notebooks(own_toy, launcher)
    assert not runs_notebooks(own_toy, launcher)
    edit(own_toy, *change)
    assert runs_notebooks(own_toy, launcher)
