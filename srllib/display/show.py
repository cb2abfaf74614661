"""Outputs that read well in JupyterLab, and carry what `srllib run` needs for its reports.

Each output's metadata has an "srllib" entry, from which come `results.json` and the exports.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from IPython.display import display

from srllib.core import markup
from srllib.display.claims import Claim, scorecard

# JupyterLab draws this type itself, offline, with tooltips.
VEGA_LITE = "application/vnd.vegalite.v5+json"


def finding(text: str) -> None:
    """A sentence that states a result."""
    _html(f'<p class="finding"><b>▸</b> {markup.escape(text)}</p>', text, {})


def table(
    frame: pd.DataFrame, name: str, caption: str, digits: int = 1, *, keys: int = 1, role: str = ""
) -> None:
    """A table whose first `keys` columns name its rows. Its numbers go into `results.json`.

    With `role` "timing" they are left out of comparisons. With "headline" the index shows them.
    """
    numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
    rows = json.loads(frame.to_json(orient="values", double_precision=4))
    whole = [pd.api.types.is_integer_dtype(dtype) for dtype in frame.dtypes]
    cells = [
        [
            _cell(value, 0 if is_whole else digits, i < keys)
            for i, (value, is_whole) in enumerate(zip(row, whole, strict=True))
        ]
        for row in rows
    ]
    header = list(map(str, frame.columns))
    content = f'<p class="caption"><b>{markup.escape(caption)}</b></p>'
    content += markup.table(header, cells, numeric)
    details = {"header": header, "rows": rows, "cells": cells, "numeric": numeric, "keys": keys}
    _html(content, f"<{caption}>", {"table": name, "caption": caption, "role": role, **details})


def chart(drawing: Any, name: str, description: str) -> None:
    """An Altair chart. `description` is its caption, and its text for those who can't see it."""
    spec = drawing.properties(description=description).to_dict()
    spec.pop("$schema", None)
    _html(f'<p class="caption"><b>{markup.escape(description)}</b></p>', "", {})
    bundle = {VEGA_LITE: spec, "text/plain": f"<Chart: {description}>"}
    display(bundle, raw=True, metadata={"srllib": {"chart": name}})


def claims(items: Sequence[Claim]) -> None:
    """Published claims with our verdicts. The index gathers these in its scorecard."""
    records = [claim.record() for claim in items]
    _html(scorecard(records), f"<{len(items)} claim(s)>", {"claims": records})


def sources(checksums: Mapping[str, str]) -> None:
    """Name the data behind a notebook, for the stamp of its report."""
    text = "Data: " + ", ".join(f"{name} ({digest[:8]})" for name, digest in checksums.items())
    _html(f"<p><small>{markup.escape(text)}</small></p>", text, {"data": dict(checksums)})


def _cell(value: Any, digits: int, is_key: bool) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool | str) or is_key:
        return str(value)
    return f"{value:z,.{digits}f}"


def _html(content: str, text: str, details: dict[str, Any]) -> None:
    bundle = {"text/html": markup.Html(content, text)._repr_html_(), "text/plain": text}
    display(bundle, raw=True, metadata={"srllib": details} if details else {})
