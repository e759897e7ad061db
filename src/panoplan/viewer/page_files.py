"""The files that make up the editor's page."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from panoplan.exports import web

PAGE_FOLDER = Path(__file__).with_name("page")
# Python's own table of types comes from the registry on Windows, where .js is often wrong.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def page_routes() -> list[Route]:
    return [
        _file_route("/", PAGE_FOLDER / "index.html"),
        *(
            _file_route(f"/{folder.name}/{path.name}", path)
            for folder in (PAGE_FOLDER, web.FOLDER)
            for path in folder.iterdir()
            if path.suffix in _MEDIA_TYPES and path.suffix != ".html"
        ),
    ]


def _file_route(address: str, path: Path) -> Route:
    async def endpoint(request: Request) -> Response:
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])

    return Route(address, endpoint)
