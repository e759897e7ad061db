"""Tables of text, and how they are written as Markdown and LaTeX."""

import re
from dataclasses import dataclass

from panoplan.evaluation.report import METRICS
from panoplan.layout.quantities import printable

UNDEFINED = "–"

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "δ1": r"$\delta_1$",
    "Δ": r"$\Delta$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "–": "--",
    "[": "{[}",
    "*": "{*}",
    **{character: f"\\{character}" for character in "&%$#_{}"},
}
_LATEX_SPECIAL = re.compile("|".join(map(re.escape, _LATEX)))


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    text_columns: int = 1
    """So many columns on the left hold words; the rest hold numbers."""


def number(value: float | None, digits: int, sign: str = "") -> str:
    return UNDEFINED if value is None else f"{value:{sign}z.{digits}f}"


def metric_text(metric: str, value: float | None) -> str:
    return number(value, METRICS[metric].digits)


def to_markdown(table: Table) -> str:
    def line(cells: list[str]) -> str:
        escaped = (re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", printable(cell)) for cell in cells)
        return f"| {' | '.join(escaped)} |\n"

    numbers = len(table.header) - table.text_columns
    rule = "|" + "---|" * table.text_columns + "---:|" * numbers + "\n"
    note = f"\n{table.note}\n" if table.note else ""
    return line(table.header) + rule + "".join(map(line, table.rows)) + note


def to_latex(table: Table) -> str:
    """For a document that uses `booktabs`."""

    def escaped(text: str) -> str:
        return _LATEX_SPECIAL.sub(lambda match: _LATEX[match[0]], printable(text))

    def line(cells: list[str]) -> str:
        return " & ".join(map(escaped, cells)) + r" \\"

    columns = "l" * table.text_columns + "r" * (len(table.header) - table.text_columns)
    lines = [
        r"\begin{table}",
        rf"\caption{{{escaped(table.title)}. {escaped(table.note)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        line(table.header),
        r"\midrule",
        *map(line, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
