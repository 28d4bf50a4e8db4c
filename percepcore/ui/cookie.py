"""The cookie that ties a browser to its study. The address bar never does, so a pasted URL shows nothing."""

import re
import secrets
from collections.abc import Mapping
from http.cookies import SimpleCookie

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NAME = "percepcore"
SECRET = re.compile(r"[0-9a-f]{64}")
LIFETIME = 400 * 86_400
"""The most that browsers allow. The study's own expiry is the server's business."""
PRIVACY = {
    # Even if a user's text were ever read as markup, it could fetch nothing.
    "Content-Security-Policy": "img-src 'self' data: blob:; media-src 'self' data: blob:",
    "Referrer-Policy": "same-origin",
    # No shared cache may hand one visitor's cookie to another.
    "Cache-Control": "private, no-cache",
}


def secret_in(cookies: Mapping[str, str]) -> str | None:
    secret = cookies.get(NAME)
    return secret if isinstance(secret, str) and SECRET.fullmatch(secret) else None


class VisitorCookie:
    """ASGI middleware: each page load sets the cookie, or renews it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "text/html" not in HTTPConnection(scope).headers.get("accept", ""):
            await self.app(scope, receive, send)
            return

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(PRIVACY)
                headers.append("Set-Cookie", _cookie(HTTPConnection(scope)))
            await send(message)

        await self.app(scope, receive, send_with_cookie)


def _cookie(request: HTTPConnection) -> str:
    jar = SimpleCookie({NAME: secret_in(request.cookies) or secrets.token_hex(32)})
    path = "/" + st.get_option("server.baseUrlPath").strip("/")
    secure = request.url.scheme == "https"
    jar[NAME].update({"path": path, "max-age": str(LIFETIME), "httponly": "1", "samesite": "Lax"})
    jar[NAME]["secure"] = secure
    return jar[NAME].OutputString()
