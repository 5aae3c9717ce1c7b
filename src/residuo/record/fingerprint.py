"""Digests of everything that a result depends on."""

import hashlib
import platform
import site
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path

ENGINE = Path(__file__).resolve().parents[1]
JUDGING = ("authoring", "classic", "course", "judge", "messages", "run", "wire", "worker")
SCIENTIFIC = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "seaborn", "statsmodels")


def files_digest(files: Mapping[str, bytes]) -> str:
    listed = sorted((name, hashlib.sha256(content).digest()) for name, content in files.items())
    return hashlib.sha256(repr(listed).encode()).hexdigest()[:32]


@cache
def judging_digest() -> str:
    """Of the code that judges and the libraries that compute. A cluster must agree on these."""
    code = [file for folder in JUDGING for file in (ENGINE / folder).glob("*.*") if file.is_file()]
    files = {file.relative_to(ENGINE).as_posix(): file.read_bytes() for file in code}
    return files_digest(files | {name: version(name).encode() for name in SCIENTIFIC})


@cache
def engine_digest() -> str:
    """Of those, of Python, and of every other library, since a notebook may import any."""
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    libraries = sorted(found.name for folder in folders for found in Path(folder).glob("*-info"))
    return files_digest({judging_digest(): repr([platform.python_version(), libraries]).encode()})
