import hashlib
import io
import zipfile

from residuo import contents
from residuo.archives import zipped
from residuo.contents import FileOnDisk, digest_of, holds, read_contents
from tests.simulated import write


def test_only_the_smallest_files_are_read_into_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_IN_MEMORY", 5)
    paths = {text: write(tmp_path / text, text) for text in ("four", "a", "six")}
    assert read_contents(paths) == {"four": FileOnDisk(paths["four"]), "a": b"a", "six": b"six"}


def test_a_file_on_disk_counts_as_its_bytes(tmp_path):
    file = FileOnDisk(write(tmp_path / "a", "first"))
    assert digest_of(file) == hashlib.sha256(b"first").digest()
    assert zipfile.ZipFile(io.BytesIO(zipped({"a": file}))).read("a") == b"first"
    write(file.path, "another")
    assert digest_of(FileOnDisk(file.path)) == digest_of(b"another")
    assert holds(file.path, b"another") and not holds(file.path, b"anothes")
