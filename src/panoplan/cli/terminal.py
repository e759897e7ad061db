"""Lines for the terminal, which must show a file's name and never obey it."""

import sys


def shown(text: object) -> str:
    """As it is, but for characters that a terminal would obey, which are spelled out."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in str(text))


def say(line: object, stderr: bool = False) -> None:
    """One line, also escaping whatever the stream can't encode, as a pipe on Windows."""
    stream = sys.stderr if stderr else sys.stdout
    encoding = stream.encoding or "utf-8"
    text = shown(line).encode(encoding, "backslashreplace").decode(encoding)
    print(text, file=stream, flush=True)
