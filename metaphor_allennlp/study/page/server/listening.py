"""Puts the app on a port of the loopback interface."""

import logging
import secrets
import socket
import sys
from pathlib import Path

from waitress import create_server

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.study.page.server import uploads
from metaphor_allennlp.study.page.server.app import create_app
from metaphor_allennlp.study.page.server.guard import LOOPBACK
from metaphor_allennlp.study.page.server.workspace import Workspace

_USUAL_PORTS = range(20_000, 30_000)


class Server:
    """Serves a study's folder. `url` is its link, with a token that is new each time."""

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.workspace = Workspace(folder)
        listener = self._listener(port)
        self.address = listener.getsockname()
        token = secrets.token_urlsafe(24)
        self.url = f"http://{LOOPBACK}:{self.address[1]}/?token={token}"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(
            create_app(self.workspace, token, self.address[1]),
            sockets=[listener],
            max_request_body_size=uploads.LARGEST_FILE + 1,
            # Past these sizes, waitress would keep texts in the system's temporary folder.
            inbuf_overflow=uploads.LARGEST_FILE + 1,
            outbuf_overflow=sys.maxsize,
        )

    def _listener(self, port: int | None) -> socket.socket:
        """A folder keeps its port if it can, since a browser's storage goes with the port."""
        usual = _USUAL_PORTS[int(self.workspace.id, 16) % len(_USUAL_PORTS)]
        try:
            return socket.create_server((LOOPBACK, usual if port is None else port))
        except OSError as error:
            if port is None:
                return socket.create_server((LOOPBACK, 0))
            raise MetaphorError(f"port {port} is in use or not allowed; choose another") from error

    def run(self) -> None:
        """Serve until the process is interrupted."""
        try:
            self.workspace.open()
            self._server.run()
        finally:
            self.close()

    def close(self) -> None:
        self.workspace.close()
        self._server.close()
