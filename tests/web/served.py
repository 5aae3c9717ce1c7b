"""`residuo serve` as a process of its own, and a browser's tab on it."""

import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil


class Server:
    def __init__(self, root, *options, python=sys.executable):
        self.root, self.options, self.python = root, options, python
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self):
        command = [self.python, "-P", "-m", "residuo", "serve", "--no-browser", *self.options]
        self.log = self.root.parent / "server.log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*command, f"--port={self.port}"],
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.link = self.process.stdout.readline().rpartition(" ")[2].strip()
        assert self.link.startswith("http://127.0.0.1:"), self.log.read_text()
        self.url = self.link.partition("/join/")[0]

    def stop(self, how=signal.SIGINT):
        """Its status. No process of its own outlives it, however it ends."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(how)
        self.process.communicate(timeout=120)
        left = psutil.wait_procs(children, 5)[1]
        assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
        return self.process.returncode


@contextmanager
def served(root, *options, python=sys.executable):
    server = Server(root, *options, python=python)
    try:
        server.start()
        yield server
        assert server.stop() == 0
        assert "Traceback" not in server.log.read_text()
    finally:
        server.process.kill()


@contextmanager
def tab_of(browser, link, width=1280, **options):
    """It fails on any error of a script, and on any request to another host."""
    site, faults = link.partition("/join/")[0], []
    ours = "http://127.0.0.1:", "http://localhost:"
    tab = browser.new_page(viewport={"width": width, "height": 800}, base_url=site, **options)
    tab.set_default_timeout(90_000)
    tab.route(lambda url: not url.startswith(ours), lambda r: (faults.append(r.request), r.abort()))
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("dialog", lambda dialog: dialog.accept())
    try:
        tab.goto(link)
        yield tab
        assert faults == []
    finally:
        tab.close()
