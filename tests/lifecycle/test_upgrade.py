import codecs
import shutil
import subprocess
import sys

import pytest

from residuo.lifecycle.upgrade import journal, upgrading
from residuo.store.lock import is_held, lock_of
from tests.lifecycle.bundle import DRAW, GRADER, SAMPLES, SPREAD, add, files, text, with_record
from tests.quiz import BY_N, edit, submit
from tests.simulated import tree, write
from tests.teacher import Teacher

STATEMENT, NOTICE = "assignments/quiz.md", "residuo upgrade --dry-run"
HINT = "You divided by n.", "You divided by the size."
# Ends the process, with no cleaning up, when it is about to write the nth file.
KILLED = """
import itertools, os, sys
from pathlib import Path
from residuo.course import bundled
from residuo.lifecycle.upgrade import journal
from residuo.lifecycle.upgrade.plan import Plan
bundled.BUNDLED, count, write = Path(sys.argv[1]), itertools.count(1), journal.write_atomically
def dying(*arguments, **options):
    next(count) == int(sys.argv[2]) and os._exit(9)
    write(*arguments, **options)
journal.write_atomically = dying
plan = Plan.read(Path.cwd())
journal.apply(Path.cwd(), {**plan.changes, **plan.record(Path.cwd())})
"""


def test_a_fix_reaches_her_and_can_be_undone(ours, her):
    before = with_record(her)
    edit(ours, GRADER, *HINT)
    edit(ours, "reference/spread.py", "v.max()", "max(v)")
    shown = her("upgrade", "--dry-run", "--diff", status=0).out
    assert f"updated    {GRADER}" in shown
    assert f'+@variance.mistake("divided-by-n", credit=0.25, en="{HINT[1]}' in shown
    assert with_record(her) == before
    her("upgrade", status=0)
    assert files(her) == before[0] | {GRADER: files(ours)[GRADER]}
    assert "nothing to upgrade" in her("upgrade", status=0).out
    her("upgrade", "--undo", status=0)
    assert with_record(her) == before
    assert "no upgrade to undo" in her.refused("upgrade", "--undo")


def test_other_commands_mention_it_until_she_has_been_offered_it(ours, her):
    quiet = her("roster", status=0)
    edit(ours, "reference/spread.py", "v.max()", "max(v)")
    assert her("roster", status=0) == quiet
    edit(ours, GRADER, *HINT)
    edit(her, GRADER, HINT[0], "Mine.")
    told = her("roster", status=0)
    assert (told.out, told.err.count("\n"), NOTICE in told.err) == (quiet.out, 1, True)
    assert NOTICE not in her("upgrade", status=1).err
    assert her("roster", status=0) == quiet
    her("upgrade", "--undo", status=0)
    assert her("roster", status=0) == told


def test_our_own_course_and_a_newer_one_are_left_alone(ours, her, launcher):
    edit(ours, GRADER, *HINT)
    write(her.root / ".bundled/release.txt", "99.0.0 abc\n")
    for teacher, said in (Teacher(ours, launcher), "own copy"), (her, "newer Residuo"):
        assert NOTICE not in teacher("roster").err
        assert said in teacher.refused("upgrade")


def test_her_edit_is_merged_and_keeps_her_line_ends(ours, her):
    def windows(content):
        return codecs.BOM_UTF8 + content.replace(b"# Quiz", b"# Mine").replace(b"\n", b"\r\n")

    write(her.root / STATEMENT, windows(files(her)[STATEMENT]))
    edit(ours, STATEMENT, "## Why", "## Why so")
    assert f"merged     {STATEMENT}" in her("upgrade", status=0).out
    assert files(her)[STATEMENT] == windows(files(ours)[STATEMENT])


def test_a_conflict_stays_hers_until_she_calls_it_resolved(ours, her):
    edit(ours, GRADER, *HINT)
    edit(her, GRADER, HINT[0], "Mine.")
    mine, offered = files(her), f".bundled/offered/{GRADER}"
    assert "No upgrade has left" in her.refused("upgrade", "--resolved", GRADER)
    for _ in range(2):
        assert f"Our version is in {offered}" in her("upgrade", status=1).out
    assert text(her, offered) == text(ours, GRADER)
    her("upgrade", "--resolved", GRADER, status=0)
    assert "nothing to upgrade" in her("upgrade", status=0).out
    assert (files(her), (her.root / offered).exists()) == (mine, False)


