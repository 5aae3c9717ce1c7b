"""The whole process's folder and path, lent to a course's code for a moment."""

import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path

PROCESS = threading.RLock()  # whoever changes its folder, path or output holds this


@contextmanager
def in_scratch(files: Mapping[str, bytes]) -> Iterator[None]:
    """Code finds these files by name, and nothing that it writes is kept."""
    with PROCESS, tempfile.TemporaryDirectory(prefix="residuo-") as folder, chdir(folder):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        yield


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Code can import the modules in that folder, which are forgotten afterwards."""
    path = sys.path
    modules = set(sys.modules)
    sys.path = [*path, str(folder)]
    try:
        yield
    finally:
        sys.path = path
        for name in sys.modules.keys() - modules:  # another course may have a namesake
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]
