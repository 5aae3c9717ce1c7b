from contextlib import nullcontext

import pytest

from residuo.cli import authoring, course
from residuo.course import bundled
from residuo.course.scaffold import make_course
from tests.lifecycle.bundle import make_bundle
from tests.teacher import Teacher
from tests.web.conftest import open_site  # noqa: F401


@pytest.fixture(autouse=True)
def _one_launcher(monkeypatch, launcher):
    for module in authoring, course:
        monkeypatch.setattr(module, "launcher_for", lambda *_, **__: nullcontext(launcher))


@pytest.fixture
def ours(tmp_path, monkeypatch):
    """Stands for the bundled course. Editing it is a new release."""
    made = make_bundle(tmp_path / "ours")
    monkeypatch.setattr(bundled, "BUNDLED", made.root)
    return made


@pytest.fixture
def her(ours, tmp_path, launcher):
    """A teacher who took the quiz."""
    return Teacher(make_course(tmp_path / "course", "en", 7, ["quiz"]), launcher)
