"""Grading a whole notebook by rubric, and commenting on its cells."""

from collections.abc import Sequence

from flask import Blueprint

from ...judge.results import Cell
from ...marking.answers import Answer
from ...server.grade_cache import GradeCache

pages = Blueprint("projects", __name__, url_prefix="/assignments/<name>")


def project_view(grade_cache: GradeCache, answer: Answer, cells: Sequence[Cell]) -> object:
    """What project.html shows in the answer's place; None unless the answer is a whole notebook."""
    return None
