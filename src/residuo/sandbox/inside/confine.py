"""Linux confinement that a process puts on itself: Landlock, seccomp and resource limits."""

import ctypes
import errno
import os
import resource
import signal
import site
import socket
import sys
import sysconfig
import termios
from collections.abc import Collection, Iterator
from pathlib import Path

import pyseccomp
from py_landlock import landlock_sys
from py_landlock.abi import get_supported_fs
from py_landlock.flags import AccessFs
from py_landlock.prctl import set_no_new_privs

MAX_FILE_BYTES = 100_000_000
PR_SET_PDEATHSIG = 1
CLONE_THREAD = 0x10000

SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /proc/cpuinfo /proc/meminfo
    /sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu
"""
# Everything else is refused, which also takes away all that root could do beyond a user: there is
# no socket, new process, exec, signal to a process, chmod, shared memory or change of limits.
HARMLESS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 ftruncate fsync fdatasync umask fadvise64 sendfile
    mmap munmap mremap mprotect msync brk membarrier mbind get_mempolicy
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall
    alarm setitimer getitimer pause futex set_robust_list set_tid_address rseq sched_yield
    sched_getaffinity nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getpid getppid gettid getuid geteuid getgid getegid getgroups
    getrlimit getrusage getrandom getcpu uname sysinfo exit exit_group
"""


class Confinement:
    """Prepared once in the template, so that each child applies it in a few milliseconds.

    Preparing raises where the system does not offer one of the `guards`.
    """

    def __init__(self, guards: Collection[str], hidden: Collection[Path]) -> None:
        self.guards = guards
        self.libc = ctypes.CDLL(None)
        if "landlock" in guards:
            self.handled = get_supported_fs(landlock_sys.get_abi_version())
            # Paths, since there may be more of them than a process can hold open.
            self.rules = [(str(path), access) for path, access in _readable(set(hidden))]
        if "seccomp" in guards:
            self.filter = _syscall_filter()

    def apply(self, scratch: Path, memory_mb: int) -> None:
        self.libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if "rlimits" in self.guards:
            pages = int(Path("/proc/self/statm").read_text().split()[0])
            # Address space runs ahead of memory in use, which the trusted side holds to the limit.
            space = pages * resource.getpagesize() + 2 * memory_mb * 2**20 + 2**30
            _limit(resource.RLIMIT_AS, space)
            _limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
            _limit(resource.RLIMIT_CORE, 0)
        set_no_new_privs()
        if "landlock" in self.guards:
            self._restrict_files(scratch)
        if "rlimits" in self.guards:
            _limit(resource.RLIMIT_NOFILE, 256)
        if "seccomp" in self.guards:
            self.filter.load()

    def _restrict_files(self, scratch: Path) -> None:
        read = AccessFs.READ_FILE | AccessFs.READ_DIR
        write = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
        arrange = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REFER
        remove = AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
        own = {
            str(scratch): read | write | arrange | remove,
            os.devnull: AccessFs.READ_FILE | write,
            "/proc/self/maps": AccessFs.READ_FILE,
        }
        attributes = landlock_sys.RulesetAttr()
        attributes.handled_access_fs = self.handled
        ruleset = landlock_sys.create_ruleset(attributes)
        for path, access in *self.rules, *own.items():
            try:
                handle = os.open(path, os.O_PATH)
            except FileNotFoundError:  # a library has been removed since
                continue
            rule = landlock_sys.PathBeneathAttr()
            rule.allowed_access, rule.parent_fd = access & self.handled, handle
            landlock_sys.add_rule(ruleset, rule)
            os.close(handle)
        landlock_sys.restrict_self(ruleset, None)
        os.close(ruleset)


def _limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _readable(hidden: set[Path]) -> Iterator[tuple[Path, AccessFs]]:
    python = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", *site.getsitepackages()]
    if site.ENABLE_USER_SITE:
        python.append(site.getusersitepackages())
    roots = {Path(path).resolve() for path in (*python, *SYSTEM.split())}
    linked = {target for folder in site.getsitepackages() for target in _linked(Path(folder))}
    roots |= {target for target in linked if hidden.isdisjoint(target.parents)}
    # Another Python on the machine may have its own copy of the bundled course.
    for pattern in "residuo", "*-packages/residuo", "python*/*-packages/residuo":
        hidden |= {copy for root in roots for copy in root.glob(pattern)}
    for root in roots:
        yield from _around(root, hidden)


def _linked(libraries: Path) -> Iterator[Path]:
    """Where libraries really are, if an installer linked their folders (Nix) or files (uv)."""
    yield from (entry.resolve() for entry in libraries.glob("*") if entry.is_symlink())
    for file in libraries.glob("*.dist-info/METADATA"):
        if file.is_symlink():
            yield file.resolve().parents[1]


def _around(path: Path, hidden: set[Path]) -> Iterator[tuple[Path, AccessFs]]:
    """Landlock only grants, so a folder with something hidden inside is granted entry by entry."""
    if path in hidden or path.is_symlink() or not os.access(path, os.R_OK):
        return
    if not path.is_dir():
        yield path, AccessFs.READ_FILE
    elif not any(secret.is_relative_to(path) for secret in hidden):
        yield path, AccessFs.READ_FILE | AccessFs.READ_DIR
    else:
        yield path, AccessFs.READ_DIR  # imports list the folder
        for entry in path.iterdir():
            yield from _around(entry, hidden)


def _syscall_filter() -> pyseccomp.SyscallFilter:
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, int, int]) -> None:
        """Each condition is an argument's position, a mask, and what the masked bits must be."""
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) >= 0:
            tests = [pyseccomp.Arg(i, pyseccomp.MASKED_EQ, m, v) for i, m, v in conditions]
            rules.add_rule(pyseccomp.ALLOW, name, *tests)

    word = 0xFFFFFFFF
    for name in HARMLESS.split():
        allow(name)
    # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
    for mask, bits in (os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR):
        allow("open", (1, mask, bits))
        allow("openat", (2, mask, bits))
    allow("clone", (0, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")  # libc then falls back on clone
    for name in "listxattr", "llistxattr", "flistxattr":  # copying a file then skips them
        rules.add_rule(pyseccomp.ERRNO(errno.ENOTSUP), name)
    allow("prlimit64", (0, word, 0), (2, 2**64 - 1, 0))  # reading one's own limits
    allow("socketpair", (0, word, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM))  # for asyncio
    allow("madvise", (2, word & ~0x1F, 0))  # not the advice that poisons pages
    for command in 0, 1, 2, 3, 4, 1030:  # duplicating and flags; not locks, leases or F_SETOWN
        allow("fcntl", (1, word, command))
    for request in termios.TCGETS, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX:
        allow("ioctl", (1, word, request))
    return rules
