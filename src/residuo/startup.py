"""What each process of ours sets before it loads the scientific libraries."""

import gc
import os
import sys
import warnings
from types import ModuleType

EXTENSIONS = "assignment_list", "course_list", "formgrader", "validate_assignment"
MANY_MODULES = 300


def tune() -> None:
    # The cores are for notebooks; the reference's small fits only lose by spreading over them.
    for library in "OMP", "OPENBLAS", "MKL":
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    warnings.simplefilter("ignore")
    # nbformat's validator would import this optional parser of IRIs, which takes over a second.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # jupytext would load Jupyter's server for these, and does without them if they are absent.
    for name in "jupytext.sync_contentsmanager", "jupytext.async_contentsmanager":
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    # Importing any part of nbgrader would load Jupyter's server and nbconvert, for these alone.
    for name in (f"nbgrader.server_extensions.{extension}" for extension in EXTENSIONS):
        vars(absent := ModuleType(name)).update(load_jupyter_server_extension=None)
        sys.modules.setdefault(name, absent)
    gc.set_threshold(200_000)  # or the collector walks the libraries again and again as they load


def spare_libraries() -> None:
    """A collection that finds many new modules would walk only those, so they are set aside."""
    loaded = len(sys.modules)

    def before_collecting(phase: str, _: dict[str, int]) -> None:
        nonlocal loaded
        if phase == "start" and len(sys.modules) - loaded > MANY_MODULES:
            gc.freeze()
        loaded = len(sys.modules)

    gc.callbacks.append(before_collecting)
