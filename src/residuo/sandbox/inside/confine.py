"""Linux confinement that a process puts on itself: Landlock, seccomp and resource limits."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import socket
import tempfile
import termios
from collections.abc import Collection
from pathlib import Path

import pyseccomp
from py_landlock.prctl import set_no_new_privs

from ..limits import links_in
from .file_rules import FileRules

MAX_FILE_BYTES = 100_000_000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, INSTRUCTION_BYTES = 1, 22, 2, 8
CLONE_THREAD = 0x10000
PLAIN_FORK = 0x1200000 | signal.SIGCHLD  # the flags with which libc forks: nothing is shared
# Duplicating, flags and asking about locks; not leases or F_SETOWN.
FCNTL_COMMANDS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETLK),
    *(fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
)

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
FOR_FORKING = "fork recvmsg landlock_create_ruleset landlock_add_rule landlock_restrict_self"


class Confinement:
    """Prepared in the fork server, so that each child applies it in about a millisecond.

    Preparing raises where the system does not offer one of the `guards`. `scratch` is the folder
    that holds each worker's own.
    """

    def __init__(self, guards: Collection[str], hidden: Collection[Path], scratch: Path) -> None:
        self.guards = guards
        self.prctl = ctypes.CDLL(None, use_errno=True).prctl
        self.files = FileRules(hidden, scratch) if "landlock" in guards else None
        if "seccomp" in guards:
            self.filter = _compiled(_syscall_filter(forks=False), scratch)
            self.forking_filter = _compiled(_syscall_filter(forks=True), scratch)

    def renew(self) -> None:
        """Before each fork."""
        if self.files:
            self.files.renew()

    def apply(self, scratch: Path, memory_mb: int, forks: bool) -> None:
        """A worker that `forks` runs the teacher's cells only. Its forks must call `narrow`."""
        self.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if forks:
            os.setpgid(0, 0)
        if "rlimits" in self.guards:
            pages = int(Path("/proc/self/statm").read_bytes().split()[0])
            # Address space runs ahead of memory in use, which the trusted side holds to the limit.
            space = pages * resource.getpagesize() + 2 * memory_mb * 2**20 + 2**30
            _limit(resource.RLIMIT_AS, space)
            shared = sum(link.stat().st_size for link in links_in(scratch))
            _limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES + shared)
            _limit(resource.RLIMIT_CORE, 0)
        set_no_new_privs()
        if self.files:
            self.files.apply(scratch, forks)
        if "rlimits" in self.guards:
            _limit(resource.RLIMIT_NOFILE, 256)
        if "seccomp" in self.guards:
            self._load(self.forking_filter if forks else self.filter)

    def narrow(self, scratch: Path) -> None:
        """In a fork of a worker that forks, which is then confined as any other worker is."""
        assert self.files
        self.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        self.files.keep_to(scratch)
        self._load(self.filter)

    def _load(self, program: "Program") -> None:
        if self.prctl(PR_SET_SECCOMP, ctypes.c_ulong(SECCOMP_MODE_FILTER), ctypes.byref(program)):
            raise OSError(ctypes.get_errno(), "the filter of system calls was refused")


class Program(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = ("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)


def _compiled(rules: pyseccomp.SyscallFilter, folder: Path) -> Program:
    """Loading through libseccomp would compile it again in every worker."""
    with tempfile.TemporaryFile(dir=folder) as file:
        rules.export_bpf(file)
        file.seek(0)
        code = file.read()
    return Program(len(code) // INSTRUCTION_BYTES, code)


def _limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _syscall_filter(forks: bool) -> pyseccomp.SyscallFilter:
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
    for command in FCNTL_COMMANDS:
        allow("fcntl", (1, word, command))
    # SQLite locks its file. A worker is alone in its folder, so a lock succeeds and does nothing:
    # a real one on a library's file would let two workers signal to each other.
    for command in fcntl.F_SETLK, fcntl.F_SETLKW:
        is_lock = pyseccomp.Arg(1, pyseccomp.MASKED_EQ, word, command)
        rules.add_rule(pyseccomp.ERRNO(0), "fcntl", is_lock)
    for request in termios.TCGETS, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX:
        allow("ioctl", (1, word, request))
    if forks:
        for name in FOR_FORKING.split():
            allow(name)
        allow("clone", (0, word, PLAIN_FORK))
        for option in PR_SET_PDEATHSIG, PR_SET_SECCOMP:
            allow("prctl", (0, word, option))
    return rules
