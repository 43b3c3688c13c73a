"""The server's routes. Each is one call to the workspace."""

from typing import Any

from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from metaphor_allennlp.core.errors import MetaphorError, describe
from metaphor_allennlp.study.page.html_file import html_file
from metaphor_allennlp.study.page.server import uploads
from metaphor_allennlp.study.page.server.guard import guard
from metaphor_allennlp.study.page.server.workspace import Workspace

LARGEST_JSON = 32_000_000


def create_app(workspace: Workspace, token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = uploads.LARGEST_FILE
    app.json.sort_keys = False  # type: ignore[attr-defined]
    guard(app, token, port)
    _add_pages(app, workspace)
    _add_api(app, workspace)
    _add_errors(app)
    return app


def _add_pages(app: Flask, workspace: Workspace) -> None:
    @app.get("/")
    def report() -> Any:
        return workspace.page or setup()

    @app.get("/setup")
    def setup() -> str:
        return html_file("setup", {"server": {}})

    @app.get("/results/<path:name>")
    def result(name: str) -> Response:
        return send_file(workspace.result(name) or abort(404), as_attachment=True)


def _add_api(app: Flask, workspace: Workspace) -> None:
    @app.get("/api/folder")
    def folder() -> dict[str, Any]:
        return workspace.description()

    @app.post("/api/files")
    def add_file() -> dict[str, Any]:
        if request.content_length is None:
            abort(411, "The request does not say how long the file is.")
        kind, name = request.args["kind"], request.args["path"]
        return {"replaced": workspace.add_file(kind, name, request.stream, request.content_length)}

    @app.post("/api/remove")
    def remove_file() -> dict[str, Any]:
        workspace.remove_file(_field("kind", str), _field("path", str))
        return {}

    @app.post("/api/run")
    def run() -> dict[str, Any]:
        workspace.run(_body())
        return {}

    @app.post("/api/update")
    def update() -> dict[str, Any]:
        workspace.update(export=_body().get("export") is True)
        return {}

    @app.post("/api/stop")
    def stop() -> dict[str, Any]:
        workspace.jobs.stop()
        return {}

    @app.get("/api/results")
    def results() -> dict[str, Any]:
        return workspace.results()

    @app.get("/api/job")
    def job() -> dict[str, Any]:
        return workspace.jobs.status

    @app.get("/api/labels")
    def new_labels() -> dict[str, Any]:
        return {"labels": workspace.new_labels}

    @app.post("/api/labels")
    def add_labels() -> dict[str, Any]:
        workspace.add_labels(_field("labels", list))
        return {}


def _body() -> dict[str, Any]:
    request.max_content_length = LARGEST_JSON
    if not isinstance(body := request.get_json(), dict):
        abort(400, "The request is not a JSON object.")
    return body


def _field(name: str, kind: type) -> Any:
    if not isinstance(value := _body().get(name), kind):
        abort(400, f"The request has no {name}.")
    return value


def _add_errors(app: Flask) -> None:
    def answer(message: str, status: int) -> Any:
        if request.path.startswith("/api/"):
            return {"error": message}, status
        return Response(message, status, mimetype="text/plain")

    @app.errorhandler(Exception)
    def on_error(error: Exception) -> Any:
        if isinstance(error, RequestEntityTooLarge):
            return answer(f"It is over {(request.max_content_length or 0) / 1e6:g} MB.", 413)
        if isinstance(error, HTTPException):
            return answer(str(error.description), error.code or 500)
        return answer(describe(error), 400 if isinstance(error, MetaphorError) else 500)
