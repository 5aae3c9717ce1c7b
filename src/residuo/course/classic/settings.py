"""The settings of nbgrader's own that bear on scores: each is followed or refused."""

from typing import Any

from traitlets.config import LazyConfigValue

from ...errors import UsageError
from ...messages.staff import translate
from ..folder import CONFIG, Course

UNLIMITED = 3600  # seconds for a cell, where nbgrader would wait for ever
EXECUTE = "NotebookClient ExecutePreprocessor Execute"
REFUSED = {  # with the setting that takes its place, if there is one
    ("AssignLatePenalties", "plugin_class"): "c.Residuo.late_penalty_per_day",
    ("Autograde", "sanitize_preprocessors"): None,
    ("Autograde", "autograde_preprocessors"): None,
    ("GenerateAssignment", "preprocessors"): None,
    (EXECUTE, "timeout_func"): "c.Execute.timeout",
}


def setting(course: Course, classes: str, name: str, default: Any) -> Any:
    """A setting as traitlets resolves it. `classes` names nbgrader's class after its bases."""
    config, value = course.config, default
    for scope in config, config.get("GenerateAssignment", {}), config.get("Autograde", {}):
        for section in classes.split():
            value = scope.get(section, {}).get(name, value)
    return value.get_value(default) if isinstance(value, LazyConfigValue) else value


def refuse_plugins(course: Course) -> None:
    """Stops at a setting that has nbgrader run the instructor's own code, which we would skip."""
    for (classes, name), instead in REFUSED.items():
        value = setting(course, classes, name, []) or []
        steps = value if isinstance(value, list) else [value]
        if not all(str(step).startswith("residuo.") for step in steps):
            section = classes.split()[-1]
            advice = translate("classic.set_instead" if instead else "classic.remove", name=instead)
            raise UsageError(
                translate("classic.plugin", file=CONFIG, section=section, name=name, advice=advice)
            )


def cell_timeout(course: Course) -> float:
    """Seconds for one cell: our own setting if it is given, and else nbgrader's."""
    if "timeout" in course.settings.model_fields_set:
        return course.settings.timeout
    seconds = setting(course, EXECUTE, "timeout", course.settings.timeout)
    if not isinstance(seconds, int | float | None):
        raise UsageError(translate("classic.timeout", file=CONFIG))
    return seconds if seconds and seconds > 0 else UNLIMITED


def student_files(course: Course, assignment: str) -> list[str]:
    """The files of the source that students edit and submit."""
    return list(setting(course, "Autograde", "exclude_overwriting", {}).get(assignment, ()))
