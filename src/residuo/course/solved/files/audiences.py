"""Deciding which of a notebook's files students get, and which only its solutions may use."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from ....messages.staff import translate
from ....text.names import plain
from ..notebook import SolutionCell, SolutionNotebook
from .watching import Opening

ANSWER_WORDS = re.compile(
    r"\b(sol|soln|solutions?|solucion(es)?|solved|resuelto|answers?|respuestas?|key|expected"
    r"|results?|resultados?|hidden|secret|private)\b"
)


def for_students(
    notebook: SolutionNotebook, readings: Sequence[Opening], paths: Mapping[str, Path]
) -> set[str]:
    """The files that the handout uses or asks for. `paths` gives the place of each that is read."""
    released: set[str] = set()
    while True:  # a module that students get may use more files
        modules = [paths[name] for name in released if _is_module(name)]
        code = "\n".join(module.read_text("utf-8", errors="replace") for module in modules)
        needed = {each.name for each in readings if _is_used_by_handout(each, released)}
        needed |= {name for name in paths if _is_named(name, f"{notebook.handout}\n{code}")}
        if needed <= released:
            break
        released |= needed
    by_solutions = [each for each in readings if _may_be_for_the_task(each)]
    released |= {each.name for each in by_solutions if _is_described(each.name, notebook.handout)}
    data = [each for each in by_solutions if not _is_module(each.name)]
    if all(map(_is_module, released)):  # "Load the data" must be about some file
        released |= {each.name for each in data if each.cell is data[0].cell}
    return released


def given_away(
    notebook: SolutionNotebook, readings: Sequence[Opening], released: set[str]
) -> Iterator[str]:
    """A fault for each module of solutions that students would get with the handout's imports."""
    for each in readings:
        is_of_solutions = _is_module(each.name) and _sounds_like_answers(each.name)
        if is_of_solutions and each.name in released and each.cell.is_given:
            yield f"{notebook.at(each.cell)}: {translate('files.gives_away', file=each.name)}"


def _is_used_by_handout(reading: Opening, released: set[str]) -> bool:
    """Whether code that students get opened it, unless a solution asked that code for answers."""
    opener = reading.opener
    is_given = opener.is_given if isinstance(opener, SolutionCell) else opener in released
    return is_given and (reading.cell.is_given or _may_be_for_the_task(reading))


def _may_be_for_the_task(reading: Opening) -> bool:
    return not reading.cell.withheld and not _sounds_like_answers(reading.name)


def _is_named(name: str, text: str) -> bool:
    """Whether the text gives the file's own name, or imports it."""
    if re.search(rf"(?i)(?<![\w-]){re.escape(PurePosixPath(name).name)}(?!\w)", text):
        return True
    imports = rf"(?m)(^|`)[ \t]*(from|import) +([\w.]+ *, *|\w+\.)*{re.escape(_module(name))}\b"
    return _is_module(name) and bool(re.search(imports, text))


def _is_described(name: str, handout: str) -> bool:
    """Whether the handout speaks of it loosely, as of "the sales" or "the files in data/"."""
    if _is_module(name):
        return bool(re.search(rf"`{re.escape(_module(name))}[`.]", handout))
    path = PurePosixPath(name)
    phrases = _words(path.stem), _words(path.parent.name)
    return any(phrase and f" {phrase} " in f" {_words(handout)} " for phrase in phrases)


def _sounds_like_answers(name: str) -> bool:
    return bool(ANSWER_WORDS.search(_words(name)))


def _words(text: str) -> str:
    """Without numbers, and with `camelCase` taken apart."""
    return plain(re.sub(r"\d+|(?<=[a-z])(?=[A-Z])", " ", text))


def _is_module(name: str) -> bool:
    return name.endswith(".py")


def _module(name: str) -> str:
    path = PurePosixPath(name)
    return path.parent.name if path.stem == "__init__" else path.stem
