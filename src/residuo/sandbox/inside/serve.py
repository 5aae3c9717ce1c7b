"""A worker's life: confine itself, then answer the trusted side until it is killed."""

import os
import socket
import tempfile
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from ...protocol.records import Raised
from ..channel import Channel, framed
from ..limits import Ended
from ..steps import step_writer
from .diagnosis.searches import Searches
from .notebook import Notebook
from .opened_files import OpenedFiles
from .own_folder import copy_before_writing, remove_kept_back
from .refusals import note_refusals
from .rescue import install_rescues
from .solution import SolutionRun
from .usage import usage_check

if TYPE_CHECKING:
    from .confine import Confinement

# Waking the grader costs more than most requests, so replies are held for so many seconds.
RUN_AHEAD = 0.02


def prepare_confinement(setup: dict[str, Any]) -> "Confinement | None":
    """Done once, ahead of the workers that apply it. None where the course does without."""
    if not setup["guards"]:
        return None
    from .confine import Confinement  # its libraries exist on Linux only

    hidden = [Path(path) for path in setup["hidden"]]
    return Confinement(setup["guards"], hidden, Path(setup["scratch"]))


def serve(
    link: socket.socket, scratch: Path, confinement: "Confinement | None", memory_mb: int
) -> None:
    """Confines this process, receives its notebook, and answers requests from then on."""
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    announce = step_writer(scratch)
    if confinement:
        confinement.apply(scratch, memory_mb)
    link.setblocking(True)
    channel = Channel(link)
    script, kept_back = channel.receive()
    copy_before_writing(scratch)
    notebook = Notebook(script, usage_check(scratch, memory_mb))
    remove_kept_back(scratch, kept_back)
    install_rescues(script.data, notebook.notes, script.may_guess_files)
    if script.like_jupyter and confinement:
        note_refusals(notebook.notes)
    searches, turn = Searches(notebook), 0
    requests: dict[str, Any] = {
        "run": lambda cell, skip, secret: notebook.run(cell, skip, partial(announce, turn), secret),
        "versions": notebook.answers.versions,
        "call": notebook.call,
        "trials": searches.trials,
        "only-line": searches.only_line,
        "shown": notebook.origins.shown,
        "tables": notebook.answers.tables,
        "names": lambda: tuple(name for name in notebook.namespace if name.isidentifier())[:2000],
        **SolutionRun(notebook).requests,
        **OpenedFiles(scratch).requests,
    }
    # Until here an error is ours, and reaches the trusted side's log; from here on nothing does.
    _close_standard_streams()
    channel.send("ready")
    while True:
        asked = channel.receive()
        frames: list[bytes] = []
        until = monotonic() + RUN_AHEAD
        for turn, (request, *details) in enumerate(asked):
            announce(turn, 0)
            try:
                reply = requests[request](*details)
            except Ended as ended:
                reply = ended.limit.value
            frames.append(framed(reply))
            if isinstance(reply, Raised | str) or monotonic() > until:
                break
        channel.send_framed(b"".join([framed(len(frames)), *frames]))


def _close_standard_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in 0, 1, 2:
        os.dup2(nowhere, standard)
