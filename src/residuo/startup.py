"""What each process of ours sets before it loads the scientific libraries."""

import gc
import os
import sys
import warnings


def tune() -> None:
    # The cores are for notebooks; the reference's small fits only lose by spreading over them.
    for library in "OMP", "OPENBLAS", "MKL":
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    warnings.simplefilter("ignore")
    # nbformat's validator would import this optional parser of IRIs, which takes over a second.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # or the collector walks the libraries again and again as they load