def test_what_she_deleted_stays_deleted_until_she_adds_it(ours, her):
    assert "residuo release spread" in her("upgrade", "--add", "spread", status=0).out
    assert files(her) == files(ours)
    assert "already has" in her.refused("upgrade", "--add", "spread")
    for path in SPREAD:
        (her.root / path).unlink()
    left = files(her)
    edit(ours, "reference/spread.py", "v.max()", "max(v)")
    add(ours, {"graders/spread/more.py": "MORE = 1\n"})
    her("upgrade", status=0)
    assert files(her) == left
    her("upgrade", "--add", "spread", status=0)
    assert files(her) == files(ours)


def test_her_own_files_are_never_touched(ours, her):
    mine = {path: f"# Mine\n{content}" for path, content in SPREAD.items()}
    add(her, mine | {"datasets/real.csv": "v\n3\n"})
    add(ours, {"datasets/real.csv": "v\n4\n"})
    edit(ours, "reference/spread.py", "v.max()", "max(v)")
    before = files(her), text(her, "nbgrader_config.py")
    her("upgrade", status=0)
    assert "already has" in her.refused("upgrade", "--add", "spread")
    assert (files(her), text(her, "nbgrader_config.py")) == before


@pytest.mark.parametrize("use", [None, "edits", "imports"])
def test_a_file_that_we_removed_stays_while_she_has_a_use_for_it(ours, her, use):
    (ours.root / SAMPLES).unlink()
    edit(ours, GRADER, "from datasets.samples import samples\n", DRAW)
    if use == "edits":
        edit(her, SAMPLES, "50", "60")
    elif use:
        add(her, {"graders/notes.py": "from datasets import samples\n"})
    out = her("upgrade", status=0).out
    assert f"{'kept' if use else 'removed':<10} {SAMPLES}" in out
    assert (SAMPLES in files(her), text(her, GRADER)) == (bool(use), text(ours, GRADER))


@pytest.mark.slow
def test_what_would_break_her_conflicting_file_is_held_back(ours, her):
    edit(ours, SAMPLES, "samples", "draws")
    edit(ours, GRADER, "import samples", "import draws as samples")
    edit(ours, STATEMENT, "## Why", "## Why so")
    edit(her, GRADER, "import samples", "import samples  # mine")
    before = files(her)
    assert f"held back  {SAMPLES}: quiz would not load" in her("upgrade", status=1).out
    assert files(her) == before | {STATEMENT: files(ours)[STATEMENT]}
    edit(her, GRADER, "import samples", "import draws as samples")
    her("upgrade", "--resolved", GRADER, status=0)
    assert text(her, SAMPLES) == text(ours, SAMPLES)


@pytest.mark.slow
def test_a_clean_merge_that_would_not_verify_is_held_back(ours, her):
    mistake = '\n\n@mean.mistake("median", en="That is the median.")\ndef median(v):\n'
    mistake += "    return sorted(v)[1] / 2 + sorted(v)[2] / 2\n"
    write(her.root / GRADER, text(her, GRADER) + mistake)
    edit(ours, SAMPLES, "rng.normal(50, 10, size=4)", "rng.normal(50, 10) + rng.permutation(4)")
    before = files(her)
    assert f"held back  {SAMPLES}: quiz would not verify" in her("upgrade", status=1).out
    assert files(her) == before


@pytest.mark.slow
def test_her_own_assignment_holds_back_a_shared_file_and_what_needs_that(ours, her):
    add(her, SPREAD)
    edit(ours, SAMPLES, "samples", "draws")
    edit(ours, GRADER, "import samples", "import draws as samples")
    before, out = files(her), her("upgrade", status=1).out
    assert f"{SAMPLES}: spread would not load" in out
    assert f"{GRADER}: quiz would not load" in out
    assert files(her) == before


