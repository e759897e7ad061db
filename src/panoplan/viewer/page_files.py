"""The files that make up the editor's page."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from panoplan.exports import web

_FOLDER = Path(__file__).with_name("page")


def page_routes() -> list[Route]:
    styles = [web.FOLDER / "theme.css", *_FOLDER.glob("*.css")]
    return [
        _route("/", (_FOLDER / "index.html").read_bytes(), "text/html"),
        _route("/icon.svg", (_FOLDER / "icon.svg").read_bytes(), "image/svg+xml"),
        _route("/editor.js", web.bundled(_FOLDER, "editor.js"), "text/javascript"),
        *(_route(f"/{path.name}", path.read_bytes(), "text/css") for path in styles),
    ]


def _route(address: str, content: bytes, media_type: str) -> Route:
    async def endpoint(request: Request) -> Response:
        return Response(content, media_type=media_type)

    return Route(address, endpoint)
