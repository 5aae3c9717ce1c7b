"""Whose each file is, by the way that Moodle, Canvas, Blackboard or a person names them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..term.class_lists import moodle_name
from ..term.dates import TIMESTAMP
from ..term.people import Key, Person, canvas_user, participant
from ..term.roster import Roster
from .files import MB, UNREADABLE, File, Skipped
from .submitted import is_notebook

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?:(?P<name>[^\sA-Z.]*?)[_-])??(?P<late>(?:LATE|late)_)?"
    r"(?:(?<=_)(?P<id>[1-9]\d*)|anon_(?P<anonymous>[^\W_]+))_"
    r"(?:(?P<attachment>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_BLACKBOARD = re.compile(
    r"(?P<prefix>.+?_.+?)_(?:attempt|intento)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
# What a student may hand in by mistake, as opposed to a class list or a README.
_HANDED_IN = re.compile(r"(?i).*\.(ipynb(\.\w+)?|pdf|html?|py|docx?|odt|zip|rar|7z|gz|png|jpe?g)")


@dataclass(frozen=True)
class Claim:
    """A file, and what its name says of it."""

    who: Person
    file: File
    path: PurePosixPath  # as the student named it
    attempt: int = 0  # grows from one submission to the next; 0 if unknown
    local_time: str = ""  # on the LMS's clock
    late: bool = False
    is_timestamp: bool = False


@dataclass(frozen=True)
class Expected:
    """What helps to tell a student's folder from any other."""

    assignment: str
    notebooks: Sequence[str]
    other_assignments: Sequence[str]
    source_name: str
    roster: Roster


Sorted = Sequence[Claim | Skipped]


def sort_out(files: Sequence[File], expected: Expected) -> tuple[str, Sorted]:
    """The layout's name, and for each file either whose it is or why it is nobody's."""
    wrapper = _wrapper(files)
    layouts = {
        "Moodle": _moodle(files, expected.assignment),
        "Blackboard": _blackboard(files),
        "Canvas": _canvas(files, len(wrapper)),
    }
    for layout, found in layouts.items():
        claims = [item for item in found if isinstance(item, Claim)]
        labels = {item.file if isinstance(item, Skipped) else item.file.label for item in found}
        rest = [file for file in files if file.label not in labels]
        strays = {file.path.parts[len(wrapper)] for file in rest if is_notebook(file.path)}
        # One student's oddly named file must not decide for a whole plain folder.
        if claims and len({claim.who for claim in claims}) >= len(strays):
            reason = f"not named as {layout} names a submission, so it is not known whose it is"
            return layout, [*found, *(_nobodys(file, reason) for file in rest)]
    return "plain", list(_plain(files, wrapper, expected))


def _nobodys(file: File, reason: str) -> Skipped:
    return Skipped(file.label, reason, bool(_HANDED_IN.fullmatch(file.path.name)))


def _wrapper(files: Sequence[File]) -> tuple[str, ...]:
    """The folders that hold everything, but for a loose README or class list."""
    wrapper: tuple[str, ...] = ()
    paths = [file.path.parts for file in files]
    while True:
        paths = [parts for parts in paths if len(parts) > 1 or _HANDED_IN.fullmatch(parts[0])]
        if len({parts[0] for parts in paths}) != 1 or min(map(len, paths)) == 1:
            return wrapper
        wrapper += paths[0][:1]
        paths = [parts[1:] for parts in paths]


def _matching(
    files: Sequence[File], pattern: re.Pattern[str], level: slice = slice(None)
) -> Iterator[tuple[File, re.Match[str], PurePosixPath]]:
    """The outermost match counts, because the student chose every name inside it."""
    for file in files:
        parts = file.path.parts
        for index in range(len(parts))[level]:
            if match := pattern.fullmatch(parts[index]):
                yield file, match, PurePosixPath(match["file"] or "", *parts[index + 1 :])
                break


def _moodle(files: Sequence[File], assignment: str) -> Sorted:
    return [
        Claim(Person(moodle_name(match["name"]), (participant(assignment, match["id"]),)), f, path)
        for f, match, path in _matching(files, _MOODLE)
        if path.name
    ]


def _canvas(files: Sequence[File], level: int) -> Sorted:
    by_user = defaultdict(list)
    for file, match, path in _matching(files, _CANVAS, slice(level, level + 1)):
        if match["id"]:
            who = Person(match["name"] or "", (canvas_user(match["id"]),))
        else:
            who = Person("", (Key("id", "", f"anon-{match['anonymous']}"),))
        claim = Claim(who, file, path, int(match["attachment"] or 0), late=bool(match["late"]))
        by_user[who.keys].append(claim)
    claims = []
    for own in by_user.values():
        if len({claim.who for claim in own}) > 1:
            return []  # ana_2027_10_x and eva_2027_10_x hold a date, not an id
        # Files of one submission differ in name; Canvas adds -1, -2 to a name uploaded again.
        names = {str(claim.path) for claim in own}
        bases = {re.sub(r"-\d+(?=\.\w+$)", "", name) for name in names}
        last = max(claim.attempt for claim in own)
        again = len(bases) == 1 and bases <= names
        claims += own if again else [replace(claim, attempt=last) for claim in own]
    return claims


