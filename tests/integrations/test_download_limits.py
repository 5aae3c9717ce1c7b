import zipfile

import pytest

from residuo.errors import UsageError
from residuo.integrations.downloads import arrange, files
from tests.simulated import (
    hand_in,
    make_course,
    moodle,
    submitted,
    take_in,
    tree,
    write,
    zipped,
)


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path)


def test_paths_that_leave_the_download_are_listed_and_not_written(course, tmp_path):
    escapes = ["../x.ipynb", "ana/../../x.ipynb", "..\\x.ipynb", f"{tmp_path}/x.ipynb"]
    intake = hand_in(course, {"eva.ipynb": "E", **dict.fromkeys(escapes, "X")})
    assert [item.attention for item in intake.skipped] == [True] * 4
    assert b"X" not in tree(tmp_path).values()


def test_links_are_not_followed(course, tmp_path):
    write(tmp_path / "source" / "eva.ipynb", "E")
    (tmp_path / "source" / "ana.ipynb").symlink_to(write(tmp_path / "private.ipynb", "private"))
    intake = take_in(course, "hw1", tmp_path / "source")
    assert intake.taken == ("ana", "eva")
    assert submitted(course) == {"eva/hw1/hw1.ipynb": "E"}


@pytest.mark.parametrize(("limit", "value"), [("MAX_BYTES", 1500), ("MAX_FILES", 1)])
def test_a_download_over_the_limits_is_refused_whole(course, monkeypatch, limit, value):
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(UsageError, match="in parts"):
        hand_in(course, {"ana.ipynb": "A" * 1000, "eva.ipynb": "E" * 1000})
    assert not course.stage("submitted").exists()


def test_one_students_bad_zip_does_not_stop_the_class(course, monkeypatch):
    monkeypatch.setattr(files, "MAX_STUDENT_BYTES", 10_000)
    monkeypatch.setattr(arrange, "MAX_STUDENT_BYTES", 10_000)
    deep = zipped({"x.ipynb": "D"})
    for _ in range(4):
        deep = zipped({"x.zip": deep})
    intake = hand_in(
        course,
        {
            moodle("Bomb", 1, "x.zip"): zipped({"x.ipynb": "0" * 1_000_000}),
            moodle("Cut", 2, "x.zip"): zipped({"x.ipynb": "C"})[:30],
            moodle("Deep", 3, "x.zip"): deep,
            moodle("Fine", 4): "F",
            moodle("Huge", 5): "0" * 20_000,
        },
    )
    assert intake.taken == ("bomb", "cut", "deep", "fine", "huge")
    notebooks = [name for name in tree(course.stage("submitted")) if name.endswith(".ipynb")]
    assert notebooks == ["fine/hw1/hw1.ipynb"]
    reasons = " ".join(item.reason for item in intake.skipped)
    assert all(word in reasons for word in ("expands", "damaged", "inside more", "over the limit"))


def test_a_member_that_is_larger_than_it_says_is_not_read(course, tmp_path):
    source = tmp_path / "lying.zip"
    with zipfile.ZipFile(source, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ana.ipynb", "0" * 1_000_000)
        archive.infolist()[0].file_size = 10
    assert "cannot be read" in take_in(course, "hw1", source).skipped[0].reason
    assert submitted(course) == {}


def test_awkward_support_files_are_all_kept(course):
    names = ["p.ipynb", "a", "a/b", "A/B", "what?.txt", "x" * 300 + ".txt"]
    hand_in(course, {moodle("Ana", 1, name): name for name in names}, notebooks=["p.ipynb"])
    assert sorted(submitted(course).values()) == sorted(names)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.zip", zipped({"ana.ipynb": "A"})[:40], "damaged"),
        ("empty.zip", zipped({}), "no submissions"),
        ("all.rar", b"Rar!", "not a folder, a zip or a notebook"),
        ("absent.zip", None, "No such file"),
    ],
    ids=["cut", "empty", "rar", "absent"],
)
def test_an_unusable_source_is_refused_with_the_cause(course, tmp_path, name, content, cause):
    if content is not None:
        write(tmp_path / name, content)
    with pytest.raises(UsageError, match=cause):
        take_in(course, "hw1", tmp_path / name)
