import re
from dataclasses import replace

import samples

import srllib
from srlextras.explorers.widgets import ErrorExplorer, SentenceExplorer, UseExplorer, VerbExplorer
from srllib.core import markup


def test_verbs_are_searched_and_an_unknown_one_is_said_to_be(small_corpus):
    explorer = VerbExplorer([str(small_corpus.origin["files"][0].path)])
    _, _, k, verb, output = explorer.widget("sell").children
    assert "<h4>sell</h4>" in output.value and "eat" in verb.options
    k.value, verb.value = 1, " Eat"
    assert "K = 1" in output.value and "<h4>eat</h4>" in output.value
    verb.value = "sel"
    assert "Did you mean sell" in output.value and "<h4>" not in output.value


def test_each_count_opens_to_its_sentences(small_corpus):
    lexicon = srllib.SharedModel(iterations=0).fit(small_corpus).lexicon(small_corpus)
    verb, form, output = UseExplorer(lexicon).widget().children
    rows = list(lexicon.alternations().itertuples())
    assert rows
    for row in rows:
        verb.value = row.verb
        for form.value, count in [(row.form, row.count), (row.other_form, row.other_count)]:
            assert output.value.count("<tr>") == count + 1
    assert ">text<" not in UseExplorer(lexicon).view(row.verb, row.form, words=False).content


def test_a_role_keeps_its_colour():
    def colours(*roles):
        spans = [(n, n + 1, role) for n, role in enumerate(roles)]
        return re.findall(r"solid (#\w+)", markup.labelled_text("abc", spans))

    for roles in (["agent", "patient", "time"], ["P1", "P2", "S1"], ["Buyer", "Goods", "Seller"]):
        assert colours(*roles) == colours(*roles[::-1])[::-1] and len(set(colours(*roles))) > 1


def test_each_of_two_equal_phrases_has_its_own_explanation(full_tagger):
    explorer = SentenceExplorer(full_tagger)
    text, element, output = explorer.widget("Nothing.").children
    assert element.options == ()
    text.value = "He painted the wall. He painted the door."
    first, second = (name for name in element.options if name.endswith("Painter = He"))
    element.value = first
    assert "wall" in output.value.partition("<h4>")[2] and "Key." in output.value
    element.value = second
    assert "door" in output.value.partition("<h4>")[2]


def test_errors_come_by_page_and_by_confusion():
    gold = list(samples.cooking(0, 30))

    def mistaken(sentence):
        (frame,) = sentence.frames
        elements = [replace(frame.elements[0], role="Time"), *frame.elements[1:]]
        return replace(sentence, frames=[replace(frame, elements=elements)])

    explorer = ErrorExplorer(srllib.compare(gold, {"theirs": list(map(mistaken, gold))}))
    *_, confusion, count, page, output = explorer.widget().children
    count.value = 25
    page.value = 2
    assert "Here are 26 to 30" in output.value and output.value.count('class="example"') == 5
    confusion.value = "Cook → Time"
    cooks = sum(sentence.frames[0].name == "Baking" for sentence in gold)
    assert f"has {cooks} such" in output.value and page.value == 1
    assert "Painter" not in output.value
