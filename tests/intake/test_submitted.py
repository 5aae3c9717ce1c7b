from datetime import UTC, datetime

import pytest

from residuo.intake.submitted import submissions
from tests.term.simulated import make_course, write


def found(tmp_path, files):
    course = make_course(tmp_path)
    write(course.stage("release") / "hw1" / "hw1.ipynb", "blank")
    for name, content in files.items():
        write(course.work("submitted", "ana", "hw1") / name, content)
    (submission,) = submissions(course, "hw1")
    return submission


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
    assert found(tmp_path, files).notebook.read_text() == "A"


def test_an_untouched_release_alone_is_graded(tmp_path):
    assert found(tmp_path, {"hw1.ipynb": "blank"}).notebook is not None


@pytest.mark.parametrize("names", [["hw1.ipynb", "other.ipynb"], ["a.html", "a.pdf"]])
def test_without_one_notebook_the_candidates_are_listed(tmp_path, names):
    submission = found(tmp_path, {name: name for name in names} | {"timestamp.txt": ""})
    assert submission.notebook is None
    assert [path.name for path in submission.candidates] == names


def test_a_link_is_not_a_notebook(tmp_path):
    folder = found(tmp_path, {"a.pdf": ""}).folder
    (folder / "hw1.ipynb").symlink_to(write(tmp_path / "other.ipynb", "E"))
    assert found(tmp_path, {}).notebook is None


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
    submitted_at = found(tmp_path, {"timestamp.txt": text}).submitted_at
    assert submitted_at == datetime(2027, 3, 16, 2, tzinfo=UTC)


def test_an_unreadable_timestamp_names_its_file(tmp_path):
    submission = found(tmp_path, {"timestamp.txt": "yesterday"})
    assert submission.submitted_at is None
    assert "timestamp.txt: 'yesterday' is not a date" in submission.time_fault
