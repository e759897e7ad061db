"""The server's routes. Rooms are named by id, never by path, so no request can name a file."""

import json
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from panoplan.errors import PanoplanError
from panoplan.geometry.units import Units
from panoplan.viewer import api, downloads
from panoplan.viewer.building import Builder
from panoplan.viewer.describing import refusal
from panoplan.viewer.dropping import MAX_UPLOAD_BYTES
from panoplan.viewer.guard import Guard
from panoplan.viewer.launch import Launch
from panoplan.viewer.page_files import page_routes
from panoplan.viewer.visit import (
    BuildRequest,
    Change,
    EditRequest,
    FolderChange,
    PointsRequest,
    Visit,
)
from panoplan.viewer.workspace import Workspace

MAX_REQUEST_BYTES = 1_000_000

Answer = Mapping[str, Any]

_ACTIONS: dict[str, tuple[Callable[..., Answer], type[BaseModel]]] = {
    "edit": (api.edit, EditRequest),
    "preview": (api.preview, EditRequest),
    "undo": (api.undo, Change),
    "redo": (api.redo, Change),
    "share-scale": (api.share_scale, FolderChange),
    "pool-scale": (api.pool_scale, FolderChange),
    "points": (api.points, PointsRequest),
}


class Query(BaseModel):
    """Everything that any route reads from its address."""

    room: str = ""
    units: Units = "metric"
    since: int = 0
    watch: str = ""
    ahead: str = ""
    width: Annotated[int, Field(ge=256, le=4096)] = 2048
    format: str = "json"
    address: str = ""
    with_photo: bool = True
    name: str = ""
    tab: Annotated[str, Field(max_length=100)] = ""
    in_room: int | None = None
    photo: str = ""


Handler = Callable[[Query, bytes], Answer | Response]


def make_app(workspace: Workspace, token: str, launch: Launch, builder: Builder) -> Starlette:
    def visit(query: Query) -> Visit:
        document, photo = workspace.document(query.room), query.photo or None
        return Visit(workspace, document, query.units, query.tab, query.in_room, photo)

    def get_room(query: Query, body: bytes) -> Answer:
        workspace.look_ahead([workspace.document(it) for it in query.ahead.split(",") if it])
        return api.room(visit(query))

    def act(action: str, query: Query, body: bytes) -> Answer:
        call, model = _ACTIONS[action]
        asked = model.model_validate_json(body)
        return call(visit(query), asked)

    def get_photo(query: Query, body: bytes) -> Response:
        jpeg = api.photo(visit(query), query.width)
        return Response(jpeg, media_type="image/jpeg")

    def download(query: Query, body: bytes) -> Response:
        sheet = launch.sheet.overridden(address=query.address.strip() or None)
        name, media_type, data = downloads.download(
            visit(query), query.format, query.with_photo, sheet
        )
        header = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
        return Response(data, headers={"Content-Disposition": header}, media_type=media_type)

    def drop(query: Query, body: bytes) -> Answer:
        return {"id": workspace.drop(query.name, body).id}

    def predict_all(query: Query, body: bytes) -> Answer:
        workspace.load_all(workspace.changed_since(0)[1])
        return {}

    def list_rooms(query: Query, body: bytes) -> Answer:
        # Read first, so that a home is in the list by the time that its build is said to be over.
        building = builder.state
        return api.listing(workspace, query.since, query.watch, building)

    def build_home(query: Query, body: bytes) -> Answer:
        return builder.start(BuildRequest.model_validate_json(body), query.units)

    def stop_building(query: Query, body: bytes) -> Answer:
        builder.stop()
        return {}

    def route(path: str, handler: Handler, method: str = "GET", urgent: bool = True) -> Route:
        limit = MAX_UPLOAD_BYTES if handler is drop else MAX_REQUEST_BYTES
        endpoint = _endpoint(workspace.background.paused()(handler) if urgent else handler)
        return Route(f"/api/{path}", endpoint, methods=[method], max_body_size=limit)

    routes = [
        route("setup", lambda query, _: api.setup(workspace, launch)),
        route("rooms", list_rooms, urgent=False),
        route("build-home", build_home, "POST"),
        route("stop-building", stop_building, "POST"),
        route("rooms", drop, "POST"),
        route("predict-all", predict_all, "POST"),
        route("rooms/{room}", get_room),
        route("rooms/{room}/photo", get_photo),
        route("rooms/{room}/download", download),
        *(route(f"rooms/{{room}}/{name}", partial(act, name), "POST") for name in _ACTIONS),
        *page_routes(),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, token=token)])


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            query = Query.model_validate({**request.query_params, **request.path_params})
            answer = await run_in_threadpool(handler, query, await request.body())
        except PanoplanError as error:
            return _json(refusal(error), api.status_of(error))
        except ValidationError as error:
            first = error.errors()[0]
            message = f"bad request: {'.'.join(map(str, first['loc']))}: {first['msg']}"
            return _json({"code": "bad_request", "message": message}, 400)
        return answer if isinstance(answer, Response) else _json(answer)

    return endpoint


def _json(content: Any, status: int = 200) -> Response:
    # Escaped to ASCII, which also carries file names that are not Unicode.
    return Response(json.dumps(content, separators=(",", ":")), status, None, "application/json")
