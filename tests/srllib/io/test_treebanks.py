"""Corpora whose syntax comes without roles, and the roles that are written into them."""

import pytest
from samples import clauses, found, written

from srlextras.formats.write_back import write_back
from srllib import SrllibError, read_corpus
from srllib.core.errors import Skipped
from srllib.io.treebanks.files import find_files, with_layouts
from srllib.io.treebanks.sentence_readers import documents, read_sentences

pytestmark = pytest.mark.usefixtures("empty_cache")


def tabbed(text):
    lines = text.splitlines(keepends=True)
    return "".join(x if x[0] == "#" else x.replace(" ", "\t").replace("~", " ") for x in lines)


TREEBANK = tabbed("""\
# sent_id = a
# text = New York won't.
1 New~York New~York PROPN _ _ 2 nsubj 2:nsubj _
2-3 won't _ _ _ _ _ _ _ SpaceAfter=No
2 wo _ VERB _ _ 0 root 0:root Gloss=will
3 n't not PART _ _ 2 advmod 2:advmod _
3.1 go go VERB _ _ _ _ 2:xcomp _
4 . . PUNCT _ _ 2 punct 2:punct _

# sent_id = b
1 Vino venir VERB _ _ 0 root _ _
2-3 del _ _ _ _ _ _ _ _
2 de de ADP _ _ 4 case _ _
3 el el DET _ _ 4 det _ _
4 mar mar NOUN _ _ 1 obl _ _

""")
STANDOFF = tabbed("""\
# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS
# sent_id = b
1 come.01 A3:4 A3:2-4
2-3 _ _ _
2 _ _ _
3 _ _ _
4 _ _ _
""")


def sentences_of(path):
    skipped = Skipped(False)
    files = with_layouts(find_files([path], []), None, "utf-8", [])
    (document,) = documents(files, "utf-8", skipped, [])
    return [sentence for _, sentence in read_sentences(document, "utf-8", skipped)]


def test_ranges_empty_nodes_and_spaces(write):
    sentences = sentences_of(write(TREEBANK))
    texts = [
        "".join(w + " " * s for w, s in zip(x.words, x.spaces, strict=True)) for x in sentences
    ]
    assert texts == ["New York won't. ", "Vino de el mar "]
    assert (sentences[0].heads, sentences[0].lemma(1)) == ([1, -1, 1, 1], "wo")


@pytest.mark.parametrize(
    "text",
    [
        "1 Ice ice NN NN _ 2 SBJ _ _\n2 melts melt VB VBZ _ 0 ROOT _ _",
        "1 Ice ice NN NN _ 2 SBJ 2 SBJ\n2 melts melt VB VBZ _ 0 ROOT 0 ROOT",
        "1 Ice ice NN NN _ 2 SBJ\n2 melts melt VB VBZ _ 0 ROOT",
        "1 Ice ice NN NN Ice ice NN 2 SBJ\n2 melts melt VBZ VBZ melts melt VBZ 0 ROOT",
        "1 Ice _ ice _ NN _ _ _ 2 _ SBJ\n2 melts _ melt _ VBZ _ _ _ 0 _ ROOT",
        "# global.columns = ID FORM XPOS HEAD DEPREL\n1 Ice NN 2 SBJ\n2 melts VBZ 0 ROOT",
        "(ROOT\n  (S (NP (NN Ice))\n     (VP (VBZ melts))))",
    ],
    ids=["X", "X with PHEAD", "X, eight columns", "2008", "2009", "Plus", "trees"],
)
def test_penn_syntax_without_roles(text, write):
    (sentence,) = sentences_of(write(text))
    assert (sentence.tags, sentence.universal_tags) == (["NN", "VBZ"], ["_", "_"])
    assert (sentence.heads, sentence.relations[0], sentence.predicates) == ([1, -1], "SBJ", [])


def test_stand_off_roles_find_their_treebank(write, tmp_path):
    write(TREEBANK.replace("mar", "sur"), "data/ud/es-ud-dev.conllu")
    write(TREEBANK, "data/ud/es-ud-test.conllu")
    write(STANDOFF, "data/up/es-up-test.conllup")
    corpus = read_corpus(tmp_path / "data", arguments="given")
    assert found(corpus) == [(2, 4, "venir", "mar", "A3")]
    write_back(corpus, ["source"], tmp_path / "out")
    assert (tmp_path / "out").read_text() == STANDOFF.replace("A3", "source")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("= b", "= c", "no such sentence"),
        ("4\t_\t_\t_\n", "", "3 tokens"),
        (":4", ":5", "no token"),
    ],
)
def test_stand_off_roles_for_another_treebank(old, new, cause, write):
    with pytest.raises(SrllibError, match=cause) as caught:
        read_corpus(write(TREEBANK), write(STANDOFF.replace(old, new), "roles.conllup"))
    assert caught.value.file.endswith("roles.conllup")


@pytest.mark.parametrize("has_header", [True, False])
def test_universal_propositions_merged_with_their_treebank(has_header, write):
    names = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC UP:PRED UP:ARGHEADS UP:ARGSPANS"
    rows = (
        "1 Eis Eis NOUN _ _ 2 nsubj _ _ _ _ _\n2 taut tauen VERB _ _ 0 root _ _ thaw.01 A1:1 A1:1-1"
    )
    text = f"# global.columns = {names}\n" * has_header + tabbed(rows)
    assert found(read_corpus(write(text))) == [(1, 1, "tauen", "Eis", "A1")]


def test_found_roles_go_into_the_treebanks_own_lines(write, tmp_path):
    corpus = read_corpus(write(TREEBANK, "data/source"))
    write_back(corpus, corpus.arguments["deprel"], tmp_path / "data/induced")
    marked = TREEBANK.replace("=will", "=will|SrlVerb=wo|SrlRoles=1:nsubj,3:advmod")
    marked = marked.replace("root\t_\t_", "root\t_\tSrlVerb=venir|SrlRoles=4:obl")
    assert (tmp_path / "data/induced").read_text() == marked
    assert read_corpus(tmp_path / "data").arguments.equals(corpus.arguments)


@pytest.mark.parametrize("layout", ["conllu", "up-en", "up", "conll2009", "conll2012"])
def test_found_roles_are_conllu_that_we_and_others_read(layout, write, tmp_path):
    corpus = read_corpus(write(written(list(clauses(0, 9)), layout)), arguments="find")
    roles = [f"role:{i % 3}" for i in range(len(corpus))]
    write_back(corpus, roles, tmp_path / "out")
    again = read_corpus(tmp_path / "out")
    assert list(again.gold) == roles
    assert [row[:4] for row in found(again)] == [row[:4] for row in found(corpus)]
    text = (tmp_path / "out").read_text()
    assert {line.count("\t") for line in text.splitlines() if line[:1].isdigit()} == {9}
    verbs = [sentence[1] for sentence in pytest.importorskip("conllu").parse(text)]
    assert [verb["misc"]["SrlVerb"] for verb in verbs] == [verb["form"] for verb in verbs]


def test_roles_found_in_raw_text_are_conllu(write, tmp_path):
    corpus = read_corpus(write("Kim didn't break\nthe  vase.\n\nIt fell."))
    write_back(corpus, corpus.arguments["deprel"], tmp_path / "out")
    assert "# text = Kim didn't break the vase.\n" in (tmp_path / "out").read_text()
    assert read_corpus(tmp_path / "out").spans.equals(corpus.spans)
