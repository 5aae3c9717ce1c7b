"""What a worker may read and write, as two layers of Landlock rules that must both allow it.

Going around the hidden folders takes hundreds of rules, so that layer is built once and shared.
Each worker adds a short one, which keeps it to its own folder.
"""

import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from py_landlock import landlock_sys
from py_landlock.abi import get_supported_fs
from py_landlock.flags import AccessFs

from ..fork_folders import forks_folder
from ..limits import links_in

SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /proc/cpuinfo /proc/meminfo
    /sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu
"""
READ = AccessFs.READ_FILE | AccessFs.READ_DIR
EDIT = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
ARRANGE = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REFER
OWN = READ | EDIT | ARRANGE | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR

Rule = tuple[Path, AccessFs]


class FileRules:
    """Prepares the shared layer in the fork server, and applies both layers in a worker."""

    def __init__(self, hidden: Collection[Path], scratch: Path) -> None:
        self.hidden, self.scratch = hidden, scratch
        self.handled = int(get_supported_fs(landlock_sys.get_abi_version()))
        self._prepare()

    def renew(self) -> None:
        """A rule holds a folder and not its name, so it would miss a library that was upgraded."""
        if _stamps(self.watched) != self.stamps:
            os.close(self.shared)
            self._prepare()

    def apply(self, scratch: Path, forks: bool) -> None:
        """Both layers. A worker that `forks` must also be allowed all that its forks will need."""
        linked = _targets_of_links(scratch)
        shared = self.shared
        if not all(path.is_relative_to(self.scratch) for path, _ in linked):
            os.close(shared)  # it does not reach a teacher's own folder
            shared = self._ruleset([*self.shared_rules, *linked])
        _restrict_to(shared)
        for_forks = [(forks_folder(scratch), OWN), (Path("/proc"), READ)] if forks else []
        self._add_own_layer(scratch, [*linked, *for_forks])

    def keep_to(self, scratch: Path) -> None:
        """Keeps this process to its own folder, and to reading what the links there lead to."""
        self._add_own_layer(scratch, _targets_of_links(scratch))

    def _add_own_layer(self, scratch: Path, more: Iterable[Rule]) -> None:
        own = (scratch, OWN), (Path("/proc/self/maps"), AccessFs.READ_FILE)
        _restrict_to(self._ruleset([*self.whole, *own, *more]))

    def _prepare(self) -> None:
        roots, null = _roots(self.hidden), (Path(os.devnull), EDIT)
        rules = list(readable(self.hidden))
        self.watched = [*roots, *(path for path, access in rules if access == AccessFs.READ_DIR)]
        self.stamps = _stamps(self.watched)
        self.whole = [null, *(rule for root in roots for rule in _around(root, {self.scratch}))]
        self.shared_rules = [*rules, null, (self.scratch, OWN), (Path("/proc"), READ)]
        self.shared: landlock_sys.RulesetFd = self._ruleset(self.shared_rules)

    def _ruleset(self, rules: Iterable[Rule]) -> landlock_sys.RulesetFd:
        attributes, rule = landlock_sys.RulesetAttr(), landlock_sys.PathBeneathAttr()
        attributes.handled_access_fs = self.handled
        ruleset = landlock_sys.create_ruleset(attributes)
        for path, access in rules:
            with suppress(FileNotFoundError):  # a library has been removed since
                rule.parent_fd = os.open(path, os.O_PATH)
                rule.allowed_access = int(access) & self.handled
                landlock_sys.add_rule(ruleset, rule)
                os.close(rule.parent_fd)
        return ruleset


def _restrict_to(ruleset: landlock_sys.RulesetFd) -> None:
    landlock_sys.restrict_self(ruleset, None)
    os.close(ruleset)


def _targets_of_links(scratch: Path) -> list[Rule]:
    targets = [link.readlink() for link in links_in(scratch)]
    return [(path, READ if path.is_dir() else AccessFs.READ_FILE) for path in targets]


def _stamps(paths: Iterable[Path]) -> list[tuple[int, int]]:
    stamps = []
    for path in paths:
        with suppress(OSError):
            stamps.append(((found := path.stat()).st_ino, found.st_mtime_ns))
    return stamps


def readable(hidden: Collection[Path]) -> Iterator[Rule]:
    roots = _roots(hidden)
    # Another Python on the machine may have its own copy of the bundled course.
    patterns = "residuo", "*-packages/residuo", "python*/*-packages/residuo"
    copies = {copy for pattern in patterns for root in roots for copy in root.glob(pattern)}
    for root in roots:
        yield from _around(root, copies.union(hidden))


def _roots(hidden: Collection[Path]) -> set[Path]:
    python = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", *site.getsitepackages()]
    if site.ENABLE_USER_SITE:
        python.append(site.getusersitepackages())
    roots = {Path(path).resolve() for path in (*python, *SYSTEM.split())}
    linked = {target for folder in site.getsitepackages() for target in _linked(Path(folder))}
    return roots | {target for target in linked if set(hidden).isdisjoint(target.parents)}


def _linked(libraries: Path) -> Iterator[Path]:
    """Where libraries really are, if an installer linked their folders (Nix) or files (uv)."""
    yield from (entry.resolve() for entry in libraries.glob("*") if entry.is_symlink())
    for file in libraries.glob("*.dist-info/METADATA"):
        if file.is_symlink():
            yield file.resolve().parents[1]


def _around(path: Path, hidden: set[Path]) -> Iterator[Rule]:
    """Landlock only grants, so a folder with something hidden inside is granted entry by entry."""
    if path in hidden or path.is_symlink() or not os.access(path, os.R_OK):
        return
    if not path.is_dir():
        yield path, AccessFs.READ_FILE
    elif not any(secret.is_relative_to(path) for secret in hidden):
        yield path, READ
    else:
        yield path, AccessFs.READ_DIR  # imports list the folder
        for entry in path.iterdir():
            yield from _around(entry, hidden)
