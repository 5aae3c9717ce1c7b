from datetime import UTC, datetime

import pytest

from residuo.submissions.files import read_submission
from residuo.sync.opening import current, open_term
from tests.simulated import grades_of, make_course, write


def put(tmp_path, files):
    course = make_course(tmp_path)
    write(course.stage("release") / "hw1" / "hw1.ipynb", "blank")
    for name, content in files.items():
        write(course.work("submitted", "ana", "hw1") / name, content)
    return course


def found(tmp_path, files):
    with open_term(course := put(tmp_path, files)) as term:
        return read_submission(term, current(term, "hw1").counting("ana"), course)


@pytest.mark.parametrize(
    "files",
    [
        {"tarea (1).ipynb": "A"},
        {"sub/TAREA.IPYNB": "A", "notes.pdf": ""},
        {"a.ipynb": "A", "copy/a.ipynb": "A"},
        {"a.ipynb": "A", "hw1.ipynb": "blank"},
        {
            "a.ipynb": "A",
            ".ipynb_checkpoints/a.ipynb": "1",
            "__MACOSX/a.ipynb": "2",
            "._a.ipynb": "",
        },
    ],
)
def test_the_students_notebook_is_found(tmp_path, files):
    assert found(tmp_path, files) == {"notebook": b"A"}


def test_an_untouched_release_alone_is_graded(tmp_path):
    assert found(tmp_path, {"hw1.ipynb": "blank"}) == {"notebook": b"blank"}


@pytest.mark.parametrize("names", [["hw1.ipynb", "other.ipynb"], ["a.html", "a.pdf"]])
def test_without_one_notebook_the_candidates_are_listed(tmp_path, names):
    cause = found(tmp_path, {name: name for name in names} | {"timestamp.txt": ""})
    assert cause.details["files"] == ", ".join(names)


def test_a_link_is_not_a_notebook(tmp_path):
    folder = put(tmp_path, {"a.pdf": ""}).work("submitted", "ana", "hw1")
    (folder / "hw1.ipynb").symlink_to(write(tmp_path / "other.ipynb", "E"))
    assert found(tmp_path, {}).code == "none"


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-16 02:00:00.000000 UTC",
        "2027-03-16 02:00:00\n",
        "2027-03-15T20:00:00-06:00",
        "2027-03-15 20:00:00 -0600",
        "2027-03-15 20:00:00 America/Mexico_City",
    ],
)
def test_the_timestamps_zone_is_honoured(tmp_path, text):
    submitted_at = grades_of(put(tmp_path, {"timestamp.txt": text}))["ana"].submitted_at
    assert submitted_at == datetime(2027, 3, 16, 2, tzinfo=UTC)
