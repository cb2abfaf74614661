"""The chart that the first release's notebook 05 takes from `srllib.display.charts`."""

from typing import Any

import altair as alt
import pandas as pd

from srllib.display.charts import _base, _styled


def heat_map(table: pd.DataFrame, x: str, y: str, value: str) -> Any:
    base = _base(table).encode(
        x=alt.X(field=x, type="nominal", axis=alt.Axis(labelAngle=-40)),
        y=alt.Y(field=y, type="nominal"),
    )
    shade = alt.Scale(type="sqrt", range=["#f3f8fc", "#6fb3e0"])
    cells = base.mark_rect().encode(
        color=alt.Color(field=value, type="quantitative", scale=shade, legend=None)
    )
    numbers = base.mark_text(fontSize=11).encode(text=alt.Text(field=value, type="quantitative"))
    return _styled((cells + numbers).properties(height=alt.Step(24)))
