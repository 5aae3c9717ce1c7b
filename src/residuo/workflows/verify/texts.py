"""Faults in what students would read: a missing translation, or a solution given away."""

import ast
from collections.abc import Iterator

from ...authoring.exercises import Kind
from ...course.assignment import Assignment
from ...course.notebooks import notebook
from ...course.snippets import Snippet

TELLING = 40  # characters of a solution; shorter ones are a library call that a statement may name


def translation_faults(assignment: Assignment, languages: set[str]) -> Iterator[str]:
    for exercise in assignment.exercises:
        texts = [
            (m.origin, f"the hint of {m.id}", m.hint)
            for m in exercise.hinted
            if m.hint or m.id != "ruled-out"
        ]
        if exercise.model_answer:
            texts.append((exercise.origin, "the model answer", exercise.model_answer))
        texts += [(exercise.origin, "an item of the rubric", i.text) for i in exercise.rubric]
        for origin, what, text in texts:
            for language in sorted(languages - {lang for lang in text if text[lang]}):
                yield f"{origin}: {what} lacks its translation, `{language}=`"
    for place, keywords in refusals(assignment):
        if not {"mistake", None} & keywords.keys():
            for language in sorted(languages - keywords.keys()):
                yield f"{place}: `Wrong` lacks its translation, `{language}=`"
    # Between one shared cell and the next, every language must have some text if one has.
    file = assignment.code.root / assignment.place
    lines = file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    marked = (number for number, line in enumerate(lines, 1) if 'lang="' in line)
    run: dict[str, int] = {}
    for block in (*assignment.whole.every_block, None):
        if block and block.language:
            run.setdefault(block.language, next(marked, 1))
        elif run:
            for language in sorted(languages - run.keys()):
                yield f"{file}:{min(run.values())}: this text lacks its translation, {language}"
            run = {}


def refusals(assignment: Assignment) -> Iterator[tuple[str, dict[str | None, ast.expr]]]:
    """The place and the keywords of each `Wrong(...)` in the suite's code."""
    for module, source in assignment.code.sources.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Wrong":
                place = f"{assignment.code.modules[module].__file__}:{node.lineno}"
                yield place, {keyword.arg: keyword.value for keyword in node.keywords}


def leak_faults(assignment: Assignment) -> Iterator[str]:
    released = squeezed("".join(cell["source"] for cell in notebook(assignment)["cells"]))
    for exercise in assignment.exercises:
        for code in (
            exercise.solutions[bool(exercise.cell) :] if exercise.kind is not Kind.CHOICE else ()
        ):
            function = Snippet(assignment.code, code, "solution").definitions[-1]
            assert isinstance(function, ast.FunctionDef)
            body = squeezed("".join(map(ast.unparse, function.body)).replace("return ", ""))
            if len(body) >= TELLING and body in released.replace("return", ""):
                yield f"{exercise.origin}: the release holds the solution of {exercise.id}"


def squeezed(text: str) -> str:
    return "".join(character for character in text if character not in " \n\t'\"()_")
