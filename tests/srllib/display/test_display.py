import re

import altair as alt
import lxml.html
import pandas as pd
import pytest
import vl_convert
from samples import clauses, written

import srllib
from srllib import Element, Frame, FrameSentence
from srllib.core import limits
from srllib.core.bootstrap import share
from srllib.core.errors import SrllibError
from srllib.corpus.sentence_list import SentenceList
from srllib.display import charts, corpora, show
from srllib.induction.analysis import has_propbank_roles, interval_facts, mapped_roles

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
    chart = alt.Chart(pd.DataFrame({"n": range(5001)})).mark_line().encode(x="n:Q", y="n:Q")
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


@pytest.mark.parametrize(
    "draw",
    [
        lambda table, a, b, c: charts.bars(table, a, b),
        lambda table, a, b, c: charts.bars(table, a, b, stack=c),
        lambda table, a, b, c: charts.bars(table, a, b, beside=c),
        lambda table, a, b, c: charts.intervals(table, a, b, by=c),
        lambda table, a, b, c: charts.lines(table, a, b, c),
    ],
)
def test_a_columns_name_changes_no_mark(draw):
    def marks(a, b, c):
        rows = {a: [*"xxyy"], b: [1.5, 2, 3, 5], c: [*"mnmn"], f"{b}_low": 0.5, f"{b}_high": 6}
        drawing = vl_convert.vegalite_to_svg(draw(pd.DataFrame(rows), a, b, c).to_json())
        page = lxml.html.fromstring(drawing)
        assert b in page.text_content()
        return [
            (mark.get("d"), mark.get("x2"), mark.get("fill")) for mark in page.iter("path", "line")
        ]

    assert marks(*map("the paper's {}.x[0]".format, "abc"))[1:] == marks(*"abc")[1:]


def test_more_corpora_are_read_as_the_first_one_is(write, empty_cache):
    def saved(seed):
        text = written(list(clauses(seed, 30)), "up-en").replace("\tVERB\t", "\tDOING\t")
        return write(f"# caf\xe9\n{text}1\tbroken\n\n".encode("latin-1"), f"{seed}.conllu")

    reading = {"encoding": "latin-1", "verb_tags": ["DOING"], "skip_bad": True}
    both = corpora.read(saved(0), [str(saved(1))], [], **reading)
    assert {name: len(each.predicates) for name, each in both.items()} == {
        "0.conllu": 30,
        "1.conllu": 30,
    }


def test_only_propbanks_roles_have_core_ones(wsj, small_corpus):
    table = small_corpus.to_pandas()
    renamed = table.assign(gold=table["gold"].map({"A0": "Agent", "A1": "Theme", "AM-TMP": "Time"}))
    assert has_propbank_roles(wsj) and has_propbank_roles(small_corpus)
    assert not has_propbank_roles(srllib.Corpus.from_pandas(renamed))
