"""Lines for the terminal, which must show a file's name and never obey it."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable

INTERRUPTED = 130


def shown(text: object) -> str:
    """As it is, but for characters that a terminal would obey, which are spelled out."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in str(text))


def as_typed(path: object) -> str:
    """Quoted where the shell needs it, for a command that we suggest."""
    return subprocess.list2cmdline([str(path)]) if os.name == "nt" else shlex.quote(str(path))


def unless_interrupted(work: Callable[[], int]) -> int:
    """The exit status of work that can be resumed."""
    try:
        return work()
    except KeyboardInterrupt:
        say("Interrupted. Run the same command again to finish the rest.", stderr=True)
        return INTERRUPTED


def say(line: object, stderr: bool = False) -> None:
    """One line, also escaping whatever the stream can't encode, as a pipe on Windows."""
    stream = sys.stderr if stderr else sys.stdout
    encoding = stream.encoding or "utf-8"
    text = shown(line).encode(encoding, "backslashreplace").decode(encoding)
    print(text, file=stream, flush=True)
