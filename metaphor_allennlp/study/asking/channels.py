"""The two ways to a language model: a server, or files in OpenAI's batch format."""

import ipaddress
import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.storage import written_whole
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.core.text.json_records import json_lines
from metaphor_allennlp.study.asking.questions import Question

KEY = "OPENAI_API_KEY"
Reply = tuple[str, Any]  # A question's id, and what came back.

_TRIES, _FIRST_WAIT, _PATIENCE = 8, 1.0, (20, 900)
_BUSY = (408, 429, 500, 502, 503, 504)
_OF_ONE_REQUEST = (400, 413, 422)  # Such as a passage that is too long. The others may still do.


def foreign_host(endpoint: str) -> str | None:
    """Give the endpoint's host, unless it is this machine."""
    address = urlsplit(endpoint)
    if address.scheme not in ("http", "https") or not address.hostname or address.username:
        raise MetaphorError("--endpoint must be an address such as http://localhost:11434/v1")
    try:
        return None if ipaddress.ip_address(address.hostname).is_loopback else address.hostname
    except ValueError:
        return None if address.hostname == "localhost" else address.hostname


def from_server(endpoint: str, questions: Sequence[Question], at_once: int) -> Iterator[Reply]:
    """Yield the replies as they come. A request is repeated only if the server was busy."""
    address = urlsplit(endpoint)
    path = address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    url, session = address._replace(path=f"{path}/chat/completions").geturl(), requests.Session()
    session.trust_env = bool(foreign_host(endpoint))  # A proxy would take local text elsewhere.
    retry = Retry(
        _TRIES,
        connect=1,
        read=0,
        allowed_methods=["POST"],
        status_forcelist=_BUSY,
        backoff_factor=_FIRST_WAIT,
        raise_on_status=False,
    )
    session.mount(url, HTTPAdapter(max_retries=retry, pool_maxsize=at_once))
    if key := os.environ.get(KEY, "").strip():
        session.headers["Authorization"] = f"Bearer {key}"

    def sent(question: Question) -> Reply:
        try:
            reply = session.post(url, json=question.body, timeout=_PATIENCE, allow_redirects=False)
        except (requests.RequestException, ValueError) as error:  # Its text may hold the key.
            raise MetaphorError(
                f"{address.netloc} did not answer ({type(error).__name__})"
            ) from None
        text = reply.text.replace(key, "…") if len(key) > 8 else reply.text
        if reply.status_code in _OF_ONE_REQUEST:
            return question.id, {"error": text[:200]}
        if reply.status_code != 200:
            advice = f"; set {KEY}" if reply.status_code in (401, 403) else f": {text[:200]}"
            raise MetaphorError(f"{address.netloc} answered {reply.status_code}{advice}")
        try:
            return question.id, json.loads(text)
        except ValueError:
            return question.id, None

    with session, ThreadPoolExecutor(at_once) as pool:
        waiting = {pool.submit(sent, each) for each in questions}
        try:
            for future in as_completed(list(waiting)):
                waiting.remove(future)
                yield future.result()
        except (MetaphorError, KeyboardInterrupt):
            pool.shutdown(cancel_futures=True)  # Those under way are paid for, so they are kept.
            yield from (f.result() for f in waiting if not (f.cancelled() or f.exception()))
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def write_batch(path: Path, questions: Sequence[Question]) -> None:
    if path.exists():
        raise MetaphorError(f"{path}: exists already; choose another file for the requests")
    request = {"method": "POST", "url": "/v1/chat/completions"}
    lines = (json.dumps({"custom_id": each.id, **request, "body": each.body}) for each in questions)
    with written_whole(path) as partial:
        partial.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def from_batch(path: Path) -> Iterator[Reply]:
    for line, record in json_lines(read_text(path), path):
        if not isinstance(record.get("custom_id"), str) or "response" not in record:
            raise error_at(path, line, "expected a batch's answer, with custom_id and response")
        response = record["response"]
        yield record["custom_id"], response.get("body") if isinstance(response, dict) else None
