"""One client's connection: its request is read with no worker, and stamped at its last byte.

A connection carries a single request. With more, a client that never reads the replies could make
the server hold any number of them, and closing an idle connection could lose a request on its way.
"""

import logging
import socket
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.task import WSGITask
from waitress.utilities import InternalServerError

from ...server.links import Visitor
from ..submitting import ARRIVED
from .admission import Admission

MOST_HEADERS = 100  # each takes more memory than its bytes


class Request(HTTPRequestParser):
    """Waitress's parser, with a limit on the number of headers."""

    def parse_header(self, header_plus: bytes) -> None:
        if header_plus.count(b"\r\n") > MOST_HEADERS:
            raise ParsingError("Too many headers")
        super().parse_header(header_plus)

    def drop_body(self) -> None:
        """Ends the request here. Its length stays in the headers, so the application refuses it."""
        self.headers["CONTENT_LENGTH"] = str(self.body_size)
        self.close()
        self.body_rcv = None
        self.completed = True

    @property
    def body_size(self) -> int:
        """As it was announced or, of a body that comes in chunks, as far as it has come."""
        return int(max(self.content_length, self.body_bytes_received))


class StampedTask(WSGITask):
    """Runs the application, and tells it when the request arrived."""

    def start(self) -> None:
        super().start()
        self.get_environment()[ARRIVED] = self.channel.arrived

    def build_response_header(self) -> bytes:
        self.set_close_on_finish()
        return bytes(super().build_response_header())


class Connection(HTTPChannel):
    """It reads a request, hands it to the workers, sends the reply, and waits for the client to go.

    All its methods run in the server's own thread, and none of them may wait.
    """

    task_class = StampedTask
    will_close: bool

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.incoming = Request(self.adj)
        self.admission: Admission | None = None  # once the headers have come
        self.arrived: datetime | None = None  # once the whole request has
        self.is_paused = False  # until the store can say whether the sender has a link
        self._is_answered = False

    @property
    def visitor(self) -> Visitor | None:
        return self.admission.visitor if self.admission else None

    @property
    def waits_for_client(self) -> bool:
        """Whether no worker has its request, or is about to."""
        return not self.requests

    @property
    def silent_seconds(self) -> float:
        return float(time.time() - self.last_activity)

    def readable(self) -> bool:
        return not self.is_paused and super().readable()

    def received(self, data: bytes) -> None:
        if self.arrived:
            return  # the rest of a body that was refused, or a second request
        try:
            while data and not self.incoming.completed:
                data = data[self.incoming.received(data) :]
        except OSError:
            logging.getLogger("residuo").exception("An upload could not be stored.")
            self.incoming.error = InternalServerError("The site could not store what was sent.")
        self.advance()

    def advance(self) -> None:
        """Takes the next step with as much of the request as has come."""
        request = self.incoming
        if request.empty:
            self.drop()
        elif request.error:
            self._hand_over()
        elif request.headers_finished:
            self._limit_body()
            if self.is_paused:
                return
            if request.completed:
                self._hand_over()
            elif request.expect_continue:
                request.expect_continue = False
                self.write_soon(b"HTTP/1.1 100 Continue\r\n\r\n")

    def _limit_body(self) -> None:
        """Drops a body that is larger than its sender may send, as soon as that is certain."""
        if not self.admission or not self.admission.is_final:
            self.admission = self.server.admit(self.incoming)
        is_too_large = self.incoming.body_size > self.admission.largest_body
        self.is_paused = is_too_large and not self.admission.is_final
        if is_too_large and self.admission.is_final:
            self.incoming.drop_body()

    def _hand_over(self) -> None:
        self.arrived = datetime.now(UTC)
        self.requests.append(self.incoming)
        self.server.add_task(self)

    def handle_close(self) -> None:
        """After a reply it closes only our half, and reads on until the client closes the other.

        Closing at once would reset the connection of a client that is still sending, which would
        then never see why it was refused.
        """
        if self.will_close and self.connected and not self._is_answered:
            self._is_answered = True
            self.will_close = False
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                return
        self.drop()

    def drop(self) -> None:
        """Closes the connection now, and frees what it holds."""
        if self.waits_for_client:
            with suppress(OSError):  # a full disk fails the file's last write
                self.incoming.close()
        super().handle_close()
