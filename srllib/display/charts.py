"""The few kinds of Altair chart that the notebooks draw. Each takes a small, tidy table."""

from typing import Any

import altair as alt
import pandas as pd

from srllib.core.markup import COLOURS

WIDTH = 460


def bars(table: pd.DataFrame, label: str, value: str, stack: str = "", beside: str = "") -> Any:
    """Horizontal bars in the table's order: split by the column `stack`, or grouped by `beside`."""
    channels: dict[str, Any] = {"x": alt.X(field=value, type="quantitative"), "y": _rows(label)}
    if stack:
        table = table.assign(order=pd.factorize(table[stack])[0])
        channels |= {"color": _colours(table, stack), "order": alt.Order("order:Q")}
    if beside:
        offset = alt.YOffset(field=beside, type="nominal", sort=None)
        channels |= {"color": _colours(table, beside), "yOffset": offset}
    chart = _base(table, hide="order").mark_bar(color=COLOURS[0]).encode(**channels)
    return _styled(chart.properties(height=alt.Step(11 if beside else 20)))


def intervals(table: pd.DataFrame, label: str, value: str, by: str = "", zero: bool = True) -> Any:
    """A dot for each row, on its interval, beside a line at `zero`.

    The ends of `gain` are the columns `gain_low` and `gain_high`, or else `low` and `high`.
    """
    low, high = (f"{value}_{end}" if f"{value}_{end}" in table else end for end in ("low", "high"))
    table = table[list(dict.fromkeys(filter(None, [label, by, value, low, high])))]
    channels: dict[str, Any] = {"y": _rows(label)}
    if by:
        offset = alt.YOffset(field=by, type="nominal", sort=None)
        channels |= {"color": _colours(table, by), "yOffset": offset}

    def across(name: str) -> Any:
        return alt.X(field=name, type="quantitative", title=value, scale=alt.Scale(zero=zero))

    base = _base(table).encode(**channels)
    dots = base.mark_point(filled=True, size=60, opacity=1, color=COLOURS[0])
    line = alt.Chart(pd.DataFrame({"x": [0]})).mark_rule(color="#767676").encode(x=across("x"))
    layers = [
        base.mark_rule(strokeWidth=2, color=COLOURS[0]).encode(
            x=across(low), x2=alt.X2(field=high)
        ),
        dots.encode(x=across(value), **({"shape": _shapes(table, by)} if by else {})),
    ]
    return _styled(alt.layer(*layers, *[line] * zero).properties(height=alt.Step(12 if by else 22)))


def lines(table: pd.DataFrame, x: str, y: str, by: str, log: bool = False) -> Any:
    """A line for each value of `by`. An `x` of text, or of few whole numbers, is evenly spaced."""
    is_scale = pd.api.types.is_float_dtype(table[x]) or (
        pd.api.types.is_numeric_dtype(table[x]) and table[x].nunique() > 12
    )
    across = alt.X(field=x, type="ordinal", sort=None, axis=alt.Axis(labelAngle=0))
    if is_scale:
        across = alt.X(field=x, type="quantitative", scale=alt.Scale(zero=False))
    scale = alt.Scale(type="log") if log else alt.Scale(zero=False)
    base = _base(table).encode(
        x=across, y=alt.Y(field=y, type="quantitative", scale=scale), color=_colours(table, by)
    )
    points = base.mark_point(filled=True, opacity=1, size=50 if len(table) < 50 else 12)
    return _styled(
        (base.mark_line() + points.encode(shape=_shapes(table, by))).properties(height=240)
    )


def _base(table: pd.DataFrame, hide: str = "") -> Any:
    tooltips = [
        alt.Tooltip(
            field=name, type="quantitative" if pd.api.types.is_numeric_dtype(kind) else "nominal"
        )
        for name, kind in table.dtypes.items()
        if name != hide
    ]
    plain = table.astype(dict.fromkeys(table.select_dtypes("category"), str))
    floats = plain.select_dtypes(float).columns
    plain[floats] = plain[floats].round(2) + 0.0  # which also turns -0.0 into 0.0
    return alt.Chart(plain).encode(tooltip=tooltips)


def _rows(label: str) -> Any:
    return alt.Y(field=label, type="nominal", sort=None, title=None, axis=alt.Axis(labelLimit=260))


def _colours(table: pd.DataFrame, name: str) -> Any:
    series = list(dict.fromkeys(table[name].astype(str)))
    # A palette that runs out starts again, and a continuous scheme never does.
    scheme = "tableau20" if len(series) <= 20 else "turbo"
    palette: Any = {"range": COLOURS} if len(series) <= len(COLOURS) else {"scheme": scheme}
    scale = alt.Scale(domain=series, **palette)
    return alt.Color(field=name, type="nominal", scale=scale, sort=None)


def _shapes(table: pd.DataFrame, name: str) -> Any:
    scale = alt.Scale(domain=list(dict.fromkeys(table[name].astype(str))))
    return alt.Shape(field=name, type="nominal", scale=scale, sort=None)


def _styled(chart: Any) -> Any:
    return (
        chart.properties(width=WIDTH)
        .configure_axis(labelFontSize=12, titleFontSize=12, gridColor="#e8e8e8")
        .configure_legend(orient="top", title=None, labelFontSize=12, labelLimit=260, columns=4)
    )
