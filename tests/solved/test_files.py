"""The files that come into a course with a notebook, and who gets each."""

import json
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest

from residuo import contents
from residuo.course.solved.copying import course_copy
from residuo.course.solved.files import surroundings
from residuo.errors import Faults
from residuo.release.files import release_files
from residuo.sandbox.guards import missing_confinement
from tests.courses import filled_notebook, hand_in
from tests.simulated import write
from tests.solved.homework import Homework, course_with, document
from tests.teacher import Teacher

FILES = {
    "data/a.csv": "1",
    "data/b.csv": "2",
    "data/notes.txt": "3",
    "out.csv": "4",
    "answers.csv": "5",
    "lookup.csv": "6",
    "plan.png": "",
    "model.png": "",
    "mine.py": "def load(): return open('data/a.csv').read()",
    "solutions.py": "import mine\nX = open('lookup.csv').read()",
    "../up.csv": "7",
    "../shelf/c.csv": "8",
}
EXERCISE = "\n---\n# exercise: q\nx = 1\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads") / "hw"
    for name, text in FILES.items():
        write(folder / name, text)
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        database.execute("create table t as select 1 as x")
    return folder


@pytest.fixture
def copy(shared_course, launcher, folder):
    """Gives the lists of files and the code of the course's copy of a notebook."""

    def copy_of(text, within=None, folder=folder):
        files = course_copy(
            shared_course, document(text), folder / "hw.ipynb", "a/hw.ipynb", within
        )
        made = json.loads(files.pop("a/hw.ipynb"))
        lists = {key: names for key, names in made["metadata"]["residuo"].items() if names}
        assert sorted(files) == sorted(f"a/{name}" for names in lists.values() for name in names)
        return lists, "".join(made["cells"][0]["source"])

    return copy_of


@pytest.mark.parametrize(
    ("code", "names"),
    [
        (
            "import pathlib\n[f.read_text() for f in pathlib.Path('data').glob('*.csv')]",
            "a.csv b.csv",
        ),
        ("import mine\nmine.load()", "a.csv mine.py"),
        ("import sqlite3\nsqlite3.connect('shop.db').execute('select * from t')", "shop.db"),
        ("open('out.csv', 'w').write('1')\nopen('out.csv')\nprint('see lookup.csv')", ""),
        ("import os\nopen(os.path.join('..', 'shelf', 'c.csv'))", "c.csv"),
    ],
)
def test_what_it_reads_comes_along_and_its_results_do_not(copy, folder, code, names):
    lists, _ = copy(code + EXERCISE)
    assert [name.removeprefix("data/") for name in lists.get("files", [])] == names.split()
    assert (folder / "out.csv").read_text() == FILES["out.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports such a reading")
def test_a_file_that_is_opened_from_c_comes_along(copy):
    lists, _ = copy("import ctypes\nctypes.CDLL(None).open(b'data/b.csv', 0)" + EXERCISE)
    assert lists == {"files": ["data/b.csv"]}


def test_paths_that_students_lack_are_rewritten(copy):
    code = "open('{}'), open('{}'), open('{}'), open(f'{}/{{\"c\"}}.csv'), open('sub/lookup.csv')"
    theirs = (
        "../up.csv",
        "/content/drive/out.csv",
        "https://example.invalid/answers.csv",
        "../shelf",
    )
    lists, rewritten = copy(code.format(*theirs) + EXERCISE)
    assert lists == {"files": ["answers.csv", "out.csv", "shelf/c.csv", "sub/lookup.csv", "up.csv"]}
    assert rewritten == code.format("up.csv", "out.csv", "answers.csv", "shelf")


def test_two_files_of_one_name_are_not_taken_for_each_other(copy, tmp_path):
    write(tmp_path / "hw" / "a.csv", "1")
    write(tmp_path / "a.csv", "2")
    with pytest.raises(Faults, match=r"two files called a\.csv"):
        copy("open('a.csv'), open('../a.csv')" + EXERCISE, folder=tmp_path / "hw")


@pytest.mark.skipif(sys.platform == "win32", reason="no name there has a colon")
def test_a_name_with_a_colon_is_not_taken_for_a_url(copy, tmp_path):
    write(tmp_path / "logs" / "10:30.txt", "1")
    lists, _ = copy("import glob\nopen(*glob.glob('logs/*'))" + EXERCISE, folder=tmp_path)
    assert lists == {"files": ["logs/10:30.txt"]}