@pytest.mark.slow
def test_an_unedited_assignment_that_would_not_load_is_held_back_too(ours, her):
    edit(ours, STATEMENT, "sample.txt", "sample.txt, real.csv")
    assert f"held back  {STATEMENT}: quiz would not load" in her("upgrade", status=1).out
    add(her, {"datasets/real.csv": "v\n3\n"})
    her("upgrade", status=0)
    assert text(her, STATEMENT) == text(ours, STATEMENT)


def test_an_undo_loses_nothing_that_she_edited_since(ours, her):
    before = text(her, STATEMENT), text(her, GRADER)
    edit(ours, STATEMENT, "## Why", "## Why so")
    edit(ours, GRADER, *HINT)
    her("upgrade", status=0)
    edit(her, STATEMENT, "# Quiz", "# Mine")
    edit(her, GRADER, HINT[1], "Mine.")
    assert f".bundled/undo/earlier/{GRADER}" in her("upgrade", "--undo", status=1).out
    assert text(her, STATEMENT) == before[0].replace("# Quiz", "# Mine")
    assert text(her, GRADER) == before[1].replace(HINT[0], "Mine.")
    assert text(her, f".bundled/undo/earlier/{GRADER}") == before[1]


@pytest.mark.slow
def test_it_says_whose_scores_would_move_and_records_nothing(ours, her, monkeypatch):
    her.enrol("id,name\nana,Simulated Ana\nbea,Simulated Bea\ncai,Simulated Cai\n")
    for student, mistakes in ("ana", None), ("bea", BY_N), ("cai", BY_N):
        submit(her.course, student, mistakes)
    her("grade", "quiz")
    her("score", "quiz", "bea", "why", "4")
    her("score", "quiz", "cai", "variance", "3")
    edit(ours, GRADER, "credit=0.25", "credit=0.5")
    before = tree(her.root / "results")
    out = her("upgrade", "--dry-run", status=0).out
    assert [line for line in out.splitlines() if "Simulated" in line] == [
        "  Simulated Bea (bea): 7/10 → 8/10; variance: 1/4 → 2/4"
    ]
    assert tree(her.root / "results") == before

    edit(ours, GRADER, '"why", points=4', '"why", points=5')
    assert "why: the manual score (4/4) would need review again" in her("upgrade", "--dry-run").out
    edit(ours, GRADER, '"why", points=5', '"why", points=4')
    monkeypatch.setattr(upgrading, "missing_confinement", lambda: "macos")
    out = her("upgrade", status=0).out
    assert "cannot tell whose scores would change" in out
    assert out.endswith("Run `residuo grade quiz`.\n")
    her("grade", "quiz")
    assert her.grades()["bea"] == 8


def test_it_writes_under_the_courses_lock(ours, her, monkeypatch):
    held = []
    monkeypatch.setattr(
        journal, "put", lambda *_, **__: held.append(is_held(lock_of(her.course, "lock")))
    )
    edit(ours, GRADER, *HINT)
    her("upgrade", status=0)
    her("upgrade", "--undo", status=0)
    assert held == [True, True]


@pytest.mark.slow
def test_a_kill_at_any_write_can_be_finished_and_undone(ours, her, tmp_path):
    before = with_record(her)
    edit(ours, STATEMENT, "## Why", "## Why so")
    edit(ours, GRADER, *HINT)
    shutil.copytree(her.root, tmp_path / "saved")
    for nth in range(1, 20):
        shutil.rmtree(her.root)
        shutil.copytree(tmp_path / "saved", her.root)
        command = [sys.executable, "-P", "-c", KILLED, ours.root, str(nth)]
        if (status := subprocess.run(command, cwd=her.root).returncode) != 9:
            break
        assert "residuo upgrade" in her("roster", status=0).err
        her("upgrade", status=0)
        assert files(her).items() <= files(ours).items()
        her("upgrade", "--undo", status=0)
        assert with_record(her) == before
    assert (status, nth > 6) == (0, True)
