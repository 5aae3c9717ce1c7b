"""Putting a real data file in the place of a course's synthetic one."""

import hashlib
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import pooch

from ..atomic import write_atomically
from ..authoring import Dataset
from ..contents import Content, digest_of, holds, read_content, start_of
from ..errors import UsageError
from ..messages.staff import translate
from ..text.names import is_litter
from ..text.numbers import read_number
from ..text.tables import Table, read_table
from .assignment import find_dataset
from .data_changes import warnings_about
from .folder import Course
from .loader import CourseCode
from .solved.data import MAX_MB as MAX_OWN_MB

MAX_MB = 5
NOT_DATA = (".py", ".pyc", ".md", ".ipynb")
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}


def open_dataset(course: Course, name: str) -> Dataset:
    """Finds a data file by its name, with or without its ending and its folder."""
    datasets = _datasets(course)
    wanted = name.replace(os.sep, "/").casefold()
    found = [
        path
        for path in datasets
        if wanted in (path.casefold(), Path(path).name.casefold(), Path(path).stem.casefold())
    ]
    if len(found) > 1:
        raise UsageError(translate("dataset.several", name=repr(name), paths=", ".join(found)))
    if not found:
        listed = ", ".join(Path(path).stem for path in datasets) or "—"
        raise UsageError(translate("dataset.unknown", name=repr(name), known=listed))
    return datasets[found[0]]


def _datasets(course: Course) -> dict[str, Dataset]:
    """All of the course's, by path: those that a module declares, and plain files."""
    code, root = CourseCode(course.root), course.root
    known = {}
    for module in sorted((root / "datasets").glob("[!_.]*.py")):
        if dataset := find_dataset(code, module.stem):
            known[dataset.path.resolve()] = dataset
    for file in (*(root / "datasets").glob("*.*"), *(root / "assignments").glob("*/**/*.*")):
        if file.suffix not in NOT_DATA and not is_litter(file.relative_to(root)):
            known.setdefault(file, Dataset(file))
    return {
        os.path.relpath(file, root).replace(os.sep, "/"): dataset for file, dataset in known.items()
    }


def describe(dataset: Dataset) -> str:
    """Tells the teacher whether the file is synthetic, the published one or their own."""
    if not dataset.synthetic:
        return translate("data.yours", file=dataset.path.name)
    if not dataset.path.exists():
        origin = translate("data.synthetic")
    elif hashlib.sha256(dataset.content()).hexdigest() == dataset.sha256:
        origin = translate("data.published")
    else:
        origin = translate("data.own")
    return translate("data.described", file=dataset.path.name, origin=origin, n=len(dataset.load()))


def released_with_other(course: Course, dataset: Dataset) -> list[str]:
    """The assignments whose release has another version of the file."""
    content = _content(dataset)
    return [name for name, copy in _released(course, dataset).items() if not holds(copy, content)]


def _content(dataset: Dataset) -> Content:
    return read_content(dataset.path) if dataset.path.exists() else dataset.content()


def _released(course: Course, dataset: Dataset) -> dict[str, Path]:
    """Its copy in each release that has it, by assignment."""
    folder, *parts = Path(os.path.relpath(dataset.path, course.root)).parts
    if folder == "assignments":  # it belongs to one solved notebook
        names = [parts.pop(0)]
    else:
        names = [name for name in course.assignments if course.statement(name).endswith(".md")]
    copies = {name: course.stage("release").joinpath(name, *parts) for name in names}
    return {name: copy for name, copy in copies.items() if copy.is_file()}


def download(course: Course, dataset: Dataset) -> None:
    """Installs the published file, if it is still the one that the dataset pins."""
    if not dataset.url:
        raise UsageError(translate("dataset.unpublished", file=dataset.path.name))
    pooch.get_logger().disabled = True
    with tempfile.TemporaryDirectory() as folder:
        try:
            file = pooch.retrieve(dataset.url, f"sha256:{dataset.sha256}", path=folder)
        except ValueError:
            raise UsageError(translate("dataset.other_hash", url=dataset.url)) from None
        except OSError as error:
            cause = type(error).__name__
            raise UsageError(
                translate("dataset.no_download", url=dataset.url, cause=cause)
            ) from error
        install(course, dataset, Path(file))


