"""The HTTP server behind the page.

    GET  /               the page, and its other files from `static/`
    GET  /bundled        the bundled formats and games
    PUT  /uploads/NAME   keep the request's body in memory, under a name that the page chose
    POST /ask            answer a question, as lines of JSON: progress, and then one reply

It listens on loopback only. Any site that the user visits can still send requests there, so one
with a foreign Host (DNS rebinding) or Origin is refused.
"""

import asyncio
import json
import socket
import webbrowser
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import click
import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from genfunc.api import InputError
from genfunc.api.controls import MAX_FILE, show_bytes, starting_points
from genfunc.web.pool import WorkerPool
from genfunc.web.questions import NotUploaded, read_question

MAX_QUESTION = 50 * 10**6
MAX_UPLOADS = 2 * MAX_FILE
"""Past this many bytes in all, the uploads that were used longest ago are forgotten."""

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src-attr 'unsafe-inline'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class OwnPageOnly:
    """Middleware that refuses requests from other sites, and adds the security headers."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        # Browsers leave the default port out of both headers.
        suffix = "" if port == 80 else f":{port}"
        self.hosts = {f"127.0.0.1{suffix}", f"localhost{suffix}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and not self._is_own(Headers(scope=scope)):
            app = PlainTextResponse("genfunc answers only its own page on this machine.", 403)
        await app(scope, receive, send_with_headers)

    def _is_own(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        return host in self.hosts and headers.get("origin") in (None, f"http://{host}")


def application(port: int) -> Starlette:
    """The application, for a server that listens on this port."""
    workers = WorkerPool()
    uploads: OrderedDict[str, bytes] = OrderedDict()

    async def upload(request: Request) -> Response:
        uploads[request.path_params["name"]] = await _body(request, MAX_FILE, "The upload")
        while sum(map(len, uploads.values())) > MAX_UPLOADS:
            uploads.popitem(last=False)
        return Response(status_code=204)

    def uploaded(name: str) -> bytes:
        if name not in uploads:
            raise NotUploaded(name)
        uploads.move_to_end(name)
        return uploads[name]

    async def ask(request: Request) -> Response:
        body = await _body(request, MAX_QUESTION, "What was typed")
        try:
            question = read_question(json.loads(body), uploaded)
        except NotUploaded as missing:
            # The page still has the file, and sends it again. This follows a restart.
            return JSONResponse({"missing": missing.args[0]}, 409)
        except (ValueError, RecursionError) as error:
            raise HTTPException(400, f"The request is not a question: {error}") from None
        return StreamingResponse(workers.ask(question), media_type="application/x-ndjson")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        await workers.start_spares()
        yield
        await workers.close()

    routes = [
        Route("/bundled", lambda request: JSONResponse(starting_points())),
        Route("/uploads/{name}", upload, methods=["PUT"]),
        Route("/ask", ask, methods=["POST"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(OwnPageOnly, port)], lifespan=lifespan)


async def _body(request: Request, limit: int, label: str) -> bytes:
    """A request's body, refused as soon as it is known to pass the limit."""
    refusal = HTTPException(413, f"{label} is larger than {show_bytes(limit)}, the limit.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise refusal
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut short.") from None
    return bytes(body)


def serve(port: int, *, open_browser: bool) -> None:
    """Serve the page until Ctrl-C."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used: {error.strerror}.\nIf genfunc is already serving there, "
            f"open http://127.0.0.1:{port}/. Otherwise give another port with --port."
        ) from None
    port = listener.getsockname()[1]
    address = f"http://127.0.0.1:{port}/"
    config = uvicorn.Config(
        application(port), log_level="critical", ws="none", timeout_graceful_shutdown=1
    )

    async def run() -> None:
        click.echo(f"genfunc is at {address}  (Ctrl-C stops it)")
        if open_browser:
            # The socket already listens, so the browser's first request waits for the server.
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
        await uvicorn.Server(config).serve([listener])

    asyncio.run(run())
