"""A grade as JSON, for `--json` and the site's API. Scripts depend on its keys."""

from typing import Any

from ..messages.phrases import Wording
from ..store.student_grades import StudentGrade


def as_item(each: StudentGrade, words: Wording, for_staff: bool = False) -> dict[str, Any]:
    return {
        "student": each.shown_id,
        "assignment": each.result.assignment,
        "status": each.state,
        "score": each.so_far,
        "max_score": each.maximum,
        "late_penalty": each.penalty,
        "slip_days": each.slip_days,
        "waiting": each.waiting,
        "group": each.group or None,
        "confinement": each.result.confinement,
        "notes": [*map(words, each.staff_notes if for_staff else each.notes)],
        "exercises": [
            {
                "id": score.verdict.id,
                "title": score.verdict.title,
                "status": score.status,
                "score": score.points,
                "max_score": score.maximum,
                "bonus": score.verdict.bonus,
                "mistake": score.verdict.mistake,
                "line": score.verdict.line,
                "follows_from": score.verdict.follows_from,
                "message": score.comment or words(score.verdict.message),
                "crash": (score.verdict.crash or None) if for_staff else None,
            }
            for score in each.scores
        ],
    }
