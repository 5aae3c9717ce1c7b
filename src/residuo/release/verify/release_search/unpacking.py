"""Opening a released file as a curious student would, down through archives and encodings."""

import csv
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from ....protocol.encoding import Malformed, decode
from .columns import NUMBER, Column, columns_in, columns_of

MAX_DEPTH = 4  # of archives in archives
MAX_TEXT = 2_000_000  # characters that are searched of one text
MAX_UNPACKED = 200_000_000  # bytes of one member of an archive
FENCED = re.compile(r"(?ms)^ *```.*?^ *```")
PRINTOUT = 16  # numbers in one fenced block
TABLES = (".csv", ".tsv")
PARQUET = b"PAR1"  # how such a file starts
# What a file may raise that is not in the format that its name suggests.
DAMAGED = (ValueError, OSError, EOFError, RuntimeError, csv.Error, zipfile.BadZipFile, zlib.error)


@dataclass
class Contents:
    """All that can be read in one file."""

    texts: list[str] = field(default_factory=list)
    stored: list[Column] = field(default_factory=list)  # from tables, arrays and encoded values
    has_unread_parquet: bool = False  # no library that reads it is installed

    def written(self) -> list[Column]:
        """The numbers in its texts."""
        return [column for text in self.texts for column in columns_in(text)]

    def stated(self) -> list[Column]:
        """Those, but for printouts such as a model's summary, in which to find one is a task."""
        texts = (FENCED.sub(_unless_printout, text) for text in self.texts)
        return [column for text in texts for column in columns_in(text)]


def _unless_printout(block: re.Match[str]) -> str:
    return "" if len(NUMBER.findall(block[0])) >= PRINTOUT else block[0]


def unpack(name: str, content: bytes, ignored: Mapping[str, bytes]) -> Contents:
    """`ignored` are members of archives that are the same for every assignment."""
    unpacker = _Unpacker(ignored)
    unpacker.add_file(name, content, depth=0)
    return unpacker.contents


class _Unpacker:
    def __init__(self, ignored: Mapping[str, bytes]) -> None:
        self.ignored, self.contents = ignored, Contents()

    def add_file(self, name: str, content: bytes, depth: int) -> None:
        if self.ignored.get(name) == content or depth > MAX_DEPTH:
            return
        try:
            if self._add_by_format(PurePosixPath(name), content, depth):
                return
        except DAMAGED:
            pass  # it is still searched as text
        text = content.decode("utf-8-sig", errors="replace")
        if "\0" not in text:  # the bytes of a picture would spell numbers by chance
            self._add_text(text)

    def _add_by_format(self, path: PurePosixPath, content: bytes, depth: int) -> bool:
        suffix = path.suffix.lower()
        if content.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for member in archive.namelist():
                    with archive.open(member) as file:
                        self.add_file(member, file.read(MAX_UNPACKED), depth + 1)
        elif suffix == ".gz":
            with gzip.open(io.BytesIO(content)) as unzipped:
                self.add_file(path.stem, unzipped.read(MAX_UNPACKED), depth + 1)
        elif suffix == ".npy":
            self.contents.stored += columns_of(np.load(io.BytesIO(content), allow_pickle=False))
        elif suffix in TABLES:
            self._add_csv(content)
        elif content.startswith(PARQUET):
            self._add_parquet(content)
        else:
            return False
        return True

    def _add_csv(self, content: bytes) -> None:
        header = content.partition(b"\n")[0].decode(errors="replace")
        table = pd.read_csv(
            io.BytesIO(content),
            sep=max(",;\t", key=header.count),
            encoding_errors="replace",
            low_memory=False,
        )
        self._add_table(table, header)

    def _add_parquet(self, content: bytes) -> None:
        try:
            table = pd.read_parquet(io.BytesIO(content))
        except ImportError:
            self.contents.has_unread_parquet = True
            return
        # A column that was saved as the index is there to be read too.
        has_plain_index = isinstance(table.index, pd.RangeIndex)
        table = table.reset_index(drop=has_plain_index, allow_duplicates=True)
        self._add_table(table, header=",".join(map(str, table.columns)))

    def _add_table(self, table: pd.DataFrame, header: str) -> None:
        self.contents.stored += columns_of(table)
        self.contents.texts.append(header)
        for _, column in table.select_dtypes(exclude="number").items():
            self.contents.texts.append("\n".join(dict.fromkeys(map(str, column)))[:MAX_TEXT])

    def _add_text(self, text: str) -> None:
        """It may be a value in our own encoding, or JSON such as a notebook."""
        if text.lstrip().startswith(("[", "{")):
            for read in decode, json.loads:
                try:
                    value = read(text)
                except (Malformed, ValueError, RecursionError):
                    continue
                self.contents.stored += columns_of(value)
                self._add_texts_in(value)
                return
        if text:
            self.contents.texts.append(text[:MAX_TEXT])

    def _add_texts_in(self, value: Any) -> None:
        if isinstance(value, str):
            self._add_text(value)
        elif isinstance(value, Mapping):
            self._add_texts_in(list(value.values()))
        elif isinstance(value, list | tuple):
            for member in value:
                self._add_texts_in(member)
