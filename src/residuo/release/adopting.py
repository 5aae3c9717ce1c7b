"""Making an assignment from a teacher's solved notebook, or bringing in her changes to it."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..atomic import write_atomically
from ..course.bundled import copy_folder
from ..course.data import keep_replaced
from ..course.folder import Course
from ..course.loader import FOLDERS
from ..course.scaffold import STARTERS, require_free
from ..course.solved.copying import course_copy
from ..course.solved.notebook import read_document
from ..errors import Faults, UsageError
from ..sandbox.launcher import Launcher
from ..text.names import module_of
from .verify.proof import Proof, verify


@dataclass(frozen=True)
class Adoption:
    """What came of `residuo new --from`."""

    proof: Proof
    written: tuple[Path, ...] = ()  # none if there were faults


def adopt(course: Course, name: str, source: Path, launcher: Launcher, jobs: int) -> Adoption:
    """Copies the notebook and its data into the course, as the assignment `name`.

    Nothing changes unless it verifies, so a class is never graded with a half-made edit.
    """
    if not source.is_file():
        raise UsageError(f"There is no file {source}.")
    if name not in course.assignments or course.statement(name).endswith(".md"):
        require_free(course, name, own_suite=True)
    place = f"assignments/{name}/{name}.ipynb"
    try:
        files = course_copy(course, read_document(source, str(source)), source, place)
    except Faults as error:
        return Adoption(Proof(name, error.faults))
    suite = f"graders/{module_of(name)}"
    if not (course.root / suite).is_dir() and not (course.root / f"{suite}.py").exists():
        files = {f"{suite}.py": (STARTERS / "additions.txt").read_bytes()} | files
    proof = _verified_in_a_copy(course, name, files, launcher, jobs).naming(place, str(source))
    if proof.faults:
        return Adoption(proof)
    for file, content in files.items():
        keep_replaced(course.root, course.root / file, content)
        write_atomically(course.root / file, content)
    return Adoption(proof, tuple(course.root / file for file in files))


def _verified_in_a_copy(
    course: Course, name: str, files: Mapping[str, bytes], launcher: Launcher, jobs: int
) -> Proof:
    """If it verifies there, the course keeps the record of that, and the stored keys."""
    with tempfile.TemporaryDirectory(prefix="residuo-") as folder:
        trial = replace(course, root=Path(folder).resolve())
        for part in FOLDERS:
            copy_folder(course.root / part, trial.root / part)
        for file, content in files.items():
            write_atomically(trial.root / file, content)
        proof = verify(trial, name, launcher, jobs, strength=True)
        if not proof.faults:
            shutil.copytree(trial.root / ".residuo", course.root / ".residuo", dirs_exist_ok=True)
    return proof
