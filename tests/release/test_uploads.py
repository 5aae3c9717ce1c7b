"""Where the files go that a teacher drops on the site."""

from pathlib import PurePosixPath

import pytest

from residuo.course.cells import as_bytes
from residuo.course.folder import Course, Settings
from residuo.errors import UsageError
from residuo.release.drafts import uploads
from residuo.release.drafts.draft import DraftFolder
from tests.simulated import write, zipped
from tests.solved.homework import document

READS = as_bytes(document('pd.read_csv("data/trees.csv")'))


@pytest.fixture
def draft(tmp_path):
    return DraftFolder(Course(tmp_path / "course", Settings(), config=None), "trees")


def drop(draft, data, solved=READS):
    scratch = draft.course.root.with_name(f"upload-{draft.read().revision}")
    notebooks = {"solved": write(scratch / "mine.ipynb", solved)} if solved else {}
    files = {
        name: write(scratch / str(number) / PurePosixPath(name).name, content)
        for number, (name, content) in enumerate(data.items())
    }
    uploads.take_in(draft, uploads.stage(draft, notebooks, files, scratch / "staged"), False)


@pytest.mark.parametrize(
    ("data", "wanted"),
    [
        ({"trees.csv": "1"}, ["data/trees.csv"]),
        ({"data/trees.csv": "1", "data/.DS_Store": ""}, ["data/trees.csv"]),
        ({"hw/data/trees.csv": "1", "hw/notes.txt": ""}, ["data/trees.csv", "notes.txt"]),
        ({"all.zip": zipped({"a/hw/mine.ipynb": "", "a/hw/x/y.csv": "1"})}, ["x/y.csv"]),
        ({"all.zip": zipped({"../up.csv": "1", "trees.csv": "1"})}, ["data/trees.csv"]),
    ],
)
def test_data_goes_where_the_notebook_looks_for_it(draft, data, wanted):
    drop(draft, data)
    assert draft.data_files() == wanted


def test_a_zip_that_the_notebook_reads_stays_closed(draft):
    drop(draft, {"t.zip": zipped({"t.csv": "1"})}, as_bytes(document('pd.read_csv("t.zip")')))
    assert draft.data_files() == ["t.zip"]


def test_the_one_notebook_of_a_folder_is_the_solved_one(draft):
    drop(draft, {"hw/Tarea.ipynb": READS, "hw/data/trees.csv": "1"}, solved=None)
    assert (draft.read().solved, draft.data_files()) == ("Tarea.ipynb", ["data/trees.csv"])


def test_a_file_that_comes_alone_takes_the_place_of_its_namesake(draft):
    joins = as_bytes(document('pd.read_csv(Path("data") / "trees.csv")'))
    drop(draft, {"data/trees.csv": "old", "data/other.csv": "1"}, joins)
    drop(draft, {"trees.csv": "new"}, solved=None)
    assert draft.data_files() == ["data/other.csv", "data/trees.csv"]
    assert (draft.files / "data/trees.csv").read_text() == "new"


@pytest.mark.parametrize(
    ("data", "solved", "fault"),
    [
        ({"/etc/x.csv": "1"}, READS, "does not stay within"),
        ({"a\\..\\..\\x.csv": "1"}, READS, "does not stay within"),
        ({"data": "1", "data/y.csv": "1"}, READS, "would both be data"),
        ({"big.zip": zipped({"big.csv": "0" * 1_100_000})}, READS, "more than 1 MB"),
        ({"broken.zip": "PK"}, READS, "broken.zip"),
        ({}, b"{", "mine.ipynb is not a Jupyter notebook"),
        ({"x.csv": "1"}, None, "no notebook"),
        ({"a.ipynb": READS, "b.ipynb": READS}, None, "several notebooks"),
    ],
)
def test_a_bad_upload_is_refused_and_leaves_nothing(draft, monkeypatch, data, solved, fault):
    monkeypatch.setattr(uploads, "MAX_MB", 1)
    with pytest.raises(UsageError, match=fault):
        drop(draft, data, solved)
    assert not draft.course.root.exists()
