"""`allennlp ask`."""

import argparse
import sys

from tqdm import tqdm

from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.study.asking.channels import KEY
from metaphor_allennlp.study.asking.questions import TEMPLATE
from metaphor_allennlp.study.asking.running import Asked, ask, remove_answers


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp ask",
        description="Have a language model code a study's candidates, or mark a data set.",
        epilog=f"A server's key is read from {KEY}.",
    )
    add = parser.add_argument
    add("source", metavar="STUDY|DATA", help="a study's folder, or labelled data")
    add("--llm", metavar="NAME", help="the language model, as its server names it")
    add("--endpoint", metavar="URL", help="a server, such as http://localhost:11434/v1")
    add("--write-batch", metavar="FILE", help="write the requests in OpenAI's batch format")
    add("--read-batch", metavar="FILE", help="read the answers to those, with the same options")
    add("--output-file", metavar="FILE", help="for a data set's predictions")
    add("--prompt", metavar="FILE", help=f"a template in place of {TEMPLATE}".replace("%", "%%"))
    add("--topic", metavar="TARGET", help="ask only about metaphors with that target")
    add("--group", metavar="NAME", help="ask only about that group's texts")
    add("--limit", type=int, metavar="N", help="ask only about the first N candidates")
    add("--at-once", type=int, default=4, metavar="N", help="requests in flight (default: 4)")
    add("--yes", action="store_true", help="send text to another machine without asking")
    add("--remove", action="store_true", help="take language models' labels out of the study")
    options = vars(parser.parse_args(arguments))
    is_confirmed = options.pop("yes")
    if options.pop("remove"):
        remove_answers(options["source"])
        print("The study now counts no language model's labels.")
        return
    if not options["llm"]:
        parser.error("give the language model's name as --llm")

    def confirm(notice: str) -> bool:
        if is_confirmed or sys.stdin.isatty():
            print(f"{notice}.", file=sys.stderr)
            return is_confirmed or input("Send them? [y/N] ").strip().lower() in ("y", "yes")
        raise MetaphorError(f"{notice}; to send them, give --yes")

    with tqdm(unit=" candidates", delay=1, leave=False) as bar:

        def progress(asked: Asked) -> None:
            bar.total = asked.candidates
            bar.set_postfix_str(f"{asked.tokens:,} tokens", refresh=False)
            bar.update(len(asked.answers) + asked.unanswered - bar.n)

        asked = ask(**options, confirm=confirm, progress=progress)
    if options["write_batch"]:
        print(f"Wrote the requests for {asked.candidates - len(asked.answers):,} candidates.")
        return
    faults = "; ".join(f"{count:,} {cause}" for cause, count in asked.faults.most_common(5))
    if not asked.answers:
        raise MetaphorError(f"no answer could be used: {faults or 'there were none'}")
    if faults:
        warn(f"some answers made no label: {faults}; run it again to ask those anew")
    rest = "; the others count as literal" * bool(options["output_file"])
    rest *= len(asked.answers) < asked.candidates or bool(options["limit"])
    counts = f"{len(asked.answers):,} of {asked.candidates:,} candidates"
    print(f"Labelled {counts}{rest}. This run used {asked.tokens:,} tokens.")