def test_nothing_comes_from_outside_an_upload(copy, tmp_path):
    upload, private = tmp_path / "upload", write(tmp_path / "private" / "p.csv", "1")
    write(upload / "own.csv", "2")
    (upload / "link.csv").symlink_to(private)
    (upload / "linked").symlink_to(private.parent)
    paths = "own.csv", "link.csv", "linked/p.csv", "../private/p.csv", private.as_posix()
    code = "\n".join(f"open('{path}')" for path in paths)
    text = " ".join(f"![]({path})" for path in paths)
    lists, _ = copy(f"{code}\n---\n:{text}{EXERCISE}", within=upload, folder=upload)
    assert lists == {"files": ["own.csv"]}


def test_a_folder_too_large_to_list_is_still_read(copy, monkeypatch):
    monkeypatch.setattr(surroundings, "MAX_ENTRIES", 0)
    assert copy("import mine\nmine.load()" + EXERCISE)[0] == {"files": ["data/a.csv", "mine.py"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            ":Read `out.csv`, and give your answers. ![](plan.png)\n---\n"
            "# exercise: q\nimport solutions\nx = open('out.csv'), open('answers.csv')\n---\n"
            ":<!-- exercise: why -->\nAs here: ![](model.png)",
            {
                "files": ["out.csv", "plan.png"],
                "kept_back": ["answers.csv", "lookup.csv", "mine.py", "model.png", "solutions.py"],
            },
        ),
        (
            ":Load it, with `mine.load`.\n---\n# exercise: q\nimport mine\nx = mine.load()",
            {"files": ["data/a.csv", "mine.py"]},
        ),
        (
            ":Load it.\n---\n# exercise: q\nx = open('out.csv')\n---\n"
            "# exercise: r hidden=data/b.csv\ny = open('lookup.csv')",
            {"files": ["out.csv"], "kept_back": ["lookup.csv"], "test_data": ["data/b.csv"]},
        ),
    ],
)
def test_students_get_what_the_task_needs_and_nothing_of_the_solution(copy, text, expected):
    assert copy(text)[0] == expected


def test_a_handout_that_imports_the_solutions_is_refused(copy):
    with pytest.raises(Faults, match=r"cell 1: it imports solutions\.py"):
        copy("import solutions" + EXERCISE)


@pytest.mark.slow
def test_a_mistake_is_followed_through_a_solution_that_uses_a_kept_back_module(tmp_path, launcher):
    text = (
        ":Put the mean of 1, 2 and 4 in `mean`.\n---\n"
        "# exercise: mean\nfrom key import average\nmean = average([1, 2, 4])\n---\n"
        ":Put its square in `square`.\n---\n# exercise: square\nsquare = mean**2"
    )
    course = course_with(tmp_path, text, {"key.py": "def average(v): return sum(v) / len(v)"})
    place = tmp_path / "assignments" / "hw" / "hw.ipynb"
    write(place, place.read_text().replace('"files"', '"kept_back"'))
    homework = Homework(course, launcher)
    assert "key.py" not in release_files(homework.notebook_grader)
    assert [each.score for each in homework.grade(mean="mean = 3.5").exercises] == [0, 1]
    assert homework.grade().exercises[0].score != 1


@pytest.mark.slow
def test_large_data_is_released_and_graded(tmp_path, launcher, monkeypatch):
    monkeypatch.setattr(contents, "MAX_IN_MEMORY", 5_000)
    numbers = " ".join(map(str, range(3_000)))
    text = ":Count n.txt in `x`.\n---\n# exercise: q\nx = len(open('n.txt').read().split())"
    teacher = Teacher(course_with(tmp_path / "course", text, {"n.txt": numbers}), launcher)
    teacher("release", status=0)
    with zipfile.ZipFile(teacher.root / "release" / "hw.zip") as archive:
        assert archive.read("hw/n.txt").decode() == numbers
    hand_in(teacher.course, "ana", "hw", filled_notebook(teacher.course, "hw"))
    assert teacher("grade", "hw", "--json").items["ana"]["score"] == 1


@pytest.mark.slow
@pytest.mark.skipif(bool(missing_confinement()), reason="only confinement shares files")
def test_an_answer_after_a_refused_write_to_shared_data_needs_review(
    tmp_path, launcher, monkeypatch
):
    monkeypatch.setattr(contents, "MAX_IN_MEMORY", 0)
    text = ":Add 1 to n.txt in `x`.\n---\n# exercise: q\nx = float(open('n.txt').read()) + 1"
    homework = Homework(course_with(tmp_path, text, {"n.txt": "2.5"}), launcher)
    # Like a library written in C, it opens the shared file itself.
    writing = "import os\nopen(os.path.realpath('n.txt'), 'w').write('3.5')"
    [verdict] = homework.grade(q=f"{writing}\nx = float(open('n.txt').read())").exercises
    assert verdict.score is None
