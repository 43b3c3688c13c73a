"""What a file may hold, if it has to be read whole and parsed."""

MARKUP_MEGABYTES = 50  # Parsed markup takes tens of times its size in memory.
PAGES = 5000
CELLS = 10_000_000
OPEN_TAGS = 5000  # An HTML parser's time grows with the square of the tags that are left open.
