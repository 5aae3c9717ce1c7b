from pathlib import Path

import pytest

from residuo.errors import UsageError
from residuo.pages.feedback import render_feedback
from residuo.record.store import load_result, save_result
from residuo.results import Example, Standing
from tests.term.simulated import make_course, write

# Courses hold files like this one. It never changes; a new format gets a file of its own.
FORMAT_1 = Path(__file__).with_name("format-1.jsonl").read_bytes()


def stored(tmp_path, content):
    course = make_course(tmp_path)
    write(course.root / "results" / "quiz" / "simulated.jsonl", content)
    return course, load_result(course, "quiz", "simulated", cells=True)


def test_a_result_of_format_1_opens(tmp_path):
    course, result = stored(tmp_path, FORMAT_1)
    assert (result.score, result.max_score, len(result.cells)) == (1, 8, 2)
    assert result.exercises[0].example == Example((("v", "[1, 3]"),), "1", "2")
    assert "You divided by n." in render_feedback(Standing.unrecorded(result), "en")
    save_result(course, result)
    assert load_result(course, "quiz", "simulated", cells=True) == result


def test_a_newer_format_is_refused(tmp_path):
    with pytest.raises(UsageError, match="newer Residuo"):
        stored(tmp_path, b'{"format": 999}\n')


@pytest.mark.parametrize("length", [0, 5, 200])
def test_a_result_that_was_cut_short_counts_as_none(tmp_path, length):
    assert stored(tmp_path, FORMAT_1[:length])[1] is None
