"""Large files are shared between workers, and kept-back ones reach only the solutions."""

import sqlite3
from contextlib import closing

import pytest

from residuo.contents import FileOnDisk
from residuo.protocol.records import Replacement, Script
from residuo.sandbox.guards import missing_confinement
from residuo.sandbox.session import Session
from residuo.sandbox.work_folders import KeptBack
from tests.simulated import write

pytestmark = pytest.mark.skipif(bool(missing_confinement()), reason="needs confinement")


def outcomes(launcher, files, *cells, replacements=()):
    script = Script(cells, data=tuple(files), variables=("x",), replacements=replacements)
    with Session(launcher, script, files, 5) as session:
        return [run.failures[0].kind if run.failures else run.value for run in session.runs]


@pytest.fixture
def shared(tmp_path):
    return {f"{n}/a.csv": FileOnDisk(write(tmp_path / f"{n}.csv", f"x\n{n}\n")) for n in (1, 2)}


def test_workers_read_one_copy_of_each_large_file(launcher, shared):
    cells = "import os; os.stat('2/a.csv').st_ino", "open('2/a.csv').read()"
    first, second = outcomes(launcher, shared, *cells), outcomes(launcher, shared, *cells)
    assert first == second == [first[0], r"'x\n2\n'"]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ("import pandas as pd; pd.read_csv('1/a.csv').add(4).to_csv('1/a.csv', index=0)", "x 5"),
        ("with open('1/a.csv', 'a') as file: file.write('7')", "x 1 7"),
        ("import os; open(os.path.realpath('1/a.csv'), 'w')", "x 1"),
    ],
)
def test_a_notebook_changes_only_its_own_copy(launcher, shared, change, left):
    read = "' '.join(open('1/a.csv').read().split())"
    assert outcomes(launcher, shared, change, read)[1] == repr(left)
    assert outcomes(launcher, shared, read) == ["'x 1'"]


def test_a_shared_database_can_be_written(launcher, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.execute("create table t as select 1 as x")
    files = {"a.db": FileOnDisk(tmp_path / "a.db")}
    change = (
        "import sqlite3; db = sqlite3.connect('a.db')\n"
        "db.execute('insert into t values (2)'); db.commit()\n"
        "db.execute('select sum(x) from t').fetchone()"
    )
    assert outcomes(launcher, files, change) == outcomes(launcher, files, change) == ["(3,)"]


def test_a_large_file_that_was_edited_since_it_was_loaded_is_refused(launcher, tmp_path):
    file = FileOnDisk(write(tmp_path / "a.csv", "as loaded"))
    assert file.digest
    write(tmp_path / "a.csv", "edited since")
    with pytest.raises(OSError, match="has changed"):
        outcomes(launcher, {"a.csv": file}, "1")


def test_a_kept_back_module_serves_the_solution_and_not_the_notebook(launcher):
    files = {"key.py": KeptBack(b"ANSWER = 42")}
    right = Replacement(("x",), cells=(0,), solution=("from key import ANSWER as x",))
    cells = "x = 0", "x", "import key", "import os; os.listdir()"
    refused = ["ModuleNotFoundError", "[]"]
    assert outcomes(launcher, files, *cells) == ["", "0", *refused]
    assert outcomes(launcher, files, *cells, replacements=(right,)) == ["", "42", *refused]
