"""Putting a real data file in the place of a course's synthetic one."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pooch

from ..atomic import write_atomically
from ..authoring import Dataset
from ..errors import UsageError
from ..messages.staff import told
from ..text.names import is_litter
from ..text.numbers import read_number
from ..text.tables import Table, read_table
from .assignment import find_dataset
from .folder import Course
from .loader import CourseCode
from .solved.data import MAX_MB as MAX_OWN_MB

MAX_MB = 5
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}


def open_dataset(course: Course, name: str) -> Dataset:
    """By its name, with or without its ending and its folder."""
    code, root = CourseCode(course.root), course.root
    declared = (find_dataset(code, f.stem) for f in sorted((root / "datasets").glob("[!_.]*.py")))
    known = {dataset.path.resolve(): dataset for dataset in declared if dataset}
    for file in (*(root / "datasets").glob("*.*"), *(root / "assignments").glob("*/**/*.*")):
        if file.suffix not in (".py", ".pyc", ".md", ".ipynb") and not is_litter(
            file.relative_to(root)
        ):
            known.setdefault(file, Dataset(file))
    places = {os.path.relpath(file, root).replace(os.sep, "/"): d for file, d in known.items()}
    wanted = name.replace(os.sep, "/").casefold()
    found = [p for p in places if wanted in map(str.casefold, (p, Path(p).name, Path(p).stem))]
    if len(found) == 1:
        return places[found[0]]
    listed = ", ".join(found or (Path(place).stem for place in places)) or "none"
    raise UsageError(
        f"Several files are called {name!r}. Name one of: {listed}."
        if found
        else f"This course has no data called {name!r}. It has: {listed}."
    )


def describe(dataset: Dataset) -> str:
    if not dataset.path.exists():
        origin = told("data.synthetic")
    elif hashlib.sha256(dataset.content()).hexdigest() == dataset.sha256:
        origin = told("data.published")
    else:
        origin = told("data.own")
    if not dataset.synthetic:
        return told("data.yours", file=dataset.path.name)
    return told("data.described", file=dataset.path.name, origin=origin, n=len(dataset.load()))


def released_with_other(course: Course, dataset: Dataset) -> list[str]:
    """The assignments whose release has another version of the file."""
    return [name for name, copy in _released(course, dataset).items() if copy != dataset.content()]


def _released(course: Course, dataset: Dataset) -> dict[str, bytes]:
    folder, *parts = Path(os.path.relpath(dataset.path, course.root)).parts
    names = [name for name in course.assignments if course.statement(name).endswith(".md")]
    names = [parts.pop(0)] if folder == "assignments" else names
    copies = {name: course.stage("release").joinpath(name, *parts) for name in names}
    return {name: copy.read_bytes() for name, copy in copies.items() if copy.is_file()}


def download(course: Course, dataset: Dataset) -> None:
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
        install(course, dataset, Path(file))


def install(course: Course, dataset: Dataset, file: Path) -> None:
    """A table that is saved in another way than the one it replaces is rewritten as a clean CSV."""
    if not file.is_file():
        raise UsageError(f"There is no file {file}.")
    most = MAX_MB if dataset.synthetic else MAX_OWN_MB
    if file.stat().st_size > most * 10**6:
        raise UsageError(f"{file.name} is larger than {most} MB.")
    content = file.read_bytes()
    is_known = hashlib.sha256(content).hexdigest() == dataset.sha256
    is_known |= content in _released(course, dataset).values()
    if not is_known and (model := _model(dataset, content)) is not None:
        content = _cleaned(file, model).to_csv(index=False, lineterminator="\n").encode()
    keep_replaced(course.root, dataset.path, content)
    write_atomically(dataset.path, content)


def _model(dataset: Dataset, new: bytes) -> pd.DataFrame | None:
    """None keeps a teacher's file as it is: its mess may be the task, and her code reads it."""
    if dataset.synthetic:
        return dataset.synthetic()
    old = dataset.content()
    is_alike = (
        new.splitlines()[:1] == old.splitlines()[:1] and new.decode(errors="ignore").encode() == new
    )
    with suppress(ValueError):
        if dataset.path.suffix.lower() == ".csv" and not is_alike:
            return table if (table := dataset.load()).shape[1] > 1 else None
    return None


def uninstall(course: Course, dataset: Dataset) -> None:
    if not dataset.synthetic:
        raise UsageError(f"{dataset.path.name} is your own file, and has no synthetic stand-in.")
    keep_replaced(course.root, dataset.path, None)
    dataset.path.unlink(missing_ok=True)


def keep_replaced(root: Path, file: Path, new: bytes | None) -> None:
    if file.exists() and (content := file.read_bytes()) != new:
        name = f"{hashlib.sha256(content).hexdigest()[:8]}-{file.name}"
        write_atomically(root / "results" / "replaced-data" / name, content)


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
