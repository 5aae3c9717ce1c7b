"""What each process of ours sets before it loads the scientific libraries."""

import gc
import os
import sys
import warnings
from types import ModuleType

EXTENSIONS = "assignment_list", "course_list", "formgrader", "validate_assignment"


def tune() -> None:
    # The cores are for notebooks; the reference's small fits only lose by spreading over them.
    for library in "OMP", "OPENBLAS", "MKL":
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    warnings.simplefilter("ignore")
    # nbformat's validator would import this optional parser of IRIs, which takes over a second.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Importing any part of nbgrader would load Jupyter's server and nbconvert, for these alone.
    for name in (f"nbgrader.server_extensions.{extension}" for extension in EXTENSIONS):
        vars(absent := ModuleType(name)).update(load_jupyter_server_extension=None)
        sys.modules.setdefault(name, absent)
    gc.set_threshold(200_000)  # or the collector walks the libraries again and again as they load


def spare_first_collection() -> None:
    """What exists when the collector first runs is the libraries, so it is kept and not walked."""

    def freeze(phase: str, _: dict[str, int]) -> None:
        gc.callbacks.remove(freeze)
        gc.freeze()

    gc.callbacks.append(freeze)
