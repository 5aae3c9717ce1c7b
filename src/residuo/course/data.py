"""Putting a real data file in the place of a course's synthetic one."""

import hashlib
import tempfile
from pathlib import Path

import pandas as pd
import pooch

from ..atomic import write_atomically
from ..authoring import Dataset
from ..errors import UsageError
from ..messages.staff import told
from ..text.numbers import read_number
from ..text.tables import Table, read_table
from .assignment import find_dataset
from .folder import Course
from .loader import CourseCode

MAX_MB = 5
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}


def open_dataset(course: Course, name: str) -> Dataset:
    code = CourseCode(course.root)
    if name.isidentifier() and (dataset := find_dataset(code, name)):
        return dataset
    known = [
        f.stem
        for f in sorted((course.root / "datasets").glob("*.py"))
        if find_dataset(code, f.stem)
    ]
    raise UsageError(
        f"This course has no data called {name!r}. It has: {', '.join(known) or 'none'}."
    )


def describe(dataset: Dataset) -> str:
    if not dataset.path.exists():
        origin = told("data.synthetic")
    elif hashlib.sha256(dataset.content()).hexdigest() == dataset.sha256:
        origin = told("data.published")
    else:
        origin = told("data.own")
    return told("data.described", file=dataset.path.name, origin=origin, n=len(dataset.load()))


def download(dataset: Dataset) -> None:
    if not dataset.url:
        raise UsageError(f"{dataset.path.name} is not published anywhere. Name a file of your own.")
    pooch.get_logger().disabled = True
    with tempfile.TemporaryDirectory() as folder:
        try:
            file = pooch.retrieve(dataset.url, f"sha256:{dataset.sha256}", path=folder)
        except ValueError:
            raise UsageError(f"{dataset.url} is not the pinned file: its hash differs.") from None
        except OSError as error:
            cause = type(error).__name__
            raise UsageError(
                f"Cannot download {dataset.url} ({cause}). Name a copy of it as FILE."
            ) from error
        install(dataset, Path(file))


def install(dataset: Dataset, file: Path) -> None:
    """The published file is kept as it is. Any other is rewritten as a clean CSV for students."""
    if not file.is_file():
        raise UsageError(f"There is no file {file}.")
    if file.stat().st_size > MAX_MB * 10**6:
        raise UsageError(f"{file.name} is larger than {MAX_MB} MB.")
    content = file.read_bytes()
    if hashlib.sha256(content).hexdigest() != dataset.sha256:
        content = (
            _cleaned(file, dataset.synthetic()).to_csv(index=False, lineterminator="\n").encode()
        )
    if dataset.path.exists() and (earlier := dataset.path.read_bytes()) != content:
        _keep(dataset, earlier)
    write_atomically(dataset.path, content)


def uninstall(dataset: Dataset) -> None:
    if dataset.path.exists():
        _keep(dataset, dataset.path.read_bytes())
        dataset.path.unlink()


def _keep(dataset: Dataset, content: bytes) -> None:
    name = f"{hashlib.sha256(content).hexdigest()[:8]}-{dataset.path.name}"
    write_atomically(dataset.path.parents[1] / ".residuo" / "replaced-data" / name, content)


def _cleaned(file: Path, model: pd.DataFrame) -> pd.DataFrame:
    wanted = {_folded(name): name for name in model}
    table = read_table(file, lambda row: len(wanted.keys() & set(map(_folded, row))))
    titles = [_folded(title) for title in table.rows[table.header]] if table else []
    if missing := [name for folded, name in wanted.items() if folded not in titles]:
        raise UsageError(
            f"{file.name} lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}."
        )
    if twice := [name for folded, name in wanted.items() if titles.count(folded) > 1]:
        raise UsageError(f"{file.name} has the column {twice[0]} twice.")
    assert table
    rows = []
    for row in table.body:
        cells = [table.cell(row, column) for column in range(len(table.rows[row]))]
        if any(cells) and list(map(_folded, cells)) != titles:
            if len(cells) < len(titles) - titles.count("") or any(cells[len(titles) :]):
                raise UsageError(
                    f"{table.where(row)} has {len(cells)} cells, under {len(titles)} titles."
                )
            rows.append(row)
    if not rows:
        raise UsageError(f"{file.name} has no rows of data.")
    numeric = set(model.select_dtypes("number"))
    read = {name: _number if name in numeric else Table.cell for name in model}
    columns = {n: [read[n](table, row, titles.index(f)) for row in rows] for f, n in wanted.items()}
    return pd.DataFrame(columns)


def _number(table: Table, row: int, column: int) -> str:
    text = table.cell(row, column)
    # Only where commas separate the cells is a point sure to mark decimals.
    pointed = table.delimiter == "," and "," not in text
    try:
        return (
            ""
            if text.lower() in MISSING
            else str(read_number(text, "decimals" if pointed else None))
        )
    except ValueError as error:
        place = f"{table.where(row)}, {table.cell(table.header, column)}"
        raise UsageError(f"{place}: {error}.") from None


def _folded(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))
