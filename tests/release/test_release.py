import ast
import importlib
import io
import os
import re
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import matplotlib.pyplot as plt
import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from residuo.authoring.exercises import Kind
from residuo.course.cells import is_tracked
from residuo.course.folder import Course
from residuo.course.notebooks import answer, notebook, reference_answers
from residuo.course.scaffold import make_course
from residuo.judge.notebook_grader import NotebookGrader
from residuo.protocol.encoding import decode
from residuo.selfcheck.checking import RIGHT, WRONG
from tests.courses import REPOSITORY, filled_notebook
from tests.quiz import edit, quiz_course, released
from tests.release.environments import linked_environment
from tests.simulated import tree, write

SEED = 918273645546372
ASSIGNMENTS = Course.open(REPOSITORY).assignments
SCIENTIFIC = ["numpy", "pandas", "scipy", "matplotlib", "statsmodels", "scikit-learn", "seaborn"]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(name, marks=[] if name == "gradient-descent" else pytest.mark.slow)
        for name in ASSIGNMENTS
    ],
)
def release(request, tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("release") / "course", "en", seed=SEED)
    return released(course, request.param)


def packed(folder):
    with ZipFile(folder / "selfcheck.pyz") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_release_is_a_valid_nbgrader_notebook_and_a_zip_of_its_folder(release):
    _, folder = release
    document = nbformat.read(folder / f"{folder.name}.ipynb", 4)
    nbformat.validate(document)
    MetadataValidator().validate_nb(document)
    with ZipFile(folder.with_suffix(".zip")) as archive:
        posted = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    assert posted == tree(folder)
    assert b"Colab" in posted["README.txt"]


def test_it_holds_no_solution_hidden_input_or_seed(release):
    notebook_grader, folder = release
    inside = packed(folder)
    exercises = decode(inside["selfcheck/examples.json"])["exercises"]
    facts = {id: decode(encoded)["parts"][0] for id, encoded in exercises.items()}
    cells = nbformat.read(folder / f"{folder.name}.ipynb", 4).cells
    texts = [cell.source for cell in cells] + [each.get("check", "") for each in facts.values()]
    texts += [content.decode(errors="ignore") for content in (tree(folder) | inside).values()]
    everything = "\n".join(texts)
    assert str(SEED) not in everything
    other = NotebookGrader(notebook_grader.course, replace(notebook_grader.assignment, seed=1))
    for exercise in notebook_grader.assignment.exercises:
        solution = reference_answers(notebook_grader.assignment)[exercise.id]
        if exercise.kind is not Kind.CHOICE:
            assert solution[max(solution.rfind("def "), 0) :] not in everything
        if exercise.kind is Kind.FUNCTION:
            for graded in notebook_grader, other:
                calls = graded.key(exercise)
                hidden = calls.arguments[len(calls.public) :]
                assert hidden and not set(hidden) & set(facts[exercise.id]["arguments"])
        elif exercise.kind is not Kind.WRITTEN:
            assert not facts[exercise.id]["rights"]


def test_its_modules_keep_to_python_3_9(release):
    for name, content in packed(release[1]).items():
        if name.endswith(".py"):
            ast.parse(content, feature_version=(3, 9))


def student_scope(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder / "selfcheck.pyz")
    for module in [name for name in sys.modules if name.partition(".")[0] == "selfcheck"]:
        monkeypatch.delitem(sys.modules, module)
    return {"self_check": importlib.import_module("selfcheck").self_check}


def test_a_table_in_the_self_check_starts_below_its_label(tmp_path, monkeypatch, capsys):
    table = '__import__("pandas").Series(rng.normal(size=2), name="v")'
    course = edit(quiz_course(tmp_path), "graders/quiz.py", "rng.normal(50, 10, size=4)", table)
    scope = student_scope(released(course, "quiz")[1], monkeypatch)
    exec("def mean(v):\n    return v.to_frame()\nself_check('mean')", scope)
    rows = r" {5,}v\n {4}0 .*\n {4}1 .*\n"
    assert re.search(rf"\nYour result:\n{rows}Expected: \S+\n", capsys.readouterr().out)


def test_right_work_never_fails_the_self_check(release, monkeypatch, capsys):
    notebook_grader, folder = release
    assignment, scope = notebook_grader.assignment, student_scope(folder, monkeypatch)
    plt.switch_backend("agg")
    exercises = {f"{exercise.id}-answer": exercise for exercise in assignment.exercises}
    said = io.StringIO()
    for cell in notebook(assignment, reference_answers(assignment))["cells"]:
        if exercise := exercises.get(cell["id"]):
            for code in [*exercise.alternatives, *reversed(exercise.solutions)]:
                exec(answer(assignment, exercise, code), scope)
                capsys.readouterr()
                exec(f"self_check({exercise.id!r})", scope)
                print(exercise.id, code.__name__, capsys.readouterr().out, file=said)
                plt.close("all")
        elif cell["cell_type"] == "code" and not is_tracked(cell) and cell["id"] != "self-check":
            exec(cell["source"].replace("%matplotlib inline", ""), scope)
    assert RIGHT in said.getvalue()
    assert [line for line in said.getvalue().splitlines() if WRONG in line] == []


def test_releasing_again_withdraws_only_its_own_files(tmp_path):
    _, folder = released(quiz_course(tmp_path), "quiz")
    write(folder / "slides.pdf", "")
    released(edit(Course.open(tmp_path), "nbgrader_config.py", '"en"', '"es"'), "quiz")
    assert {"slides.pdf", "LEEME.txt"} <= tree(folder).keys() and "README.txt" not in tree(folder)


@pytest.mark.slow
def test_the_self_check_names_a_mistake_in_a_kernel_without_residuo(course, tmp_path, monkeypatch):
    from nbclient import NotebookClient

    python = linked_environment(tmp_path / "student", [*SCIENTIFIC, "ipykernel"])
    for absent in "residuo", "nbgrader":
        found = subprocess.run([python, "-I", "-c", f"import {absent}"], capture_output=True)
        assert b"ModuleNotFoundError" in found.stderr
    install = [python, "-m", "ipykernel", "install", "--name=student", f"--prefix={tmp_path}"]
    subprocess.run(install, check=True, capture_output=True)
    monkeypatch.setenv("JUPYTER_PATH", os.fspath(tmp_path / "share" / "jupyter"))
    notebook_grader, folder = released(course, "gradient-descent")
    work = filled_notebook(course, folder.name, {"gradient": "missing-x"})
    document = nbformat.reads(work.decode(), 4)
    resources = {"metadata": {"path": folder}}
    NotebookClient(document, kernel_name="student", resources=resources).execute()
    said = {
        cell.id: cell.outputs[0].text for cell in document.cells if 'self_check("' in cell.source
    }
    [gradient] = [e for e in notebook_grader.assignment.exercises if e.id == "gradient"]
    assert said["mse"].startswith(RIGHT)
    assert said["gradient"].startswith(f"{WRONG} {gradient.mistakes['missing-x'].hint['en']}")
