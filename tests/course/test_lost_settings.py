import pytest

from residuo.course.folder import CONFIG, LAST_SETTINGS, Course
from residuo.errors import UsageError
from residuo.server.settings import change_settings
from residuo.sync.opening import open_term
from tests.quiz import DUE, quiz_course
from tests.simulated import write


def use(folder):
    with open_term(Course.open(folder)):
        pass


@pytest.mark.parametrize("left", [None, "", "# c.Residuo.seed = 1\nc = get_config()\n"])
def test_a_course_that_has_lost_its_settings_stops_and_has_a_copy(tmp_path, left):
    course = quiz_course(tmp_path, DUE)
    use(tmp_path)
    (tmp_path / CONFIG).unlink()
    if left is not None:
        write(tmp_path / CONFIG, left)
    with pytest.raises(UsageError, match=f"has had settings.*{LAST_SETTINGS}"):
        Course.open(tmp_path)
    write(tmp_path / CONFIG, (tmp_path / LAST_SETTINGS).read_bytes())
    assert Course.open(tmp_path).settings == course.settings


def test_a_plain_nbgrader_course_needs_none_and_may_remove_its_last_on_the_site(tmp_path):
    write(tmp_path / "source" / "ps" / "ps.ipynb", "{}")
    use(tmp_path)
    for zone in "UTC", None:
        change_settings(tmp_path, {("timezone",): zone})
        use(tmp_path)
        assert Course.open(tmp_path).settings.timezone == zone
