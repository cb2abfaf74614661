import re

import altair as alt
import lxml.html
import pandas as pd
import pytest
import vl_convert
from samples import clauses

import srllib
from srllib import Element, Frame, FrameSentence
from srllib.core import limits
from srllib.core.bootstrap import share
from srllib.core.errors import SrllibError
from srllib.corpus.sentence_list import SentenceList
from srllib.display import charts, show
from srllib.induction.analysis import interval_facts, mapped_roles

HOSTILE = "<script>$x$*a*</script>"


def test_the_bootstrap_agrees_with_the_normal_interval():
    flags = pd.Series([True] * 300 + [False] * 700)
    margin = 196 * (0.3 * 0.7 / 1000) ** 0.5
    assert share(flags, flags.index) == pytest.approx((30, 30 - margin, 30 + margin), abs=0.4)


def test_text_stays_text():
    frame = Frame(((0, 3),), HOSTILE, None, [Element(3, 12, HOSTILE)])
    html = SentenceList([FrameSentence(HOSTILE, [frame])])._repr_html_()
    page = lxml.html.fromstring(html)
    assert HOSTILE in page.text_content() and not page.findall(".//script") and "$x$" not in html


def test_errors_are_what_purity_misses(wsj):
    roles = srllib.RelationBaseline().fit(wsj).predict(wsj)
    errors = 100 * mapped_roles(wsj, roles)["wrong"].mean()
    assert errors == pytest.approx(100 - srllib.score_roles(wsj, roles)["purity"])


def test_interval_facts(small_corpus):
    sentences = list(clauses(0, 200))
    timed = sum(rows[-1][6] == "AM-TMP" for rows in sentences)
    intervals = sum(len(rows) + 1 for rows in sentences) - timed
    facts = interval_facts(small_corpus)
    assert facts["empty"].value == pytest.approx(100 - 100 * timed / intervals)
    assert facts["repeats"].value == 0


def test_a_large_chart_is_drawn_up_to_our_own_limit(monkeypatch):
    shown = []
    monkeypatch.setattr(show, "display", lambda bundle, **options: shown.append(bundle))
    chart = alt.Chart(pd.DataFrame({"n": range(5001)})).mark_bar().encode(x="n:O", y="count()")
    show.chart(chart, "n", "Counts")
    assert list(map(len, shown[-1][show.VEGA_LITE]["datasets"].values())) == [5001]
    monkeypatch.setattr(limits, "CHART_ROWS", 5000)
    with pytest.raises(SrllibError, match="Aggregate"):
        show.chart(chart, "n", "Counts")


def test_a_charts_numbers_are_recorded_as_data(monkeypatch):
    shown = []
    monkeypatch.setattr(show, "display", lambda bundle, raw, metadata: shown.append(metadata))
    table = pd.DataFrame({"gain": [1.5, -2], "model": ["a", "b"], "low": [1, -3], "high": [2, -1]})
    gains = charts.intervals(table.set_axis([0, 0]), "model", "gain")
    for chart in (gains, alt.hconcat(*gains.layer)):
        show.chart(chart, "gains", "Gains")
        details = shown[-1]["srllib"]
        assert (details["columns"], details["keys"]) == (["model", "gain", "low", "high"], 1)
        assert details["rows"] == [["a", 1.5, 1, 2], ["b", -2, -3, -1]]


@pytest.mark.parametrize("count", [8, 9, 25])
def test_no_two_series_share_a_colour(count):
    table = pd.DataFrame({"x": "a", "n": 1, "kind": [f"k{n}" for n in range(count)]})
    drawing = vl_convert.vegalite_to_svg(charts.bars(table, "x", "n", stack="kind").to_json())
    assert len(set(re.findall(r'"bar" d="[^"]*" fill="([^"]+)"', drawing))) == count
