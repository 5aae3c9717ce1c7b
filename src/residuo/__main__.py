"""The command's way in. The process is tuned before anything else is imported."""

import gc
import sys

from .startup import spare_libraries, tune


def main() -> None:
    tune()
    spare_libraries()
    from .cli import run

    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    status = run(sys.argv[1:])
    gc.freeze()  # or the collector walks every library on the way out
    sys.exit(status)


if __name__ == "__main__":
    main()
