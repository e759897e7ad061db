"""Keeps other web pages, and other users of this computer, away from the server."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost")

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Checks Host and Origin on everything, and this run's token on all that is a user's own."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := self._refusal(Request(scope))):
            app = JSONResponse({"code": refusal[0], "message": refusal[1]}, 403)
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> tuple[str, str] | None:
        host = request.headers.get("host", "").lower()
        # Any port will do, so that the page also works through `ssh -L`.
        name, _, port = host.partition(":")
        if name not in LOOPBACK_NAMES or not (port.isdecimal() or not port):
            return "bad_host", "this server answers only at 127.0.0.1 and localhost"
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "bad_origin", "this server answers only its own page"
        given = request.query_params.get("token", "").encode()
        private = request.scope["path"].startswith("/api/")
        if private and not secrets.compare_digest(given, self._token):
            return "bad_token", "open the whole address that `panoplan view` printed"
        return None
