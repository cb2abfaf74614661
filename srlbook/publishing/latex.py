"""A table as LaTeX for the page of an article. It needs only the booktabs package."""

import textwrap
from typing import Any

import pandas as pd

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
_LATEX |= {"–": "--", "…": r"\ldots{}", "×": r"$\times$", "↑": r"$\uparrow$", "↓": r"$\downarrow$"}
_LATEX |= {"∅": r"$\emptyset$", "\n": " "}
_LATEX |= {"→": r"$\to$", "←": r"$\leftarrow$", "≥": r"$\geq$", "≤": r"$\leq$", "−": "$-$"}

# In points: the article class's line, the space between columns, and a digit in each font.
_WIDTH, _GAP = 345, 6
_DIGIT = {"normalsize": 5.0, "small": 4.63, "footnotesize": 4.25, "scriptsize": 3.99, "tiny": 3.4}
_LINES_A_PAGE = 36
_LONGEST_WORD = 24
_SCALED = r"\providecommand{\resizebox}[3]{#3}\resizebox{\linewidth}{!}"


def as_latex(table: dict[str, Any]) -> str:
    """Text wraps and the font shrinks. What is still too wide is scaled, if graphicx is loaded."""
    columns = [_Column(table, number) for number in range(len(table["header"]))]
    font = next((font for font in _DIGIT if _slack(columns, font) >= 0), "tiny")
    wanted = sum(column.most - column.least for column in columns) * _DIGIT[font]
    share = min(1, max(0, _slack(columns, font)) / (wanted or 1))
    widths = [column.least + share * (column.most - column.least) for column in columns]
    tabulars = _tabulars(columns, widths, font)
    if _slack(columns, font) < 0:
        tabulars = [rf"{_SCALED}{{{tabular}}}" for tabular in tabulars]
    body = "\n\\par\\medskip\\noindent\n".join(tabulars)
    return f"\\noindent{{\\{font}\\setlength{{\\tabcolsep}}{{{_GAP // 2}pt}}%\n{body}}}\n"


class _Column:
    """`least` is its width in digits with all wrapped that may be, and `most` with no cell so."""

    def __init__(self, table: dict[str, Any], number: int) -> None:
        self.title, self.is_numeric = table["header"][number], table["numeric"][number]
        self.cells = [row[number] for row in table["cells"]]
        unbroken = self.cells if self.is_numeric else " ".join(self.cells).split()
        pieces = [piece[:_LONGEST_WORD] for piece in [*unbroken, *self.title.split(), "0"]]
        self.most = max(map(_length, [*pieces, *self.cells]))
        # A column of prose that is one word wide would be unreadable.
        self.least = max(*map(_length, pieces), min(self.most, 16))


def _tabulars(columns: list[_Column], widths: list[float], font: str) -> list[str]:
    """One for each page that the rows fill."""
    layout, cells, lines = "", [], []
    for column, width in zip(columns, widths, strict=True):
        is_wrapped = width < column.most
        layout += f"p{{{width * _DIGIT[font]:.0f}pt}}" if is_wrapped else "lr"[column.is_numeric]
        cells.append(list(map(_ragged if is_wrapped else _escaped, column.cells)))
        lines.append([len(_wrapped(cell, width)) for cell in column.cells])
    frame = pd.DataFrame(cells, list(map(_title, columns, widths)), dtype=object).T
    page = pd.DataFrame(lines).max().cumsum() // _LINES_A_PAGE
    pages = [rows for _, rows in frame.groupby(page)] or [frame]
    return [rows.to_latex(index=False, column_format=layout).strip() for rows in pages]


def _title(column: _Column, width: float) -> str:
    lines = list(map(_escaped, _wrapped(column.title, width)))
    stacked = r"\\".join(lines)
    return rf"\shortstack[{'lr'[column.is_numeric]}]{{{stacked}}}" if lines[1:] else stacked


def _wrapped(text: str, width: float) -> list[str]:
    if _length(text) <= width:
        return [text]
    longest = min(max(map(len, text.split()), default=1), _LONGEST_WORD)
    return textwrap.wrap(text, max(longest, int(width * len(text) / _length(text)))) or [""]


def _slack(columns: list[_Column], font: str) -> float:
    return _WIDTH - sum(column.least * _DIGIT[font] + _GAP + 0.5 for column in columns)


def _length(text: str) -> float:
    """About how many digits wide a text is in Computer Modern, and seldom less."""
    narrow = sum(character in " .,:;'()-fijlrt" for character in text)
    wide = sum(character.isupper() or character in "mw%+=&#<>" for character in text)
    return 1.05 * len(text) - 0.3 * narrow + 0.6 * wide


def _ragged(text: str) -> str:
    """A paragraph, in which a word that is longer than any column, such as a path, may break."""
    words = (
        r"\allowbreak{}".join(map(_escaped, word)) if word[_LONGEST_WORD:] else _escaped(word)
        for word in text.split()
    )
    return rf"\rightskip=0pt plus 1fil\relax {' '.join(words)}"


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)
