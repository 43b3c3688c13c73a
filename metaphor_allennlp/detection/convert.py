"""Run as a program, converts a model into the cache: MODEL, and then any ENCODER.

Converting leaves most of a gigabyte taken, so `detect` has it done in a process that then ends.
A failure's message goes to standard output, for the caller to raise.
"""

import sys

from metaphor_allennlp.errors import describe

if __name__ == "__main__":
    try:
        import metaphor_allennlp.plugin

        metaphor_allennlp.load(sys.argv[1], encoder=next(iter(sys.argv[2:]), None))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        sys.stdout.buffer.write(describe(error).encode())
        sys.exit(1)
