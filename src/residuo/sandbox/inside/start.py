"""The script with which a fresh interpreter becomes a fork server or a worker.

The interpreter may be a course's own, which lacks Residuo. So it borrows the few packages that
the sandbox is made of, and no other library of ours.
"""

import gc
import importlib
import json
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec, PathFinder


class Borrowed:
    """Finds only the given packages, each in its own folder."""

    def __init__(self, folders: Mapping[str, str]) -> None:
        self.folders = folders

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self.folders[name]]) if name in self.folders else None


def start(module: str, folders: dict[str, str]) -> None:
    """Residuo is always the grader's own. A library is the interpreter's, if it has one."""
    gc.disable()
    sys.meta_path.insert(0, Borrowed({"residuo": folders.pop("residuo")}))
    sys.meta_path.append(Borrowed(folders))
    main = importlib.import_module(f"residuo.sandbox.inside.{module}").main
    sys.path.append("")  # a notebook imports the modules beside it
    sys.argv = [""]
    main()


if __name__ == "__main__":
    start(sys.argv[1], json.loads(sys.argv[2]))
