"""The two ways to run a notebook whose given code was changed."""

from collections.abc import Iterator

from ....course.solved.parts import whole_id
from ....course.solved.statements import is_import
from ...questions import Question
from .changes import GivenCode
from .statements import Step


def with_handouts_code(code: GivenCode) -> list[str]:
    """The student's cells, with every change undone."""
    removed = {change.own for change in code.changes if change.own}
    lines = {(*step.place, 0): step.text for step in code.own if step not in removed}
    edited = {step.place.cell for step in removed}
    for number, given in enumerate(code.given, 1):
        if given not in code.kept and _is_needed(given):
            place = code.places[given]
            lines[*place, number] = given.text + _alias(code.edited.get(given), given)
            edited.add(place.cell)
    cells = list(code.notebook.code)
    for cell in edited:
        cells[cell] = "\n".join(text for at, text in sorted(lines.items()) if at[0] == cell)
    return cells


def with_solutions_code(code: GivenCode, question: Question) -> list[str]:
    """The student's version of the given code, and the solutions up to this one."""
    places = code.layout.map.places_of.get(whole_id(question.exercise.id))
    end = places[-1] if places else len(code.layout.cells)
    solutions = [each for each in _solutions(code) if each[1] in question.solution.setup]
    cells = sorted([*solutions, *_students_version(code)], key=lambda each: each[0])
    imports = "\n".join(step.text for step in code.given if is_import(step.node))
    return [imports, *(text for place, text in cells if place < end), question.solution.code]


def _solutions(code: GivenCode) -> Iterator[tuple[int, str]]:
    """Each cell of the teacher's that students do not get, with its place in the handout."""
    solved = {whole_id(each.exercise.id): each.solution.code for each in code.questions}
    blocks = code.layout.assignment.blocks
    for id in solved.keys() & code.layout.map.places_of.keys():
        parts = [block.solved for block in blocks if block.part_of == id]
        yield from zip(code.layout.map.places_of[id], [*parts, solved[id]], strict=False)


def _students_version(code: GivenCode) -> Iterator[tuple[int, str]]:
    """Each statement of it and all that it needs, in order, with the place that it stands for."""
    given_by = {own: given for given, own in (code.kept | code.edited).items()}
    changed = {change.own for change in code.changes}
    roots = [own.place for own in code.own if own in changed or (own in given_by and own.names)]
    working = set(code.graph.in_cells(code.working_cells))
    needed = code.graph.upstream(roots, without=working)
    starts = [0, *(place for place, _ in code.anchors)]
    place = 0
    for own in code.own:
        given = given_by.get(own)
        is_in_place = given is not None and given.stretch == own.stretch
        place = max(place, given.place.cell if given and is_in_place else starts[own.stretch])
        if own.place in needed or is_import(own.node):
            yield place, own.text + _alias(given, own)


def _is_needed(given: Step) -> bool:
    """The line with a student's own number has no `names`, since it cannot be changed."""
    return bool(given.names or given.target) or is_import(given.node)


def _alias(wanted: Step | None, made: Step) -> str:
    """A line that gives what a statement has made the name that its counterpart gives it."""
    if wanted and wanted.target and made.target and wanted.names.isdisjoint(made.names):
        return f"\n{wanted.target} = {made.target}"
    return ""
