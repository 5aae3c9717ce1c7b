"""Which answers a few tries would find, and where they go in the teacher's own code."""

import ast
import logging
from collections.abc import Callable, Iterable

from ..authoring.exercises import Exercise, Kind
from ..compare.matching import AnswerKey
from ..sandbox.inside.names import FUNCTIONS, bound_by, nodes_in, read_by
from ..sandbox.inside.source import Source
from ..sandbox.launcher import LaunchError
from .yes_or_no import is_yes_or_no

KeyOf = Callable[[Exercise], AnswerKey]


def is_a_choice(exercise: Exercise, key_of: KeyOf) -> bool:
    """Whether it is a multiple choice, or a choice between yes and no."""
    if exercise.kind in (Kind.CHOICE, Kind.WRITTEN):
        return exercise.kind is Kind.CHOICE
    try:
        return any(is_yes_or_no(part, key_of(part)) for part in exercise.judged_parts)
    except LaunchError:
        raise
    except Exception:  # it fails again in its own turn, and then costs no other exercise
        logging.getLogger(__name__).debug("Exercise %s has no key.", exercise.id, exc_info=True)
        return False


class Secrecy:
    """Reads the solved cells from the top. What is computed from a choice is secret, as it is."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.called_on_secrets: set[str] = set()  # functions whose arguments may be secret
        self._function_reads: dict[str, set[str]] = {}

    def read_cell(self, source: Source, is_choice: bool) -> bool:
        """Notes what the next cell does with secrets, and says whether it is secret itself."""
        is_secret = is_choice or not self.names.isdisjoint(self._through_functions(source.inputs))
        if is_secret:
            self.names |= source.changes()
        else:
            self.names -= source.binds
        for statement in source.statements:
            reached = self._through_functions(read_by(statement))
            if reached & self.names:
                self.called_on_secrets |= reached
            self._note_functions(statement)
        return is_secret

    def _note_functions(self, statement: ast.stmt) -> None:
        """A function reads its global names when it is called, which may be after a choice."""
        defines_function = any(isinstance(node, FUNCTIONS) for node in nodes_in(statement))
        for name in bound_by(statement):
            self._function_reads[name] = read_by(statement) if defines_function else set()

    def _through_functions(self, names: Iterable[str]) -> set[str]:
        reached = list(names)
        for name in reached:
            reached += self._function_reads.get(name, set()).difference(reached)
        return set(reached)
