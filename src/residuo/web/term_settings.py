"""The form for the term's weights, scale, dropped assignments and slip days."""

from ..course.folder import Course
from ..server.settings import Place, change_settings
from .context import said, service
from .setting_fields import as_typed, edited_fields, typed_amount, typed_count

MOST = 1000  # slip days, or dropped assignments


def term_fields(course: Course) -> dict[str, str]:
    """What each field holds when the page is loaded."""
    settings = course.settings
    weights = {name: settings.of(name).weight for name in course.every_assignment}
    return {f"weight:{name}": as_typed(weight) for name, weight in weights.items()} | {
        "scale": as_typed(settings.scale),
        "drop_lowest": as_typed(settings.drop_lowest or None),
        "slip_days": as_typed(settings.slip_days or None),
    }


def save_term_settings(course: Course) -> None:
    changes: dict[Place, object] = {}
    for field, text in edited_fields(term_fields(course)).items():
        if field.startswith("weight:"):
            name = field.removeprefix("weight:")
            label = said("term_settings.weight_of", name=name)
            changes["assignments", name, "weight"] = typed_amount(text, label)
        elif field == "scale":
            changes[field,] = typed_amount(text, said("term_settings.scale"), least=1)
        else:
            changes[field,] = typed_count(text, said(f"term_settings.{field}"), least=0, most=MOST)
    change_settings(service.course_state.folder, changes)
