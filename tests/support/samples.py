"""Small corpora of our own, and a writer for each layout that shares no code with the readers."""

import random
from pathlib import Path

from srllib import Element, Frame, FrameSentence

FIXTURES = Path(__file__).parents[1] / "fixtures"
SUBJECTS = ["dogs", "Kim", "they", "cooks", "NA"]
OBJECTS = ["bread", "#", '"', "vases", "null", "_"]
VERBS = ["eat", "break", "sell"]
PAPER_LAYOUTS = ["conll2008", "conll2009", "propbank-release", "up", "up-en"]
LAYOUTS = [*PAPER_LAYOUTS, "conll2005", "conll2012"]


def clauses(seed, count):
    """Each is a list of (word, tag, head, UD relation, Penn relation, parse bit, role)."""
    rng = random.Random(seed)
    for _ in range(count):
        words = [(rng.choice(SUBJECTS), "NN", "nsubj", "SBJ", "(NP*)", "A0")]
        words.append((rng.choice(VERBS), "VBP", "root", "ROOT", "(VP*", "V"))
        if rng.random() < 0.7:
            words.append((rng.choice(OBJECTS), "NN", "obj", "OBJ", "(NP*)", "A1"))
        if rng.random() < 0.4:
            words.append(("today", "RB", "advmod", "TMP", "(ADVP*)", "AM-TMP"))
        rows = [[w, tag, 0 if role == "V" else 2, *rest, role] for w, tag, *rest, role in words]
        rows[0][5], rows[-1][5] = "(TOP(S" + rows[0][5], rows[-1][5] + ")))"
        yield rows


def expected(sentences):
    """(sentence, argument, lemma, word, gold) for each argument."""
    return [
        (number, i, rows[1][0], row[0], row[6])
        for number, rows in enumerate(sentences, 1)
        for i, row in enumerate(rows, 1)
        if row[6] != "V"
    ]


def found(corpus):
    table = corpus.to_pandas()[["sentence", "argument", "lemma", "word", "gold"]]
    return list(table.itertuples(index=False, name=None))


def written(sentences, layout, edit=lambda cells, is_verb: cells):
    """The text of a file. `edit` may change the cells of each row."""
    blocks = (
        "".join(
            "\t".join(edit(_cells(layout, i, *row), row[6] == "V")) + "\n"
            for i, row in enumerate(rows, 1)
        )
        for rows in sentences
    )
    return "\n".join(blocks) + "\n"


def _cells(layout, i, word, tag, head, ud, penn, bit, role):
    def if_verb(value, otherwise):
        return value if role == "V" else otherwise

    sense, label, span = if_verb(f"{word}.01", "_"), if_verb("_", role), f"({role}*)"
    conllu = [i, word, word, if_verb("VERB", "NOUN"), tag, "_", head, ud]
    onto = ["doc", 0, i - 1, word, tag, bit, if_verb(word, "-")]
    fields = {
        "conll2005": [word, tag, bit, "*", if_verb("01", "-"), if_verb(word, "-"), span],
        "conll2008": [i, word, word, tag, tag, word, word, tag, head, penn, sense, label],
        "conll2009": [
            *[i, word, word, word, tag, tag, "_", "_", head, head, penn, penn],
            *[if_verb("Y", "_"), sense, label],
        ],
        "conll2012": [*onto, if_verb("01", "-"), "-", "speaker", "*", span, "-"],
        "propbank-release": [*onto, if_verb(sense, "-"), span],
        "up": [*conllu, if_verb("Y", "_"), sense, label],
        "up-en": [*conllu, f"{head}:{ud}", "_", sense, role],
        "conllu": [*conllu, "_", "_"],
    }
    return list(map(str, fields[layout]))


def cooking(seed, count):
    """Sentences of two frames that FrameNet doesn't have, with their trees."""
    rng = random.Random(seed)
    for _ in range(count):
        verb, frame, roles = rng.choice(
            [("bake", "Baking", ("Cook", "Dish")), ("paint", "Decorating", ("Painter", "Surface"))]
        )
        past = verb.removesuffix("e") + "ed"
        who, what = rng.choice(["She", "He", "They"]), rng.choice(["cake", "wall", "pie", "door"])
        when = rng.choice(["", "yesterday", "today"])
        text = f"{who} {past} the {what} {when}".strip() + " ."
        spans = [(who, roles[0]), (f"the {what}", roles[1]), *[(when, "Time")] * bool(when)]
        elements = [Element(text.index(s), text.index(s) + len(s), role) for s, role in spans]
        target = ((text.index(past), text.index(past) + len(past)),)
        adverb = f"(ADVP (RB {when}))" * bool(when)
        tree = f"(S (NP (PRP {who})) (VP (VBD {past}) (NP (DT the) (NN {what})) {adverb}) (. .))"
        yield FrameSentence(text, [Frame(target, frame, f"{verb}.v", elements)], tree)


def labels(sentences):
    return [
        [(f.target, f.name, [(e.start, e.end, e.role) for e in f.elements]) for f in s.frames]
        for s in sentences
    ]