def install(course: Course, dataset: Dataset, file: Path) -> list[str]:
    """Puts a file in the dataset's place, and returns any warnings about what has changed.

    A table that was saved in another way becomes a clean CSV.
    """
    if not file.is_file():
        raise UsageError(translate("course.no_file", file=file))
    most = MAX_MB if dataset.synthetic else MAX_OWN_MB
    if file.stat().st_size > most * 10**6:
        raise UsageError(translate("dataset.too_large", file=file.name, mb=most))
    content = read_content(file)
    is_published = digest_of(content).hex() == dataset.sha256
    was_released = any(holds(copy, content) for copy in _released(course, dataset).values())
    if not is_published and not was_released:
        model = _table_to_imitate(dataset, content)
        if model is not None:
            content = _cleaned(file, model).to_csv(index=False, lineterminator="\n").encode()
    warnings = warnings_about(dataset.path.name, _content(dataset), content)
    keep_replaced(course.root, dataset.path, content)
    write_atomically(dataset.path, content)
    return warnings


def replacement_warnings(course: Course, files: Mapping[str, Content]) -> list[str]:
    """Those about putting these files in the place of the course's own, by their places."""
    warnings = []
    for place, content in files.items():
        file = course.root / place
        if file.is_file() and not holds(file, content):
            warnings += warnings_about(file.name, read_content(file), content)
    return warnings


def _table_to_imitate(dataset: Dataset, new: Content) -> pd.DataFrame | None:
    """None keeps the new file as it is: its mess may be the task, which the solution handles."""
    if dataset.synthetic:
        return dataset.synthetic()
    start = new if isinstance(new, bytes) else start_of(new).rpartition(b"\n")[0]
    has_same_titles = start.splitlines()[:1] == start_of(_content(dataset)).splitlines()[:1]
    is_utf8 = start.decode(errors="ignore").encode() == start
    if dataset.path.suffix.lower() != ".csv" or (has_same_titles and is_utf8):
        return None
    try:
        table = dataset.load()
    except ValueError:
        return None
    return table if table.shape[1] > 1 else None


def uninstall(course: Course, dataset: Dataset) -> None:
    """Goes back to the synthetic data."""
    if not dataset.synthetic:
        raise UsageError(translate("dataset.no_synthetic", file=dataset.path.name))
    keep_replaced(course.root, dataset.path, None)
    dataset.path.unlink(missing_ok=True)


def keep_replaced(root: Path, file: Path, new: Content | None) -> None:
    """Keeps a copy of a data file that is about to be replaced or deleted."""
    if file.exists() and (new is None or not holds(file, new)):
        content = read_content(file)
        name = f"{digest_of(content).hex()[:8]}-{file.name}"
        write_atomically(root / "results" / "replaced-data" / name, content)


def _cleaned(file: Path, model: pd.DataFrame) -> pd.DataFrame:
    """The file's table with the model's columns, under the model's titles, as text."""
    wanted = {_folded(name): name for name in model}
    table = read_table(file, lambda row: len(wanted.keys() & set(map(_folded, row))))
    titles = [_folded(title) for title in table.rows[table.header]] if table else []
    _require_columns(file, wanted, titles)
    assert table
    rows = _data_rows(table, titles)
    if not rows:
        raise UsageError(translate("dataset.empty", file=file.name))
    numeric = set(model.select_dtypes("number"))
    columns = {}
    for folded, name in wanted.items():
        read = _number if name in numeric else Table.cell
        columns[name] = [read(table, row, titles.index(folded)) for row in rows]
    return pd.DataFrame(columns)


def _require_columns(file: Path, wanted: dict[str, str], titles: list[str]) -> None:
    if missing := [name for folded, name in wanted.items() if folded not in titles]:
        names = ", ".join(missing)
        raise UsageError(translate("dataset.lacks", file=file.name, n=len(missing), names=names))
    if twice := [name for folded, name in wanted.items() if titles.count(folded) > 1]:
        raise UsageError(translate("dataset.twice", file=file.name, name=twice[0]))


def _data_rows(table: Table, titles: list[str]) -> list[int]:
    """Those that are neither blank nor the titles again."""
    rows = []
    for row in table.body:
        cells = [table.cell(row, column) for column in range(len(table.rows[row]))]
        if not any(cells) or list(map(_folded, cells)) == titles:
            continue
        is_short = len(cells) < len(titles) - titles.count("")
        is_long = any(cells[len(titles) :])
        if is_short or is_long:
            raise UsageError(
                translate(
                    "dataset.ragged", where=table.where(row), cells=len(cells), titles=len(titles)
                )
            )
        rows.append(row)
    return rows


def _number(table: Table, row: int, column: int) -> str:
    text = table.cell(row, column)
    if text.lower() in MISSING:
        return ""
    # Only where commas separate the cells is a point sure to mark decimals.
    has_decimal_point = table.delimiter == "," and "," not in text
    try:
        return str(read_number(text, "decimals" if has_decimal_point else None))
    except ValueError as error:
        place = f"{table.where(row)}, {table.cell(table.header, column)}"
        raise UsageError(f"{place}: {error}.") from None


def _folded(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))