def _blackboard(files: Sequence[File]) -> Sorted:
    matches = list(_matching(files, _BLACKBOARD))
    prefixes = {match["prefix"] for _, match, _ in matches}
    users = {prefix: _blackboard_user(prefix, prefixes) for prefix in prefixes}
    for file, match, _ in matches:
        if not match["file"] and (named := _receipt(file, match["prefix"])):
            users[match["prefix"]] = named
    with_files = {match["prefix"] for _, match, _ in matches if match["file"]}
    found: list[Claim | Skipped] = []
    for file, match, path in matches:
        if not match["file"] and match["prefix"] in with_files:
            found.append(Skipped(file.label, "Blackboard's receipt", False))
            continue
        stamp = match["time"].split("-")
        time = "{}-{}-{} {}:{}:{}".format(*stamp)
        path = path if path.name else PurePosixPath("receipt.txt")
        found.append(Claim(users[match["prefix"]], file, path, int("".join(stamp)), time))
    return found


def _blackboard_user(prefix: str, prefixes: set[str]) -> Person:
    """Title and user name may both hold underscores: the title is what the whole class shares."""
    words = prefix.split("_")
    for length in range(len(words) - 1, 0, -1):
        title = "_".join(words[:length]) + "_"
        if all(other.startswith(title) for other in prefixes):
            return Person("", (Key("id", "blackboard", prefix.removeprefix(title)),))
    return Person("", (Key("id", "blackboard", words[-1]),))


def _receipt(file: File, prefix: str) -> Person | None:
    """A receipt starts with `Name: Ana Paz (apaz)`, in any language."""
    with suppress(*UNREADABLE):
        text = "" if file.problem or file.size > MB else file.read()[:300].decode(errors="replace")
        if (line := re.match(r"[^:\n]+: (.+) \((.+)\)", text)) and prefix.endswith(f"_{line[2]}"):
            return Person(line[1], (Key("id", "blackboard", line[2]),))
    return None


def _plain(
    files: Sequence[File], wrapper: tuple[str, ...], expected: Expected
) -> Iterator[Claim | Skipped]:
    level = _students_level(files, wrapper, expected)
    inside = [file for file in files if file.path.parts[:level] == wrapper[:level]]
    paths = {file: PurePosixPath(*file.path.parts[level:]) for file in inside}
    owners = {_owner(path) for path in paths.values() if _HANDED_IN.fullmatch(path.name)}
    # In a copy of nbgrader's `submitted`, the other folders of a student are other assignments.
    by_assignment = any(path.parent.parts[1:2] == (expected.assignment,) for path in paths.values())
    for file in files:
        path = paths.get(file)
        if path is None:
            yield _nobodys(file, "it lies outside the folder of submissions")
            continue
        owner, within = _owner(path), path.parts[1:] or path.parts
        folder = within[0] if len(within) > 1 else None
        if len(path.parts) == 1 and owner not in owners and not expected.roster.called(owner):
            yield Skipped(file.label, "not a notebook, and not named after a known student")
        elif folder in expected.other_assignments and (by_assignment or not file.nested):
            yield Skipped(file.label, f"it belongs to the assignment {folder}", not by_assignment)
        else:
            own = PurePosixPath(*within[folder == expected.assignment :])
            # A time inside a student's own zip would be the student's word.
            dated = str(own) == TIMESTAMP and not file.nested
            yield Claim(Person(owner, (Key("id", "", owner),)), file, own, is_timestamp=dated)


def _owner(path: PurePosixPath) -> str:
    if len(path.parts) > 1:
        return path.parts[0]
    return re.sub(r"(?i)\.ipynb$", "", path.stem)


def _students_level(files: Sequence[File], wrapper: tuple[str, ...], expected: Expected) -> int:
    """With only one student in the source, the innermost of the wrapping folders are theirs."""
    depth = len(wrapper)
    for level, folder in enumerate(wrapper):
        if expected.roster.called(folder):
            return level
    inside = [PurePosixPath(*file.path.parts[depth:]) for file in files]
    work = [path for path in inside if is_notebook(path)] or inside
    names = {name.casefold() for name in (f"{expected.assignment}.ipynb", *expected.notebooks)}
    loose = [path for path in work if len(path.parts) == 1]
    owners = {_owner(path) for path in inside if _HANDED_IN.fullmatch(path.name)}
    if not wrapper or not loose or any(expected.roster.called(_owner(path)) for path in loose):
        return depth
    level = depth - 1 - (depth > 1 and wrapper[-1] == expected.assignment)
    generic = wrapper[level] in (expected.assignment, expected.source_name)
    alone = len(owners) <= 1 and not generic
    return level if alone or any(path.name.casefold() in names for path in loose) else depth
