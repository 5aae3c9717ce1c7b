"""Each solved notebook in a real kernel, beside the same notebook in Residuo's runner."""

import nbformat
import pytest

from residuo.authoring import same
from residuo.authoring.exercises import Kind
from residuo.course.assignment import load_assignment
from residuo.course.folder import Course
from residuo.course.notebooks import solved_notebook
from residuo.judge.notebook_grader import SILENT_SELF_CHECK, NotebookGrader
from residuo.protocol.encoding import decode
from residuo.protocol.records import Script
from residuo.release.selfcheck import pack_self_check
from residuo.sandbox.session import Session
from residuo.selfcheck.checking import WRONG
from tests.courses import REPOSITORY

# Jupyter shows a figure's repr beside its picture, which is the moment to read it.
WATCH = """
import matplotlib.figure as _figure
from residuo.sandbox.inside.panels import project as _project
_panels = []
def _read(figure):
    _panels.extend(_project(axes) for axes in figure.axes if axes.get_label() != "<colorbar>")
    return "figure"
_figure.Figure.__repr__ = _read
"""
REPORT = """
from residuo.protocol.encoding import decode as _decode, encode as _encode
_answers = {{name: _encode(globals()[name]) for name in {variables!r}}}
for _name, _cases in {functions!r}.items():
    _answers[_name] = [
        _encode(globals()[_name](*_decode(case)), lambda: _decode(case)[0]) for case in _cases
    ]
open("answers.json", "w").write(_encode((_answers, _panels)))
"""


def drawn(panels):
    """The data of each panel that has some. A guide line's ends depend on the figure's size."""
    found = ([*p.points, *p.bars, *p.grids, *(xy for xy in p.lines if len(xy) > 2)] for p in panels)
    return tuple(tuple(arrays) for arrays in found if arrays)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("name", Course.open(REPOSITORY).assignments)
def test_a_kernel_runs_it_clean_and_agrees(shared_course, launcher, tmp_path, name, language):
    from nbclient import NotebookClient

    assignment = load_assignment(shared_course, name, language)
    notebook_grader = NotebookGrader(shared_course, assignment)
    variables = assignment.names(Kind.VARIABLE, Kind.CHOICE)
    functions = {
        exercise.names[0]: notebook_grader.key(exercise).arguments
        for exercise in assignment.exercises
        if exercise.kind is Kind.FUNCTION
    }
    for file, content in (
        assignment.files | {"selfcheck.pyz": pack_self_check(notebook_grader)}
    ).items():
        (tmp_path / file).write_bytes(content)
    document = nbformat.reads(solved_notebook(assignment), 4)
    code = [cell for cell in document.cells if cell.cell_type == "code"]
    report = REPORT.format(variables=variables, functions=functions)
    watch, report = map(nbformat.v4.new_code_cell, (WATCH, report))
    document.cells = [watch, *code, report]
    NotebookClient(
        document, timeout=300, force_raise_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()

    streams = [out for cell in code for out in cell.outputs if out.output_type == "stream"]
    assert [out.text for out in streams if out.name == "stderr" or WRONG in out.text] == []

    answers, panels = decode((tmp_path / "answers.json").read_text())
    script = Script(tuple(c.source for c in code), tuple(functions), variables, pictures=False)
    with Session(launcher, script, assignment.files | SILENT_SELF_CHECK, 120) as session:
        for variable in variables:
            ours = decode(session.versions(variable)[-1].value)
            assert same(ours, decode(answers[variable]), rtol=1e-9), variable
        for function, cases in functions.items():
            last = len(session.versions(function)) - 1
            ours = tuple(decode(reply.value) for reply in session.calls(function, last, cases, ()))
            assert same(ours, tuple(map(decode, answers[function])), rtol=1e-9), function
        assert drawn(panels)
        assert same(drawn(p for run in session.runs for p in run.panels), drawn(panels), rtol=1e-9)
