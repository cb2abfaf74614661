"""Headlines, short questions and titles made from a treebank's clauses, for training.

In these little but its place tells a verb from a noun, and the treebank has few of them.
"""

import random
from collections.abc import Iterator, Sequence

from srllib.corpus.sentences import Sentence

# A text, and the offset of each of its verbs.
Marked = tuple[str, list[int]]

_NOUNS = ("NOUN", "PROPN")
RECOMBINED = 4000


def telegraphic(tree: Sentence) -> Iterator[Marked]:
    def below(word: int, *relations: str) -> list[int]:
        return [child for child in tree.children(word) if tree.relations[child] in relations]

    def bare(noun: int, *others: str) -> list[int]:
        parts = [part for child in below(noun, "compound", "amod", *others) for part in bare(child)]
        return sorted([noun, *parts])

    def spelt(words: list[int]) -> str:
        return " ".join(tree.words[word] for word in words if tree.universal_tags[word] != "VERB")

    def nouns(word: int, relation: str) -> list[int]:
        return [child for child in below(word, relation) if tree.universal_tags[child] in _NOUNS]

    for word, tag in enumerate(tree.universal_tags):
        phrases = [
            t for noun in nouns(word, "obl") + nouns(word, "nmod") for t in bare(noun, "case")
        ]
        rest = spelt([token for token in phrases if token > word])
        if tag == "NOUN" and below(word, "compound") and word % 2:
            yield f"{spelt(bare(word))} {rest}".strip().capitalize(), []
        if tag != "VERB" or tree.lemmas[word] in ("be", "have", "say"):
            continue
        lemma = tree.lemma(word)
        thing = spelt([t for noun in nouns(word, "obj")[:1] for t in bare(noun)])
        # A pronoun or a missing subject gives way to the sentence's first noun.
        earlier = [t for t in range(word) if tree.universal_tags[t] in _NOUNS and thing]
        earlier = [t for t in earlier if tree.relations[t] not in ("compound", "flat")]
        for subject in (nouns(word, "nsubj") or earlier)[:1]:
            doer = spelt(bare(subject))
            verb = lemma if tree.tags[subject].endswith("S") else _third_person(lemma)
            yield f"{doer} {verb} {thing} {rest}".strip().capitalize(), [len(doer) + 1]
            if subject in below(word, "nsubj"):
                asking, ending = ("Did", "Does", "Will", "Why did")[word % 4], f" {thing}".rstrip()
                if thing and word % 3 == 0:
                    asking, ending = f"{('Which', 'How many')[word % 2]} {thing} did", ""
                opening = f"{asking} the {doer} "
                yield f"{opening}{lemma}{ending}?", [len(opening)]


def recombined(trees: Sequence[Sentence]) -> Iterator[Marked]:
    """Headlines like "Trade union blocks pay deal", in which any word could be a noun."""
    compounds, lemmas = [], {"NOUN": set[str](), "VERB": set[str]()}
    for tree in trees:
        for word, tag in enumerate(tree.universal_tags):
            if tag in lemmas:
                lemmas[tag].add(tree.lemma(word))
            if tag == "NOUN" and word and tree.relations[word - 1] == "compound":
                compounds.append((" ".join(tree.words[word - 1 : word + 1]), tree.tags[word]))
    verbs, choose = sorted(lemmas["NOUN"] & lemmas["VERB"]), random.Random(0).choice
    for _ in range(RECOMBINED):
        (doer, tag), (thing, _), lemma = choose(compounds), choose(compounds), choose(verbs)
        verb = lemma if tag == "NNS" else _third_person(lemma)
        yield f"{doer} {verb} {thing}".capitalize(), [len(doer) + 1]


def _third_person(lemma: str) -> str:
    if lemma.endswith("y") and not lemma.endswith(("ay", "ey", "oy", "uy")):
        return lemma[:-1] + "ies"
    return lemma + ("es" if lemma.endswith(("s", "sh", "ch", "x", "o")) else "s")
