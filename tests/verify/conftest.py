import pytest

from tests.toy import make_toy_course


@pytest.fixture
def own_toy(tmp_path):
    """A toy course that the test may change."""
    return make_toy_course(tmp_path / "toy")
