"""Runs the editor on a loopback port."""

import secrets
import socket

import uvicorn

from panoplan.errors import SettingsError
from panoplan.viewer.app import make_app
from panoplan.viewer.building import Builder
from panoplan.viewer.launch import Launch
from panoplan.viewer.workspace import Workspace

HOST = "127.0.0.1"


class Server:
    """Listens from the moment that it is made, so that a browser can be sent to `url` at once."""

    def __init__(self, workspace: Workspace, port: int = 0, launch: Launch | None = None) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as cause:
            message = f"port {port} can't be used; leave out --port to take a free one"
            raise SettingsError("port_unavailable", message) from cause
        # Without this, Nagle's algorithm holds every small answer of a drag back by 40 ms.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        launch = launch or Launch()
        self._workspace, self._builder = workspace, Builder(workspace, launch)
        self.token = secrets.token_urlsafe(16)
        self.url = f"http://{HOST}:{self._socket.getsockname()[1]}/?token={self.token}"
        config = uvicorn.Config(
            make_app(workspace, self.token, launch, self._builder),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serves until Ctrl+C or `stop`."""
        try:
            self._server.run([self._socket])
        finally:
            self._builder.stop()
            self._workspace.close()

    def stop(self) -> None:
        self._server.should_exit = True
