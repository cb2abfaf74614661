"""A table as LaTeX that fits the page of an article, and needs only the booktabs package."""

import itertools
import textwrap
from typing import Any

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
_LATEX |= {"–": "--", "…": r"\ldots{}", "×": r"$\times$", "↑": r"$\uparrow$", "↓": r"$\downarrow$"}
_LATEX |= {"∅": r"$\emptyset$", "\n": " "}
_LATEX |= {"→": r"$\to$", "←": r"$\leftarrow$", "≥": r"$\geq$", "≤": r"$\leq$", "−": "$-$"}

# In points: the article class's text block, the space between columns, and a digit in each font.
_WIDTH, _HEIGHT, _GAP = 345, 520, 6
_DIGIT = {"normalsize": 5.0, "small": 4.63, "footnotesize": 4.25, "scriptsize": 3.99}
_LINE = 12
_LONGEST_WORD = 24


def as_latex(table: dict[str, Any]) -> str:
    """Text wraps and the font shrinks. What still doesn't fit goes on in a further `tabular`."""
    columns = [_Column(table, number) for number in range(len(table["header"]))]
    font = next((font for font in _DIGIT if _slack(columns, font) >= 0), "scriptsize")
    keys = columns[: table.get("keys", 1)]
    keys = keys if _slack(keys, font) > _WIDTH / 3 else []
    groups = [list(keys)]
    for column in columns[len(keys) :]:
        if _slack([*groups[-1], column], font) < 0:
            groups.append(list(keys))
        groups[-1].append(column)
    tabulars = itertools.chain.from_iterable(_tabulars(group, font) for group in groups if group)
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


def _tabulars(columns: list[_Column], font: str) -> list[str]:
    wanted = sum(column.most - column.least for column in columns) * _DIGIT[font]
    share = min(1, max(0, _slack(columns, font)) / (wanted or 1))
    widths = [column.least + share * (column.most - column.least) for column in columns]
    layout = "".join(
        f"p{{{width * _DIGIT[font]:.0f}pt}}" if width < column.most else "lr"[column.is_numeric]
        for column, width in zip(columns, widths, strict=True)
    )

    def line(cells: tuple[str, ...]) -> str:
        texts = [
            (r"\raggedright " + _breakable(cell) if width < column.most else _escaped(cell))
            for cell, column, width in zip(cells, columns, widths, strict=True)
        ]
        # \raggedright takes over \\ in its cell.
        return " & ".join(texts) + (
            r" \tabularnewline" if widths[-1] < columns[-1].most else r" \\"
        )

    titles = " & ".join(map(_title, columns, widths))
    top = [rf"\begin{{tabular}}{{{layout}}}", r"\toprule", rf"{titles} \\", r"\midrule"]
    pages: list[list[str]] = [[]]
    height = 0
    for row in zip(*(column.cells for column in columns), strict=True):
        lines = max(len(_wrapped(cell, width)) for cell, width in zip(row, widths, strict=True))
        if (height := height + lines * _LINE) > _HEIGHT - 4 * _LINE:
            pages.append([])
            height = lines * _LINE
        pages[-1].append(line(row))
    return ["\n".join([*top, *rows, r"\bottomrule", r"\end{tabular}"]) for rows in pages]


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


def _breakable(text: str) -> str:
    """Text in which a word that is longer than any column, such as a path, may break."""
    words = (
        r"\allowbreak{}".join(map(_escaped, word)) if word[_LONGEST_WORD:] else _escaped(word)
        for word in text.split()
    )
    return " ".join(words)


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)
