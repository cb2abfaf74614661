"""Outputs that read well in JupyterLab, and carry what `srllib run` needs for its reports.

Each output's metadata has an "srllib" entry, from which come `results.json` and the exports.
"""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd
import vl_convert
from IPython.display import display

from srllib.core import limits, markup
from srllib.core.bootstrap import Estimate, with_estimates
from srllib.core.errors import SrllibError
from srllib.display.claims import Claim, estimate_text
from srllib.display.templating import environment

# JupyterLab draws this type itself, offline, with tooltips.
VEGA_LITE = "application/vnd.vegalite.v5+json"

_OUTPUTS: Any = environment().get_template("outputs.html").module
_conditions = {"reduced": ""}


def reduced(reason: str, when: bool = True) -> None:
    """Have the findings, verdicts and headlines that follow say that the settings are reduced.

    Each call replaces the last, so `when=False` ends it.
    """
    _conditions["reduced"] = reason = reason.rstrip(".") if when else ""
    if reason:
        _html(_OUTPUTS.notice(reason), f"Reduced settings: {reason}.", {})


def finding(text: str, *, paper: str = "") -> None:
    """A sentence that states a result. With `paper`, the index repeats it under that paper."""
    details = {"finding": text, "paper": paper, **_conditions}
    _html(_OUTPUTS.finding(details), text, details)


def table(
    frame: pd.DataFrame,
    name: str,
    caption: str,
    digits: int = 1,
    *,
    keys: int = 0,
    role: str = "",
    note: str = "",
) -> None:
    """A table whose first `keys` columns name its rows. Its numbers go into `results.json`.

    By default those are its named index, or else its first column. A cell may be an `Estimate`,
    and the ends of a comparison's intervals are made into such cells. With `role` "timing" the
    numbers are left out of comparisons. With "headline" the index shows the table and its `note`.
    """
    details = {"table": name, "caption": caption, "role": role, "note": note, **_conditions}
    details |= tabulated(with_estimates(frame), digits, keys or frame.index.nlevels)
    _html(_OUTPUTS.captioned_table(details), f"<{caption}>", details)


def chart(drawing: Any, name: str, description: str, *, paper: str = "") -> None:
    """An Altair chart. `description` is its caption, and its text for those who can't see it.

    With `paper`, it is the index's picture for that paper.
    """
    try:
        with alt.data_transformers.enable("default", max_rows=limits.CHART_ROWS):
            spec = drawing.properties(description=description).to_dict()
    except alt.MaxRowsError:
        problem = f"past the limit of {limits.CHART_ROWS:,} rows in a chart"
        advice = "Aggregate its table first, with groupby or value_counts."
        raise SrllibError(problem, value=name, advice=advice) from None
    _html(_OUTPUTS.caption(description), "", {"caption of": name})
    details = {"chart": name, "caption": description, "paper": paper, **_conditions}
    display(_drawn(spec), raw=True, metadata={"srllib": details | _chart_table(drawing)})


def _drawn(spec: dict[str, Any]) -> dict[str, Any]:
    """GitHub and nbconvert draw no Vega-Lite, and nbval compares no PNG."""
    spec.pop("$schema", None)
    image = b64encode(vl_convert.vegalite_to_png(spec, scale=1.25)).decode()
    text = f"<Chart: {spec.get('description', 'untitled')}>"
    return {VEGA_LITE: spec, "image/png": image, "text/plain": text}


# Altair's default would have a user's own chart fetch its scripts from the web.
alt.renderers.register("srllib", _drawn)
if alt.renderers.active == "default":
    alt.renderers.enable("srllib")


def claims(items: Sequence[Claim]) -> None:
    """Published claims with our verdicts. A site gathers them all on one page."""
    records = [claim.record() | _conditions for claim in items]
    _html(_OUTPUTS.scorecard(records), f"<{len(items)} claim(s)>", {"claims": records})


def sources(checksums: Mapping[str, str]) -> None:
    """Name the data behind a notebook, for the stamp of its report."""
    text = "Data: " + ", ".join(f"{name} ({digest[:8]})" for name, digest in checksums.items())
    _html(_OUTPUTS.small(text), text, {"data": dict(checksums)})


def tabulated(frame: pd.DataFrame, digits: int, keys: int) -> dict[str, Any]:
    """A table to be read (`header`, `cells`, `numeric`) and as data (`columns`, `rows`)."""
    texts, numeric, data = [], [], []
    for position, (label, column) in enumerate(frame.items()):
        has_estimates = any(isinstance(value, Estimate) for value in column)
        numeric.append(has_estimates or pd.api.types.is_numeric_dtype(column))
        places = 0 if pd.api.types.is_integer_dtype(column) else digits
        values = column if has_estimates else _plain(column)
        texts.append([_cell(value, places, is_key=position < keys) for value in values])
        if has_estimates:
            triples = [v if isinstance(v, Estimate) else (v, None, None) for v in column]
            ends = pd.DataFrame(triples, columns=[label, f"{label}, low", f"{label}, high"])
            data += [(end, _plain(ends[end])) for end in ends]
        else:
            data.append((label, values))
    return {
        "header": list(map(str, frame.columns)),
        "cells": list(map(list, zip(*texts, strict=True))),
        "numeric": numeric,
        "columns": [str(label) for label, _ in data],
        "rows": list(map(list, zip(*(values for _, values in data), strict=True))),
        "keys": keys,
    }


def _chart_table(drawing: Any) -> dict[str, Any]:
    """A chart's data, with the columns that name a row first."""
    # Only a line of reference has a single value, and `order` only stacks bars.
    frames = {frame.to_csv(index=False): frame for frame in _frames(drawing)}.values()
    drawn = [frame for frame in frames if frame.size > 1] or [*frames] or [pd.DataFrame()]
    data = pd.concat(drawn, ignore_index=True).drop(columns="order", errors="ignore")
    numbers = list(data.infer_objects().select_dtypes("number"))
    keys = [column for column in data if column not in numbers]
    while len(numbers) > 1 and (not keys or data[keys].astype(str).duplicated().any()):
        keys.append(numbers.pop(0))
    floats = data[numbers].select_dtypes(float).abs()
    digits = 3 if (floats.round(2) != floats).any(axis=None) and floats.max(axis=None) < 2 else 2
    return tabulated(data[[*keys, *numbers]], digits, len(keys))


def _frames(drawing: Any) -> Iterator[pd.DataFrame]:
    if isinstance(getattr(drawing, "data", None), pd.DataFrame):
        yield drawing.data
    for parts in ("layer", "concat", "hconcat", "vconcat"):
        for part in getattr(drawing, parts, []):
            yield from _frames(part)


def _plain(column: pd.Series) -> list[Any]:
    return json.loads(column.to_json(orient="values", double_precision=4, date_format="iso"))


def _cell(value: Any, digits: int, is_key: bool) -> str:
    if isinstance(value, Estimate):
        return estimate_text(value, digits)
    if pd.isna(value) is True:
        return "–"
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return f"{value:z,.{digits}f}" if is_number and not is_key else str(value)


def _html(content: str, text: str, details: dict[str, Any]) -> None:
    bundle = {"text/html": markup.Html(content, text)._repr_html_(), "text/plain": text}
    display(bundle, raw=True, metadata={"srllib": details} if details else {})
