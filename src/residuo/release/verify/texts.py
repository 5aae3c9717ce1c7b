"""Finding the texts for students that lack one of the course's languages."""

import ast
from collections.abc import Iterator, Mapping

from ...authoring import Exercise
from ...course.assignment import Assignment
from ...messages.staff import translate


def translation_faults(assignment: Assignment, languages: set[str]) -> Iterator[str]:
    for exercise in assignment.exercises:
        for origin, what, text in _texts_of(exercise):
            written = {language for language in text if text[language]}
            for language in sorted(languages - written):
                yield translate("untranslated.keyword", place=origin, what=what, language=language)
    for place, keywords in refusals(assignment):
        # One that names a mistake has that mistake's hint, and `**texts` cannot be seen into.
        if "mistake" not in keywords and None not in keywords:
            for language in sorted(languages - keywords.keys()):
                yield translate("untranslated.wrong", place=place, language=language)
    yield from _handout_faults(assignment, languages)


def refusals(assignment: Assignment) -> Iterator[tuple[str, dict[str | None, ast.expr]]]:
    """The place and the keywords of each `Wrong(...)` in the suite's code."""
    for module, source in assignment.code.sources.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Wrong":
                place = f"{assignment.code.modules[module].__file__}:{node.lineno}"
                yield place, {keyword.arg: keyword.value for keyword in node.keywords}


def _texts_of(exercise: Exercise) -> Iterator[tuple[str, str, Mapping[str, str]]]:
    """Where each is written, what it is, and its words by language."""
    for mistake in exercise.hinted:
        if mistake.hint or mistake.id != "ruled-out":  # a ruled-out call needs no hint
            yield mistake.origin, translate("untranslated.hint", mistake=mistake.id), mistake.hint
    if exercise.model_answer:
        yield exercise.origin, translate("untranslated.model_answer"), exercise.model_answer
    for item in exercise.rubric:
        yield exercise.origin, translate("untranslated.item"), item.text


def _handout_faults(assignment: Assignment, languages: set[str]) -> Iterator[str]:
    """Between one shared cell and the next, every language must have some text if one has."""
    file = assignment.code.root / assignment.place
    lines = file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    tagged_lines = (number for number, line in enumerate(lines, 1) if 'lang="' in line)
    first_lines: dict[str, int] = {}  # by language, since the last shared cell
    for block in (*assignment.whole.every_block, None):
        if block and block.language:
            first_lines.setdefault(block.language, next(tagged_lines, 1))
        elif first_lines:
            place = f"{file}:{min(first_lines.values())}"
            for language in sorted(languages - first_lines.keys()):
                yield translate("untranslated.text", place=place, language=language)
            first_lines = {}
