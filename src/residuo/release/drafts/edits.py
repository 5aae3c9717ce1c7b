"""What a teacher changes on the site. It is kept apart from her notebook, to outlast an upload."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from ...course.solved.written_cells import notes_of

GIVEN = "given"
CODE_KINDS = "result", "variable", "plot", "function", "choice", "manual", GIVEN
TEXT_KINDS = "written", GIVEN
ANSWER_FIELDS = "kind", "names", "options"  # they are changed together
TAG_FIELDS = "points", "bonus", "tolerance", "ordered", "labelled", "typed", "rule_out", "rubric"
PER_STUDENT = "per_student"  # the field of a cell that stays given: the name of its number
ANSWER_WORDS = {"result": "shown", "plot": "figure"}


class Edit(BaseModel):
    """The changes to one cell. A given cell becomes an exercise by it, unless it `gives`."""

    number: int  # with the next two, how its first cell is recognised
    source: str
    task: str  # empty if the notebook does not make it an exercise
    changes: dict[str, str] = {}  # by the name of the field

    @property
    def gives(self) -> bool:
        """Whether students get its cell as it is, or with a number of their own."""
        return self.changes.get("kind") == GIVEN or self.changes.keys() == {PER_STUDENT}


def edits_in(copy: Mapping[str, Any]) -> list[Edit]:
    """Those that went into the course's copy of a notebook."""
    return [Edit.model_validate(each) for each in notes_of(copy).get("edits", [])]
