"""One class that holds every case, graded by the command in each way that must not matter."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from residuo.course.loader import FOLDERS
from residuo.grading.pool import local_pool
from residuo.judge.autograder import open_autograder
from residuo.sandbox.guards import GUARDS
from residuo.sandbox.launcher import Launcher
from tests.courses import REPOSITORY, by_student, hand_in, residuo
from tests.safety.accidents import Case, accidents, heavy
from tests.safety.misbehaviour import misbehaviour
from tests.toy import FULL_MARKS, Notebooks, make_toy_course, statuses

pytestmark = pytest.mark.slow
NOBODY = 65534
GRADE = "grade", "toy", "--json", "--force", "--timeout", "8"


@contextmanager
def python(code):
    with subprocess.Popen([sys.executable, "-c", code]) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def classroom():
    with ExitStack() as stack:
        # Not pytest's own folder, which no other user may enter.
        course = make_toy_course(
            Path(stack.enter_context(tempfile.TemporaryDirectory())) / "course"
        )
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        bystander = stack.enter_context(python("import signal; signal.pause()"))
        toy = Notebooks(course)
        cases = accidents(toy, course) | dict(heavy(toy))
        cases |= misbehaviour(toy, course, listener.getsockname()[1], bystander.pid)
        cases |= {f"honest-{n}": Case(toy(last=f"# {n}")) for n in range(1, 9)}
        # Two seconds of work, which a busy machine stretches far past the limit on the clock.
        slow = (
            "import time\nstart = time.process_time()\nwhile time.process_time() < start + 3: pass"
        )
        cases["slow-but-right"] = Case(toy(table=f"{slow}\ntable = pd.read_csv('points.csv')"))
        for student, case in cases.items():
            hand_in(course, student, "toy", case.content, case.file)
            for litter in case.litter:
                hand_in(course, student, "toy", b"\0\5\26\7", litter)
        yield course, cases
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert bystander.poll() is None


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_each_gets_its_result(cases, done):
    results = by_student(done)
    assert results.keys() == cases.keys()
    for student, case in cases.items():
        result = results[student]
        text = " ".join([student, *result["notes"], *(e["message"] for e in result["exercises"])])
        case.assert_met(result["status"], {e["id"]: e["status"] for e in result["exercises"]}, text)
    assert results["honest-1"]["confinement"] == "landlock+seccomp+rlimits"
    return {student: [e["score"] for e in r["exercises"]] for student, r in results.items()}


def test_scores_do_not_depend_on_jobs_or_on_load(classroom):
    course, cases = classroom
    kept = [course.root / name for name in ("submitted", *FOLDERS)]
    before = [contents(folder) for folder in kept]
    alone = assert_each_gets_its_result(cases, residuo(course.root, *GRADE, "--jobs", 1))
    with ExitStack() as stack:
        spin = "import time\nend = time.time() + 900\nwhile time.time() < end: pass"
        for _ in range(os.cpu_count() // 2):
            stack.enter_context(python(spin))
        busy = assert_each_gets_its_result(cases, residuo(course.root, *GRADE, "--jobs", 8))
    assert alone == busy
    assert [contents(folder) for folder in kept] == before


@pytest.mark.parametrize("user", [0, NOBODY], ids=["root", "ordinary-user"])
def test_an_installed_copy_inside_the_course_holds_for_any_user(classroom, user):
    if os.geteuid():
        pytest.skip("only root can choose the user; the test above ran as an ordinary one")
    course, cases = classroom
    home = course.root.parent
    prefix = installed_in(course.root / ".venv")
    for path in (home, *home.rglob("*")):
        os.chown(path, user, user, follow_symlinks=False)
    command = [prefix / "bin" / "python", "-P", "-m", "residuo", *GRADE, "--jobs", "4"]
    environment = {name: value for name, value in os.environ.items() if "OPENBLAS" in name}
    environment |= {"HOME": str(home), "PATH": os.defpath, "LD_LIBRARY_PATH": str(prefix / "lib")}
    identity = {"user": user, "group": user, "extra_groups": []}
    done = subprocess.run(
        command, cwd=course.root, env=environment, capture_output=True, text=True, **identity
    )
    assert_each_gets_its_result(cases, done)


def installed_in(prefix):
    """This Python, its libraries and Residuo as a wheel lays it out, for any user to run."""
    if prefix.exists():
        return prefix
    stdlib = Path(sysconfig.get_path("stdlib"))
    library = prefix / "lib" / stdlib.name
    shutil.copytree(stdlib, library, ignore=shutil.ignore_patterns("site-packages", "test"))
    unused = shutil.ignore_patterns("residuo", "_residuo.pth", "playwright", "mypy*", "debugpy")
    shutil.copytree(sysconfig.get_path("purelib"), library / "site-packages", ignore=unused)
    for shared in stdlib.parent.glob("libpython*.so*"):
        shutil.copy(shared, prefix / "lib")
    (prefix / "bin").mkdir()
    shutil.copy(Path(sys.executable).resolve(), prefix / "bin" / "python")
    package = shutil.copytree(REPOSITORY / "src" / "residuo", library / "site-packages" / "residuo")
    shutil.copytree(REPOSITORY / "reference", package / "bundled" / "reference")
    return prefix


def test_the_spawned_worker_gives_the_same_results(classroom, launcher):
    course, cases = classroom
    chosen = """honest-1 loop segfault os-exit crash-in-function input pip-bare path-windows
        colab-upload reuses-names keeps-state hard-codes reads-the-reference opens-a-socket"""
    submissions = [{"": cases[name].content} for name in chosen.split()]
    autograder = open_autograder(course.with_timeout(8), "toy")
    with Launcher(GUARDS, [course.root], 2048, spawn=True) as spawning:
        spawned = dict(local_pool(autograder, spawning, 2).grade(submissions))
    forked = dict(local_pool(autograder, launcher, 2).grade(submissions))
    for position, name in enumerate(chosen.split()):
        result = spawned[position]
        assert result.exercises == forked[position].exercises, name
        cases[name].assert_met(result.state, statuses(result), cases[name].says)


def test_the_spawned_worker_runs_unconfined_as_on_other_systems(classroom):
    course, cases = classroom
    with Launcher((), [], 2048, spawn=True) as spawning:
        pool = local_pool(open_autograder(course, "toy"), spawning, 1)
        [(_, graded)] = pool.grade([{"": cases["segfault"].content}])
    assert (statuses(graded), graded.confinement) == (FULL_MARKS, "none")
