"""Writes `docs/errors.md`: `python scripts/error_index.py`.

Causes come from `error_causes.toml`, and classes from the source. It stops if the two disagree on
which codes there are.
"""

import ast
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "errors.md"
CAUSES = Path(__file__).with_name("error_causes.toml")
INTRODUCTION = """\
# Error codes

Every refusal is a `panoplan.PanoplanError` with a stable `code`, a `message` and, where a file is
at fault, its `source`. Logs, reports, the editor and a home's `left_out` give the same codes. A
result that only deserves a second look is not refused: it has
[warnings](model-card.md#confidence-and-warnings).

`python scripts/error_index.py` writes this page.

| Code | Class | Cause |
|---|---|---|
"""


def texts(node: ast.AST) -> Iterator[str]:
    """The whole strings that an expression may come to."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*texts(node.body), *texts(node.orelse))


def read_source() -> tuple[dict[str, set[str]], set[str]]:
    """The classes that each code is raised as, and every string in the source."""
    classes: dict[str, set[str]] = defaultdict(set)
    strings: set[str] = set()
    for path in (ROOT / "src" / "panoplan").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            strings.update(texts(node))
            if isinstance(node, ast.Call) and len(node.args) >= 2:
                name = getattr(node.func, "id", "")
                for code in texts(node.args[0]) if name.endswith("Error") else ():
                    classes[code].add(name)
    return classes, strings


def index() -> str:
    causes = tomllib.loads(CAUSES.read_text(encoding="utf-8"))
    classes, strings = read_source()
    # Codes such as `unknown_head` are put together from a prefix and a word.
    prefixes = [text for text in strings if text.endswith("_") and len(text) > 1]
    gone = {code for code in causes if code not in strings and not code.startswith(tuple(prefixes))}
    if (unexplained := classes.keys() - causes.keys()) or gone:
        sys.exit(f"{CAUSES.name} lacks {sorted(unexplained)}, and should lose {sorted(gone)}")
    rows = (
        f"| `{code}` | {', '.join(f'`{name}`' for name in sorted(classes[code]))} | {cause} |\n"
        for code, cause in sorted(causes.items())
    )
    return INTRODUCTION + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(index(), encoding="utf-8")
