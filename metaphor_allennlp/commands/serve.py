"""`allennlp serve`."""

import argparse
import threading
import webbrowser
from pathlib import Path

from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.study.page.server.listening import Server

_USUAL_FOLDER = "metaphor-study"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp serve",
        description="Open a study in your browser, to set it up, read it and label it. "
        "Only this computer can reach the page.",
    )
    add = parser.add_argument
    add(
        "folder",
        nargs="?",
        default=_USUAL_FOLDER,
        metavar="FOLDER",
        help=f"a study's folder, or a new one (default: {_USUAL_FOLDER})",
    )
    add("--port", type=int, help="the port to listen on (default: a free one)")
    add("--no-browser", action="store_true", help="print the link, and do not open it")
    args = parser.parse_args(arguments)
    if args.port is not None and not 0 <= args.port < 2**16:
        parser.error("--port must be from 0 to 65535")

    server = Server(Path(args.folder).expanduser(), args.port)
    print(one_line(f"The study in {args.folder} is at this link. Ctrl-C stops the server."))
    print(server.url, flush=True)
    if not args.no_browser:  # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    server.run()
