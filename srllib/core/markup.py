"""HTML in which users' text stays text."""

import html
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#767676", "#f0e442"]
# With some of Paul Tol's, since a frame has many roles.
_ROLE_COLOURS = [*COLOURS[:7], "#332288", "#999933", "#882255", "#44aa99", "#aa4499", "#117733"]
# Induced roles often stand side by side, so the commonest never share a colour.
_USUAL_ROLES = {
    role: colour
    for roles in ("agent patient oblique time place", "P1 P2 P3 P4 S1 S2 S3 S4 S5 S6 S7 S8 S9")
    for role, colour in zip(roles.split(), _ROLE_COLOURS, strict=False)
}


def escape(value: Any) -> str:
    """Text as HTML. A dollar sign stands alone, so that MathJax finds no formula."""
    return html.escape(str(value)).replace("$", "<span>$</span>")


@dataclass(frozen=True)
class Html:
    """Markup that a notebook draws, with a line of plain text for other places."""

    content: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f'<div class="srllib tex2jax_ignore mathjax_ignore">{self.content}</div>'


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]], right: Sequence[bool] = ()) -> str:
    """A table of plain values. `right` says which columns are aligned as numbers."""
    aligned = ["right" if flag else "left" for flag in right] or ["left"] * len(header)

    def line(tag: str, cells: Sequence[Any]) -> str:
        pairs = zip(aligned, map(escape, cells), strict=True)
        return "".join(f'<{tag} style="text-align:{side}">{text}</{tag}>' for side, text in pairs)

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    content = f"<table><thead><tr>{line('th', header)}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div style="overflow-x:auto">{content}</div>'


def role_colour(role: str) -> str:
    """A role's colour follows from its name alone, so that it is the same in every sentence."""
    return _USUAL_ROLES.get(role) or _ROLE_COLOURS[zlib.crc32(role.encode()) % len(_ROLE_COLOURS)]


def labelled_text(
    text: str, spans: Iterable[tuple[int, int, str]], bold: Iterable[tuple[int, int]] = ()
) -> str:
    """A sentence with underlined, labelled spans, and its target in bold."""
    characters = [escape(character) for character in text]
    for start, end in bold:
        characters[start:end] = [f"<b>{c}</b>" for c in characters[start:end]]
    pieces, position = [], 0
    for start, end, label in sorted(spans):
        colour = role_colour(label)
        # An overlapping span repeats its words rather than lose its label.
        pieces += characters[position:start]
        pieces += [
            f'<span style="border-bottom:3px solid {colour};background:{colour}22;padding:2px">',
            *characters[start:end],
            f'<small style="font-weight:600;margin-left:.4em">[{escape(label)}]</small></span>',
        ]
        position = max(position, end)
    content = "".join([*pieces, *characters[position:]]).replace("</b><b>", "")
    return f'<div style="line-height:2.1">{content}</div>'
