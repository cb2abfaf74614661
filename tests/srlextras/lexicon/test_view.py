import lxml.html
from samples import clauses, written

import srllib

HOSTILE = "<script>$x$*a*</script>"


def test_a_corpuss_words_stay_text(write):
    corpus = srllib.read_corpus(write(written(list(clauses(0, 9)), "up").replace("today", HOSTILE)))
    html = srllib.RelationBaseline().fit(corpus).lexicon(corpus)._repr_html_()
    page = lxml.html.fromstring(html)
    assert HOSTILE in page.text_content() and not page.findall(".//script") and "$x$" not in html
