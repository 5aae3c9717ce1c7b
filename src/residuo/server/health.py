"""Whether a submission could be stored now, found by trying the writes that it takes."""

import logging
import os
import sqlite3
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

TRIAL_BYTES = 2**20  # a notebook with a few figures
ANSWER_LASTS = 1.0  # seconds; anyone may ask, so most are given the last answer


class StorageHealth:
    """Tries the disk and the database now and then. It leaves nothing behind, and takes no lock."""

    def __init__(self, database: Path, files: Path) -> None:
        self._database, self._files = database, files
        self._trying = threading.Lock()
        self._can_store = True
        self._next_trial = 0.0

    def can_store(self) -> bool:
        with self._trying:
            if time.monotonic() >= self._next_trial:
                self._can_store = self._try_writing()
                self._next_trial = time.monotonic() + ANSWER_LASTS
            return self._can_store

    def _try_writing(self) -> bool:
        try:
            self._files.mkdir(exist_ok=True)
            _try_folder(self._files)
            _try_folder(Path(tempfile.gettempdir()))  # a large upload waits there
            _try_database(self._database)
        except (OSError, sqlite3.Error) as error:
            if self._can_store:
                logging.getLogger("residuo").error("Submissions cannot be stored: %s", error)
            return False
        return True


def _try_folder(folder: Path) -> None:
    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(os.urandom(TRIAL_BYTES))  # zeros take no room on a disk that compresses


def _try_database(database: Path) -> None:
    """Makes a change, which writes SQLite's journal, and takes it back."""
    address = f"{database.resolve().as_uri()}?mode=rw"  # a missing file is not created
    with closing(sqlite3.connect(address, uri=True, timeout=0)) as connection:
        try:
            connection.execute("insert into memos (key, value) values ('health', '')")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:  # a submission would wait its turn
                raise
        connection.rollback()
