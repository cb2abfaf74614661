"""The few kinds of Altair chart that the notebooks draw. Each takes a small, tidy table."""

import re
from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from srllib.core.markup import COLOURS
from srllib.display.claims import FAILS, HOLDS, INCONCLUSIVE, Claim

WIDTH = 460
_TINTS = {HOLDS: "#9ccbea", INCONCLUSIVE: "#f0f0f0", FAILS: "#f5bd8d"}


def bars(table: pd.DataFrame, label: str, value: str, stack: str = "", beside: str = "") -> Any:
    """Horizontal bars in the table's order: split by the column `stack`, or grouped by `beside`."""
    channels: dict[str, Any] = {"x": _number(value), "y": _rows(label)}
    if stack:
        table = table.assign(order=pd.factorize(table[stack])[0])
        channels |= {"color": _colours(table, stack), "order": "order:Q"}
    if beside:
        channels |= {"color": _colours(table, beside), "yOffset": _names(beside)}
    chart = _base(table, hide="order").mark_bar(color=COLOURS[0]).encode(**channels)
    return _styled(chart.properties(width=WIDTH, height=alt.Step(11 if beside else 20)))


def intervals(table: pd.DataFrame, label: str, value: str, by: str = "", zero: bool = True) -> Any:
    """A dot for each row, on its interval, beside a line at `zero`.

    The ends of `gain` are the columns `gain_low` and `gain_high`, or else `low` and `high`.
    """
    low, high = (f"{value}_{end}" if f"{value}_{end}" in table else end for end in ("low", "high"))
    table = table[list(dict.fromkeys(filter(None, [label, by, value, low, high])))]
    series = {"color": _colours(table, by), "yOffset": _names(by)} if by else {}

    def across(name: str) -> Any:
        return _number(name, title=value, scale={"zero": zero})

    base = _base(table).encode(y=_rows(label), **series)
    spans = base.mark_rule(strokeWidth=2, color=COLOURS[0])
    dots = base.mark_point(filled=True, size=60, opacity=1, color=COLOURS[0])
    line = alt.Chart(pd.DataFrame({"x": [0]})).mark_rule(color="#767676").encode(x=across("x"))
    chart = alt.layer(
        spans.encode(x=across(low), x2={"field": across(high)["field"]}),
        dots.encode(x=across(value), **({"shape": _series(table, by)} if by else {})),
        *[line] * zero,
    )
    return _styled(chart.properties(width=WIDTH, height=alt.Step(12 if by else 22)))


def lines(table: pd.DataFrame, x: str, y: str, by: str, log: bool = False) -> Any:
    """A line for each value of `by`. An `x` of text, or of few whole numbers, is evenly spaced."""
    is_scale = pd.api.types.is_float_dtype(table[x]) or (
        pd.api.types.is_numeric_dtype(table[x]) and table[x].nunique() > 12
    )
    steps = _names(x, type="ordinal", axis={"labelAngle": 0})
    base = _base(table).encode(
        x=_number(x, scale={"zero": False}) if is_scale else steps,
        y=_number(y, scale={"type": "log"} if log else {"zero": False}),
        color=_colours(table, by),
    )
    points = base.mark_point(filled=True, opacity=1, size=50 if len(table) < 50 else 12)
    chart = base.mark_line() + points.encode(shape=_series(table, by))
    return _styled(chart.properties(width=WIDTH, height=240))


def verdicts(claims: Sequence[Claim]) -> Any:
    """For each corpus, a grid of the claims' verdicts under each of their `also`, and under all."""
    rows: list[tuple[Any, ...]] = []
    for claim in claims:
        beside = claim.beside()
        rows += [(claim.corpus, claim.text, n, verdict, *x) for n, (x, verdict) in beside.items()]
        worst = max((verdict for _, verdict in beside.values()), key=list(_TINTS).index)
        rows.append((claim.corpus, claim.text, "ALL OF THEM", worst))
    columns = ["corpus", "claim", "choice", "verdict", "figure", "low", "high"]
    base = _base(pd.DataFrame(rows, columns=columns)).encode(
        x=_names(
            "choice", title=None, axis={"orient": "top", "labelAngle": -60, "labelLimit": 260}
        ),
        y=_rows("claim"),
    )
    tints = {"domain": list(_TINTS), "range": list(_TINTS.values())}
    cells = base.mark_rect(stroke="white").encode(color=_names("verdict", title=None, scale=tints))
    marks = f"datum.verdict == '{HOLDS}' ? '✓' : datum.verdict == '{FAILS}' ? '✗' : '?'"
    signs = base.mark_text(size=14).transform_calculate(sign=marks).encode(text="sign:N")
    grid = (cells + signs).properties(width=alt.Step(28), height=alt.Step(22))
    header = {"labelOrient": "top", "labelAnchor": "end", "labelFontWeight": "bold"}
    return _styled(grid.facet(row=_names("corpus", title=None, header=header), spacing=6))


def _number(column: str, **options: Any) -> dict[str, Any]:
    """A column as a channel. Unescaped, Vega-Lite takes `a.b` and `a[0]` for parts of `a`."""
    field = re.sub(r"([.\[\]'\"])", r"\\\1", column)
    return {"field": field, "type": "quantitative", "title": column} | options


def _names(column: str, **options: Any) -> dict[str, Any]:
    return _number(column, **{"type": "nominal", "sort": None} | options)


def _rows(label: str) -> dict[str, Any]:
    return _names(label, title=None, axis={"labelLimit": 300})


def _series(table: pd.DataFrame, column: str, **scale: Any) -> dict[str, Any]:
    domain = list(dict.fromkeys(table[column].astype(str)))
    return _names(column, title=None, scale={"domain": domain, **scale})


def _colours(table: pd.DataFrame, column: str) -> dict[str, Any]:
    # A palette that runs out starts again, and a continuous scheme never does.
    if (count := table[column].nunique()) <= len(COLOURS):
        return _series(table, column, range=COLOURS)
    return _series(table, column, scheme="tableau20" if count <= 20 else "turbo")


def _base(table: pd.DataFrame, hide: str = "") -> Any:
    tooltips = [
        _number(
            str(name), type="quantitative" if pd.api.types.is_numeric_dtype(kind) else "nominal"
        )
        for name, kind in table.dtypes.items()
        if name != hide
    ]
    plain = table.astype(dict.fromkeys(table.select_dtypes("category"), str))
    floats = plain.select_dtypes(float).columns
    plain[floats] = plain[floats].round(2) + 0.0  # which also turns -0.0 into 0.0
    return alt.Chart(plain).encode(tooltip=tooltips)


def _styled(chart: Any) -> Any:
    chart = chart.configure_axis(labelFontSize=12, titleFontSize=12, gridColor="#e8e8e8")
    chart = chart.configure_header(labelFontSize=13)
    return chart.configure_legend(orient="top", labelFontSize=12, labelLimit=260, columns=4)
