"""Whose each file is, by the way that Moodle, Canvas, Blackboard or Teams names them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath

from ...errors import UsageError
from ...messages.staff import translate
from ...store.facts import Flag
from ...store.people import Identity, Person, canvas_user, participant
from ...text.names import is_notebook, is_titled, plain
from ..class_lists import moodle_name
from ..submitted import MB
from .claims import HANDED_IN, Claim, Expected, Sorted, as_group, nobodys
from .files import UNREADABLE, File, Skipped
from .plain import plain_claims

_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_CANVAS = re.compile(
    r"(?:(?P<name>[^\sA-Z.]*?)[_-])??(?P<late>(?:LATE|late)_)?"
    r"(?:(?<=_)(?P<id>[1-9]\d*)|anon_(?P<anonymous>[^\W_]+))_"
    r"(?:(?P<attachment>[1-9]\d{0,17})_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_BLACKBOARD = re.compile(
    r"(?P<prefix>.+?_.+?)_(?:attempt|intento)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_TEAMS = {"submitted files", "archivos enviados", "archivos entregados"}


def sort_out(files: Sequence[File], expected: Expected) -> tuple[str, Sorted]:
    """The layout's name, and for each file either whose it is or why it is nobody's."""
    if found := _teams(files, expected):
        return "Teams", found
    wrapper = _wrapper(files)
    layouts = {
        "Moodle": _moodle(files, expected),
        "Blackboard": _blackboard(files),
        "Canvas": _canvas(files, len(wrapper), expected),
    }
    for layout, found in layouts.items():
        claims = [item for item in found if isinstance(item, Claim)]
        labels = {item.file if isinstance(item, Skipped) else item.file.label for item in found}
        rest = [file for file in files if file.label not in labels]
        strays = {file.path.parts[len(wrapper)] for file in rest if is_notebook(file.path)}
        # One student's oddly named file must not decide for a whole plain folder.
        if claims and len({claim.who for claim in claims}) >= len(strays):
            reason = translate("skipped.misnamed", layout=layout)
            return layout, [*found, *(nobodys(file, reason) for file in rest)]
    return "plain", list(plain_claims(files, wrapper, expected))


def _wrapper(files: Sequence[File]) -> tuple[str, ...]:
    """The folders that hold everything, but for a loose README or class list."""
    wrapper: tuple[str, ...] = ()
    paths = [file.path.parts for file in files]
    while True:
        paths = [parts for parts in paths if len(parts) > 1 or HANDED_IN.fullmatch(parts[0])]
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


def _moodle(files: Sequence[File], expected: Expected) -> Sorted:
    matches = [found for found in _matching(files, _MOODLE) if found[2].name]
    # Only the default group has no number.
    in_groups = expected.in_groups or any(not match["id"] for _, match, _ in matches)
    claims = []
    for file, match, path in matches:
        name, number = match["name"], match["id"] or ""
        if not expected.knows(name):
            name = expected.numbered.get(number, name)
        alone = Person(moodle_name(name), (participant(expected.assignment, number),))
        # Before 4.1, each member had a copy of the group's files, under both names.
        member = any(expected.groups.called(name[:i]) for i, c in enumerate(name) if c == "-")
        who = expected.group(name) or (as_group(name) if in_groups and not member else alone)
        claims.append(Claim(who, file, path, number=number))
    return claims


def _canvas(files: Sequence[File], level: int, expected: Expected) -> Sorted:
    by_user = defaultdict(list)
    for file, match, path in _matching(files, _CANVAS, slice(level, level + 1)):
        if match["id"]:
            who = Person(match["name"] or "", (canvas_user(match["id"]),))
        else:
            who = Person("", (Identity("id", "", f"anon-{match['anonymous']}"),))
        flag = Flag.LATE if match["late"] else Flag.ON_TIME
        by_user[who.identities].append(
            Claim(who, file, path, int(match["attachment"] or 0), flag=flag)
        )
    claims = []
    for own in by_user.values():
        if len({claim.who for claim in own}) > 1:
            return []  # ana_2027_10_x and eva_2027_10_x hold a date, not an id
        # A download holds only the current attempt, however many files that has.
        who, last = expected.group(own[0].who.name) or own[0].who, max(c.order for c in own)
        claims += [replace(claim, who=who, order=last) for claim in own]
    return claims


def _blackboard(files: Sequence[File]) -> Sorted:
    matches = list(_matching(files, _BLACKBOARD))
    prefixes = [match["prefix"] for _, match, _ in matches]
    # Title and user name may both hold underscores: the title is what the whole class shares.
    title = os.path.commonprefix(prefixes).rpartition("_")[0]  # noqa: RUF071
    users = {
        prefix: _user(prefix[len(title) + 1 :] if title else prefix.rpartition("_")[2])
        for prefix in prefixes
    }
    for file, match, _ in matches:
        if not match["file"] and (named := _receipt(file, match["prefix"])):
            users[match["prefix"]] = named
    with_files = {match["prefix"] for _, match, _ in matches if match["file"]}
    found: list[Claim | Skipped] = []
    for file, match, path in matches:
        if not match["file"] and match["prefix"] in with_files:
            found.append(Skipped(file.label, translate("skipped.receipt"), False))
            continue
        at = None
        with suppress(ValueError):
            at = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        path = path if path.name else PurePosixPath("receipt.txt")
        order = int(match["time"].replace("-", ""))
        found.append(Claim(users[match["prefix"]], file, path, order, at))
    return found


def _user(login: str, name: str = "") -> Person:
    return Person(name, (Identity("id", "blackboard", login),))


def _receipt(file: File, prefix: str) -> Person | None:
    """A receipt starts with `Name: Ana Paz (apaz)`, in any language."""
    with suppress(*UNREADABLE):
        text = "" if file.problem or file.size > MB else file.read()[:300].decode(errors="replace")
        if (line := re.match(r"[^:\n]+: (.+) \((.+)\)", text)) and prefix.endswith(f"_{line[2]}"):
            return _user(line[2], line[1])
    return None


def _teams(files: Sequence[File], expected: Expected) -> Sorted:
    """Submitted files/Name/Assignment/Version N/file, with every assignment of the class."""
    placed: dict[File, tuple[str, ...]] = {}
    for file in files:
        parts = expected.source_name, *file.path.parts
        root = next((i for i, part in enumerate(parts) if plain(part) in _TEAMS), len(parts))
        placed[file] = parts[root + 1 :]
    versions = {
        file: match
        for file, parts in placed.items()
        if len(parts) > 3 and (match := re.fullmatch(r"version (\d{1,6})", plain(parts[2])))
    }
    if not versions:
        return []
    titles = sorted({parts[1] for parts in placed.values() if len(parts) > 2})
    wanted = [title for title in titles if is_titled(title, expected.titles)]
    if not wanted and len(titles) == 1 and not is_titled(titles[0], expected.other_assignments):
        wanted = titles
    if len(wanted) != 1:
        options = ", ".join(map(repr, wanted or titles))
        raise UsageError(translate("intake.which_title", title=expected.titles[0], options=options))
    found: list[Claim | Skipped] = []
    for file, parts in placed.items():
        if len(parts) > 2 and parts[1] == wanted[0]:
            order = int(versions[file][1]) if file in versions else 0
            found.append(
                Claim(
                    Person(parts[0]), file, PurePosixPath(*parts[2 + (file in versions) :]), order
                )
            )
        else:
            found.append(
                Skipped(file.label, translate("skipped.other_title", title=wanted[0]), False)
            )
    return found
