"""Which upstream files a course started from, where it has no record of that.

Courses of 0.1.0 to 0.3.0 have none, so releases.tar.xz holds those releases' files. It is frozen,
since every later course has a record. It was made in a clone of the repository with:

    for each in 0.1.0:7354b14 0.2.0:c8322be 0.3.0:1f638a2; do
        git archive --prefix="${each%:*}/" "${each#*:}" assignments graders reference datasets |
            tar -x
    done
    tar --sort=name --owner=0 --group=0 --numeric-owner --mtime=@0 -cJf releases.tar.xz 0.[123].0
"""

import tarfile
from collections import Counter, defaultdict
from pathlib import Path

from ...course.bundled import Files, assignments_in, own_files, with_needs

ARCHIVE = Path(__file__).with_name("releases.tar.xz")


def earlier_releases() -> dict[str, dict[str, bytes]]:
    """By version, the oldest first."""
    releases: dict[str, dict[str, bytes]] = defaultdict(dict)
    with tarfile.open(ARCHIVE, "r|xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                version, _, path = member.name.partition("/")
                releases[version][path] = file.read()
    return releases


def likely_base(local: Files, upstream: Files) -> dict[str, bytes]:
    """File by file, since teachers were told to copy newer graders by hand."""
    if local.keys().isdisjoint(upstream):
        return {}
    # A tie goes to the release that most local files are from, and then to the older one.
    releases = sorted(
        [*earlier_releases().values(), upstream],
        key=lambda files: -sum(files.get(path) == content for path, content in local.items()),
    )
    base = dict(releases[0])
    for path, content in local.items():
        if base.get(path) != content and (known := [r[path] for r in releases if path in r]):
            base[path] = min(known, key=lambda version: _distance(version, content))
    taken = with_needs(base, own_files(base, *bundled_in(local, base)))
    return {path: base[path] for path in base if path in taken or _is_from(local, base, path)}


def bundled_in(local: Files, base: Files) -> list[str]:
    """The bundled assignments that the course has. One of its own may have the name of one."""
    return [
        name
        for name in assignments_in(base)
        if any(_is_from(local, base, path) for path in own_files(base, name))
    ]


def _is_from(local: Files, base: Files, path: str) -> bool:
    """Whether the two have most of their lines in common."""
    present, given = local.get(path, b""), base[path]
    return 2 * _distance(present, given) < _distance(present + given, b"")


def _distance(one: bytes, other: bytes) -> int:
    """How many lines only one of them has. Blank ones say nothing of where a file came from."""
    lines = Counter(one.splitlines())
    lines.subtract(other.splitlines())
    return sum(abs(count) for line, count in lines.items() if line.strip())
