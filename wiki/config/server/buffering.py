"""Serves the WSGI application so that no client and no writer can hold up a player.

A worker has few threads. The network is therefore handled on its event loop: a request is
received whole before it gets a thread, and its response is sent after the thread is free again.
Writers and large requests take turns at some of the threads, so that one is always left.
"""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from http import HTTPStatus
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.conf import settings

from wiki.config.requests import (
    body_length,
    is_army_post,
    is_form_post,
    largest_body,
    request_size,
    route_name,
)

# The parts of an ASGI call.
Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

_log = logging.getLogger(__name__)

_THREADS = 4
_THREADS_FOR_WRITERS = 2
_THREADS_FOR_LARGE_REQUESTS = 1
_LARGE_REQUEST_BYTES = 4096  # A table of about 20 models.
_BODY_BYTES_IN_MEMORY = 1024 * 1024
_SILENCE_SECONDS = 60
_RATE_LIMITED_DELAY_SECONDS = 1


class _Response(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    content: bytes


class BufferingServer:
    """An ASGI application that runs a WSGI one."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(_THREADS)
        self._writers = asyncio.Semaphore(_THREADS_FOR_WRITERS)
        self._large_requests = asyncio.Semaphore(_THREADS_FOR_LARGE_REQUESTS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        with _buffer_for(environ) as body:
            try:
                await _receive_body(environ, receive, body)
            except (TimeoutError, EOFError):
                response = _refuse(
                    environ, 408, "Only part of this arrived. Go back, and send it again."
                )
            except OSError:
                response = _refuse(
                    environ, 507, "The site’s disk is full. Go back, and try again later."
                )
            else:
                response = await self._respond(environ)
        if response.status == HTTPStatus.TOO_MANY_REQUESTS:
            # Otherwise a script that ignores Retry-After would keep the worker busy refusing it.
            await asyncio.sleep(_RATE_LIMITED_DELAY_SECONDS)
        headers = [(name.encode(), text.encode("latin-1")) for name, text in response.headers]
        await send({"type": "http.response.start", "status": response.status, "headers": headers})
        await send({"type": "http.response.body", "body": response.content})

    async def _respond(self, environ: WSGIEnvironment) -> _Response:
        async with self._queue_for(environ):
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._threads, _run, self._application, environ)

    def _queue_for(self, environ: WSGIEnvironment) -> AbstractAsyncContextManager[None]:
        if is_form_post(environ) and route_name(environ) not in ("preview", "army"):
            return self._writers  # It may have to wait for the write lock.
        if request_size(environ) > _LARGE_REQUEST_BYTES:
            return self._large_requests
        return nullcontext()


def _buffer_for(environ: WSGIEnvironment) -> IO[bytes]:
    if is_army_post(environ):
        return BytesIO()
    return SpooledTemporaryFile(_BODY_BYTES_IN_MEMORY)


def _environ(scope: Scope) -> WSGIEnvironment:
    """The WSGI form of a request's address and headers."""
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for raw_name, raw_text in scope["headers"]:
        if b"_" in raw_name:  # X_Forwarded_For would pass for the header that a proxy vouches for.
            continue
        name = raw_name.decode("latin-1").upper().replace("-", "_")
        if name not in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            name = f"HTTP_{name}"
        text = raw_text.decode("latin-1")
        if name in environ:
            separator = "; " if name == "HTTP_COOKIE" else ","
            text = environ[name] + separator + text
        environ[name] = text
    return environ


async def _receive_body(environ: WSGIEnvironment, receive: Receive, body: IO[bytes]) -> None:
    """Fills `body`, and gives `environ` its length, which a chunked request does not state.

    A body that is too large is left unread, for the middleware to refuse by its length.
    Raises `TimeoutError` if the client falls silent, and `EOFError` if it hangs up.
    """
    stated_length = body_length(environ)
    has_more = stated_length > 0 or "HTTP_TRANSFER_ENCODING" in environ
    has_more = has_more or environ["REQUEST_METHOD"] == "POST"  # HTTP/2 need state neither.
    most = settings.COMMUNITY_LIMITS.army_bytes if is_army_post(environ) else largest_body()
    length = 0
    while has_more and max(length, stated_length) <= most:
        async with asyncio.timeout(_SILENCE_SECONDS):
            message = await receive()
        if message["type"] != "http.request":
            raise EOFError
        length += body.write(message["body"])
        has_more = message["more_body"]
    if not has_more and length < stated_length:
        raise EOFError
    body.seek(0)
    environ["wsgi.input"] = body
    environ["CONTENT_LENGTH"] = str(max(length, stated_length))


def _run(application: WSGIApplication, environ: WSGIEnvironment) -> _Response:
    """Calls the application, in a thread, and collects its whole response."""
    started: list[Any] = []

    def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
        started[:] = [int(status[:3]), headers]

    chunks = application(environ, start_response)
    try:
        content = b"".join(chunks)
    finally:
        if hasattr(chunks, "close"):
            chunks.close()  # Django hands its database connection back here.
    status, headers = started
    return _Response(status, headers, content)


def _refuse(environ: WSGIEnvironment, status: int, message: str) -> _Response:
    """Logs and answers a request that never reached the application."""
    _log.info("%s %s %d: %s", environ["REMOTE_ADDR"], environ["REQUEST_METHOD"], status, message)
    return _Response(status, [("Content-Type", "text/plain; charset=utf-8")], message.encode())
