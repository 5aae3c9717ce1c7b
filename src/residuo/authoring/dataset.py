"""A table that students get with an assignment."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Dataset:
    """The CSV file at `path` or, while there is none, a synthetic stand-in for it.

    `residuo data` puts the file in place: the user's own, or the one at `url`.
    """

    path: Path
    synthetic: Callable[[], pd.DataFrame] | None = None
    url: str | None = None
    sha256: str | None = None

    def content(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else self._stand_in

    @cached_property
    def _stand_in(self) -> bytes:
        if not self.synthetic:
            raise FileNotFoundError(self.path)
        return self.synthetic().to_csv(index=False, lineterminator="\n").encode()

    def load(self) -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(self.content()))
