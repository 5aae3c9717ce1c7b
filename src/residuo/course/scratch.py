"""The whole process's folder and path, lent to a course's code for a moment."""

import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path

from ..contents import Content

PROCESS = threading.RLock()  # whoever changes its folder, path or output holds this


@contextmanager
def in_scratch(files: Mapping[str, Content]) -> Iterator[None]:
    """Code finds these files by name, and nothing that it writes is kept. Large ones are linked."""
    with PROCESS, tempfile.TemporaryDirectory(prefix="residuo-") as folder, chdir(folder):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                Path(name).write_bytes(content)
            elif sys.platform == "win32":  # where a link takes a privilege
                shutil.copyfile(content.path, name)
            else:
                Path(name).symlink_to(content.path)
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
