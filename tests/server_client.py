"""Asks the server of `allennlp serve` as its page does, with no socket."""

from metaphor_allennlp.study.page.server import app
from metaphor_allennlp.study.page.server.workspace import Workspace

OWN = {"Host": "127.0.0.1:8000", "Authorization": "Bearer secret"}


class Client:
    def __init__(self, folder):
        self.workspace = Workspace(folder)
        self.app = app.create_app(self.workspace, "secret", 8000)

    def ask(self, path, headers=(), **more):
        method = more.pop("method", "POST" if more else "GET")
        return self.app.test_client().open(path, method=method, headers=OWN | dict(headers), **more)

    def upload(self, path, content=b"It grew.", kind="texts"):
        return self.ask("/api/files", query_string={"kind": kind, "path": path}, data=content)

    def finished(self):
        self.workspace.jobs.wait(60)
        return self.ask("/api/job").json
