"""The `residuo` command. Commands import what they need when they run, so that help is instant."""

import os
import sys
import warnings

import typer

from ..errors import UsageError
from . import authoring, grading, term

app = typer.Typer(
    help="Grade notebooks against reference solutions, and tell each student what went wrong.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in authoring, grading, term:
    app.add_typer(group.app)


def main() -> None:
    # The cores are for notebooks; the reference's small fits only lose by spreading over them.
    for library in "OMP", "OPENBLAS", "MKL":
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    warnings.simplefilter("ignore")
    try:
        app()
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(
            f"Stopped: {error}. Earlier results are whole; run it again to finish.", file=sys.stderr
        )
        sys.exit(1)
