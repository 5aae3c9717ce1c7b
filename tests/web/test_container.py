"""`serve --container`, which listens beyond its own loopback with no HTTPS."""

import pytest

from residuo.errors import UsageError
from residuo.sandbox import guards
from residuo.web.address import Address


@pytest.fixture(autouse=True)
def marker(tmp_path, monkeypatch):
    monkeypatch.setattr(guards, "CONTAINER_FILES", [tmp_path / ".dockerenv"])
    for name in guards.CONTAINER_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    return tmp_path / ".dockerenv"


def test_it_is_refused_outside_a_container():
    with pytest.raises(UsageError, match="no container"):
        Address.checked("127.0.0.1", 8899, None, forwarded=True)


def test_links_and_names_stay_those_of_the_hosts_loopback(marker):
    marker.touch()
    address = Address.checked("127.0.0.1", 8899, None, forwarded=True)
    assert (address.bound, address.url) == (("0.0.0.0", 8899), "http://127.0.0.1:8899")
    assert address.answers_to("localhost:8899") and not address.answers_to("172.18.0.2:8899")


def test_a_container_alone_opens_nothing_and_other_names_still_need_https(monkeypatch):
    monkeypatch.setenv("container", "oci")
    assert Address.checked("127.0.0.1", 8899, None).bound == ("127.0.0.1", 8899)
    with pytest.raises(UsageError, match="HTTPS"):
        Address.checked("127.0.0.1", 8899, "http://grades.test", forwarded=True)
