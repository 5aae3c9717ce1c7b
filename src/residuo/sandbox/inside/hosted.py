"""Standing in for the modules of hosted notebooks: Google Colab, and JupyterLite in a browser."""

import sys
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest.mock import Mock

from .foreign_files import ForeignFiles


def imitate_colab(foreign: ForeignFiles) -> None:
    class Uploaded(dict[str, bytes]):
        """What `files.upload()` gives, under whatever name the student uploaded it."""

        def __missing__(self, name: str) -> bytes:
            if file := foreign.named(name) or foreign.to_read(name, usual_suffix=""):
                return file.read_bytes()
            raise KeyError(name)

    def upload(*_: Any, **__: Any) -> Uploaded:
        return Uploaded({name: file.read_bytes() for name, file in foreign.files.items()})

    def anything(name: str) -> Mock:
        if name.startswith("__"):
            raise AttributeError(name)
        foreign.notes.add("colab")
        part = Mock()
        part.upload = upload
        part.mount = part.download = lambda *_, **__: None
        return part

    google = sys.modules.setdefault("google", ModuleType("google"))
    vars(google)["colab"] = _add_module("google.colab", __getattr__=anything)
    for name in "google.colab.drive", "google.colab.files":
        _add_module(name, __getattr__=lambda part: getattr(anything(part), part))


def imitate_jupyterlite(foreign: ForeignFiles) -> None:
    async def install(*_: Any, **__: Any) -> None:
        foreign.notes.add("skipped-install")

    async def fetch(url: str, *_: Any, **__: Any) -> SimpleNamespace:
        file = foreign.to_read(url, usual_suffix="")
        if file is None:
            raise ConnectionError(url)
        content = file.read_bytes()

        async def as_bytes() -> bytes:
            return content

        return SimpleNamespace(status=200, ok=True, bytes=as_bytes)

    _add_module("piplite", install=install)
    _add_module("micropip", install=install)
    _add_module("pyodide.http", pyfetch=fetch)


def _add_module(name: str, **members: Any) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members)
    return module
