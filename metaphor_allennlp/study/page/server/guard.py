"""Lets in only the user's own browser, on the page that the server gave it."""

import secrets

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str, port: int) -> None:
    """Refuse every request that lacks the token, or that names another host or origin.

    The host stops a site whose name was pointed at this machine. The token is in no cookie, since
    a browser would send that to every other server on loopback.
    """
    hosts = {f"{LOOPBACK}:{port}", f"localhost:{port}"}

    @app.before_request
    def check() -> None:
        host = request.headers.get("Host", "").lower()
        if host not in hosts:
            abort(403, "This server answers only under its own address.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "This server answers only its own page.")
        if request.path.startswith("/api/"):
            given = request.headers.get("Authorization", "").removeprefix("Bearer ")
        else:
            given = request.args.get("token", "")
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the link that allennlp serve printed. It is new at every start.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
