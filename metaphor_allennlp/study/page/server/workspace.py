"""A study's folder, as the server works on it."""

import hashlib
import os
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import read_json
from metaphor_allennlp.study import labels, upgrading
from metaphor_allennlp.study.inputs.given_paths import RECORD
from metaphor_allennlp.study.page.html_file import html_file
from metaphor_allennlp.study.page.server import setup_form
from metaphor_allennlp.study.page.server.jobs import Jobs, Progress
from metaphor_allennlp.study.page.server.uploads import LARGEST_FILE, TABLES, TEXTS, Uploads
from metaphor_allennlp.study.page.study_data import study_data
from metaphor_allennlp.study.results import Study
from metaphor_allennlp.study.running import run_study, update_study

_SECONDS_TO_STOP = 10


class Workspace:
    """`page` shows the study as it was last computed, and `new_labels` have come in since."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise MetaphorError(f"{folder}: is a file, and a study's folder is needed here")
        self.folder = folder.resolve()
        self.id = hashlib.sha256(os.fsencode(self.folder)).hexdigest()[:16]
        self.jobs = Jobs()
        self.page: str | None = None
        self.new_labels: list[dict[str, Any]] = []
        self._uploads = Uploads(self.folder)
        self._lock = threading.Lock()

    def open(self) -> None:
        """Start to load the folder's study. Its tables are rewritten only if labels are newer."""
        if record := self._record():
            logged = len(set(map(repr, labels.read_labels(self.folder))))
            is_stale = logged != record.get("labels_counted", 0) or "unfinished" in record
            self._start("Opening the study", lambda _: update_study(self.folder, save=is_stale))

    def close(self) -> None:
        self.jobs.stop()
        self.jobs.wait(_SECONDS_TO_STOP)

    def update(self, export: bool = False) -> None:
        self._start("Computing the findings", lambda _: update_study(self.folder, export=export))

    def results(self) -> dict[str, Any]:
        """List the files that can be downloaded, and say whether the uploads have changed since."""
        record = self._record()
        tables = (record[kind] for kind in TABLES if kind in record)
        used = {each["sha256"] for each in (*record.get("inputs", ()), *tables)}
        is_stale = self._is_editable() and used != self._uploads.checksums()
        return {"files": sorted(record.get("files", ())), "isStale": is_stale}

    def result(self, name: str) -> Path | None:
        path = (self.folder / name).resolve()
        is_ours = name in self._record().get("files", ()) and path.is_relative_to(self.folder)
        return path if is_ours and path.is_file() else None

    def run(self, form: Mapping[str, Any]) -> None:
        self._refuse_unless_editable()
        if not self._uploads.names(TEXTS):
            raise MetaphorError("there are no texts yet")
        options = setup_form.options_of(form, self._settings())
        options |= {kind: self._uploads.table(kind) for kind in TABLES}
        texts = self._uploads.folder_of(TEXTS)

        def work(progress: Progress) -> Study:
            with setup_form.naming_its_fields(texts):
                return run_study(texts, folder=self.folder, progress=progress, **options)

        self._start("Reading the texts", work)

    def _start(self, stage: str, compute: Callable[[Progress], Study]) -> None:
        def work(progress: Progress) -> None:
            counted = len(self.new_labels)
            page = html_file("report", study_data(compute(progress)) | {"server": {"id": self.id}})
            with self._lock:
                self.page, self.new_labels = page, self.new_labels[counted:]

        self.jobs.start(stage, work)

    def add_labels(self, records: list[Any]) -> None:
        try:
            found = [labels.Label.from_dict(record) for record in records]
        except ValueError as error:
            raise MetaphorError(str(error)) from error
        if (self.folder / labels.FILE_NAME).is_symlink():
            raise MetaphorError(f"{labels.FILE_NAME}: is a link, and must be a file of the folder")
        with self._lock:
            labels.append_labels(self.folder, found)
            self.new_labels = [*self.new_labels, *(label.to_dict() for label in found)]

    def add_file(self, kind: str, name: str, content: IO[bytes], size: int) -> str | None:
        self._refuse_unless_editable()
        with self._lock:
            return self._uploads.add(kind, name, content, size)

    def remove_file(self, kind: str, name: str) -> None:
        self._refuse_unless_editable()
        with self._lock:
            self._uploads.remove(kind, name)

    def description(self) -> dict[str, Any]:
        """What the set-up page shows."""
        if self.jobs.status["state"] == "running":
            return {"job": self.jobs.status}
        tables = {kind: self._uploads.table(kind) for kind in TABLES}
        return {
            "id": self.id,
            "name": str(self.folder),
            "job": self.jobs.status,
            "hasStudy": self.page is not None,
            "isEditable": self._is_editable(),
            "largestFile": LARGEST_FILE,
            "texts": self._uploads.names(TEXTS),
            **{kind: path and path.name for kind, path in tables.items()},
            "columns": setup_form.columns_in([tables["metadata"], *self._uploads.sheets()]),
            "models": setup_form.MODELS,
            "settings": setup_form.form_of(self._settings()),
        }

    def _record(self) -> dict[str, Any]:
        return read_json(path) if (path := self.folder / RECORD).exists() else {}

    def _settings(self) -> dict[str, Any]:
        return upgrading.given_options(self._record())

    def _is_editable(self) -> bool:
        """A study of other files would lose them, if it were run again on the uploads alone."""
        record = self._record()
        names = [each["file"] for each in record.get("inputs", ())]
        settings = record.get("settings", {})
        names += filter(None, map(settings.get, TABLES))
        is_uploaded = all(map(self._uploads.holds, names))
        return is_uploaded and not any(map(settings.get, setup_form.OUTSIDE_FILES))

    def _refuse_unless_editable(self) -> None:
        self.jobs.refuse_if_busy()
        if not self._is_editable():
            raise MetaphorError(
                "this study was made from other files; change it with allennlp study"
            )
