import gc
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import Engine, create_engine, event
from sqlalchemy.util import LRUCache
from werkzeug.routing import Rule

from residuo.course.confinement import launcher_for
from residuo.course.scaffold import make_course
from residuo.judge.autograder import grade_one, open_autograder
from residuo.startup import tune
from residuo.store import database
from tests.quiz import DUE, quiz_course
from tests.teacher import Teacher
from tests.toy import Notebooks, make_toy_course

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--no-first-run",
]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
tune()  # as each of our own processes does
os.environ.pop("LC_ALL", None)
os.environ["LC_MESSAGES"] = "C"  # tests quote what commands say in English
DIALECTS, STATEMENTS = {}, LRUCache(2000)
# They start first, so that no worker is left alone with one of them at the end.
LONGEST = "test_random_terms.py", "test_class.py", "test_cluster.py", "test_in_browser.py"


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in LONGEST)
    gc.freeze()  # or the collector walks every library and every test again and again


@event.listens_for(Engine, "connect")
def skip_waiting_for_the_disk(connection, _):
    """No test cuts the power, and commits are much of their time."""
    connection.execute("pragma synchronous = off")


@event.listens_for(Engine, "engine_connect")
def compile_each_statement_once(connection):
    """SQLAlchemy would do so again for each engine, and every command has engines of its own."""
    connection.dialect = DIALECTS.setdefault(connection.dialect.name, connection.dialect)
    connection.execution_options(compiled_cache=STATEMENTS)


@pytest.fixture(scope="session", autouse=True)
def compile_each_route_once():
    """Werkzeug compiles two functions for each route of each site, which is most of its start."""
    compile_builder, builders = Rule._compile_builder, {}

    def remembered(rule, append_unknown):
        key = rule.rule, repr(rule.defaults), append_unknown
        if key not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Rule, "_compile_builder", remembered)
        yield


@pytest.fixture(scope="session", autouse=True)
def migrate_only_the_first_new_store():
    """Later ones start as a copy of it. A store that has tables is migrated as always."""
    upgrade = database._upgrade

    def copy_and_upgrade(connection, file):
        opened = connection.connection.dbapi_connection
        if not file.stat().st_size:
            first.backup(opened)
        upgrade(connection, file)

    with (
        closing(sqlite3.connect(":memory:", check_same_thread=False)) as first,
        pytest.MonkeyPatch.context() as patch,
    ):
        with create_engine("sqlite://", creator=lambda: first).begin() as connection:
            upgrade(connection, Path("the first store"))
        patch.setattr(database, "_upgrade", copy_and_upgrade)
        yield


@pytest.fixture
def course(tmp_path):
    """A new course in English, with every bundled assignment."""
    return make_course(tmp_path / "course", "en", seed=7)


@pytest.fixture(scope="session")
def shared_course(tmp_path_factory):
    """The same, for tests that change nothing in it."""
    return make_course(tmp_path_factory.mktemp("shared") / "course", "en", seed=7)


@pytest.fixture(scope="session")
def launcher(shared_course):
    """One warm template for all tests, of any course, since starting one takes seconds."""
    with launcher_for(shared_course, own_code=True) as started:
        yield started


@pytest.fixture
def teacher(tmp_path, launcher):
    """Of the quiz, which was due on 15 March 2026 at a tenth a day."""
    return Teacher(quiz_course(tmp_path / "course", DUE), launcher)


@pytest.fixture
def moodle_files():
    if not os.environ.get("RESIDUO_MOODLE_FILES"):
        pytest.skip("RESIDUO_MOODLE_FILES does not name a folder of a real Moodle's files")
    return Path(os.environ["RESIDUO_MOODLE_FILES"]).resolve()


@pytest.fixture
def real_cars():
    if not os.environ.get("RESIDUO_CARS_CSV"):
        pytest.skip("RESIDUO_CARS_CSV does not name the real cars.csv")
    return Path(os.environ["RESIDUO_CARS_CSV"])


@pytest.fixture(scope="session")
def toy_course(tmp_path_factory):
    return make_toy_course(tmp_path_factory.mktemp("toy") / "course").with_timeout(1.5)


@pytest.fixture(scope="session")
def toy(toy_course):
    return Notebooks(toy_course)


@pytest.fixture(scope="session")
def grade_toy(toy_course, launcher):
    """From a notebook's bytes to its result."""
    autograder = open_autograder(toy_course, "toy")
    return lambda content: grade_one(autograder, launcher, {"": content})


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()
