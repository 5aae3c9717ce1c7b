"""Sending the task runner on a task for a visitor, and showing them how it went."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from flask import g, request, url_for
from werkzeug import Response
from werkzeug.datastructures import FileStorage

from ..errors import UsageError
from ..server.task_runner import Task, Work
from ..store.facts import Role
from ..text.names import safe_name
from ..text.tables import MAX_MB
from .context import me, said, service
from .guards.access import FORM
from .replies import done

TABLE = MAX_MB * 10**6 + FORM  # bytes in a request that brings a table


def begin(kind: str, subject: str = "") -> Task:
    return service.task_runner.open(kind, subject, me())


def send(task: Task, work: Work, back: str, **values: str) -> Response:
    service.task_runner.send(task, g.language, work)
    return done(url_for(back, task=task.id, **values))  # type: ignore[arg-type]


def uploads(field: str) -> list[FileStorage]:
    return [file for file in request.files.getlist(field) if file.filename]


def called(file: FileStorage) -> str:
    return safe_name(PureWindowsPath(file.filename or "").name)


def keep(files: Sequence[FileStorage], folder: Path) -> list[Path]:
    """Under their own names, by which a notebook says whose it is."""
    paths = [folder / called(file) for file in files]
    if len({path.name.casefold() for path in paths}) < len(paths):
        raise UsageError(said("handins.namesakes"))
    folder.mkdir(parents=True, exist_ok=True)
    for file, path in zip(files, paths, strict=True):
        file.save(path)
    return paths


def is_busy_with(subject: str) -> bool:
    """Whether a task that someone asked for, about that assignment, has yet to end."""
    tasks = list(service.task_runner.tasks)
    return any(task.subject == subject and task.by and not task.outcome for task in tasks)


def asked_for(kind: str) -> Task | None:
    """The visitor's own task of this kind that the address names, while it is remembered."""
    wanted = request.args.get("task"), kind, me()
    tasks = list(service.task_runner.tasks)
    return next((task for task in tasks if (task.id, task.kind, task.by) == wanted), None)


def to_show(subject: str, *kinds: str) -> list[Task]:
    """The visitor's last one; and for a teacher, the last thing that the site found by itself."""
    tasks = [e for e in list(service.task_runner.tasks) if e.subject == subject and e.kind in kinds]
    own = [task for task in tasks if task.by == me()]
    asked = [task for task in own if task.id == request.args.get("task")]
    later = tasks[tasks.index(own[-1]) :] if own else tasks
    unasked = [e for e in later if e.by is None and e.outcome and me().role is Role.TEACHER]
    return (asked or own[-1:]) + unasked[-1:]
