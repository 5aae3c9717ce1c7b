import pytest

from residuo.archives import zipped
from residuo.submissions import project_uploads
from residuo.submissions.on_site import Refusal
from residuo.submissions.project_uploads import project_files

NOTEBOOK = "Ana Simulada.ipynb", b"notebook"
DATA = zipped({"data/a.csv": b"a"})
FOLDER = {"mine/Ana.ipynb": b"notebook", "mine/data/a.csv": b"a"}
LITTER = {"__MACOSX/mine/._Ana.ipynb": b"", "mine/.ipynb_checkpoints/Ana.ipynb": b""}


@pytest.mark.parametrize(
    ("uploads", "paths"),
    [
        ([NOTEBOOK], {"final.ipynb"}),
        ([NOTEBOOK, ("an\u0303o?.csv", b"")], {"final.ipynb", "año_.csv"}),
        (list(FOLDER.items()), {"final.ipynb", "data/a.csv"}),
        ([("a.ZIP", zipped(FOLDER | LITTER)), ("b", b"")], {"final.ipynb", "data/a.csv", "b"}),
        ([NOTEBOOK, ("data.zip", DATA)], {"final.ipynb", "data.zip", "data/a.csv"}),
        ([("p\\code\\a.ipynb", b""), ("p\\a.csv", b"")], {"code/final.ipynb", "a.csv"}),
    ],
)
def test_files_keep_their_places_around_the_notebook(uploads, paths):
    assert project_files("final", uploads).keys() == paths


@pytest.mark.parametrize(
    ("further", "cause"),
    [
        ([("b.ipynb", b"")], "only one notebook"),
        ([("../a.csv", b"")], "cannot be used"),
        ([("a.zip", zipped({"/a.csv": b""}))], "cannot be used"),
        ([("timestamp.txt", b"2020-01-01")], "cannot be used"),
        ([("long/" * 60 + "a.csv", b"")], "cannot be used"),
        ([("a.csv", b"1"), ("A.csv", b"2")], "Rename one"),
        ([("data", b""), ("data/a.csv", b"")], "Rename one"),
        ([("a.zip", DATA[:-30])], "damaged"),
        ([("a.zip", zipped({"a.csv": bytes(10**6)}))], "once it is unzipped"),
        ([(f"{number}.csv", b"") for number in range(200)], "200 files"),
    ],
)
def test_what_cannot_be_kept_whole_is_refused(further, cause, monkeypatch):
    monkeypatch.setattr(project_uploads, "MAX_UNZIPPED_MB", 1)
    with pytest.raises(Refusal, match=cause):
        project_files("final", [NOTEBOOK, *further])


def test_data_alone_is_refused():
    with pytest.raises(Refusal, match="no notebook"):
        project_files("final", [("data.zip", DATA)])
