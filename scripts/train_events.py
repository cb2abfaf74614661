"""Building the shipped model: `python -m scripts.train_events JUDGEMENTS [CORPUS [OUT]]`.

JUDGEMENTS is a table of whether verbs' events happened, which docs/events.md describes.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from scripts.headlines import Marked, recombined, telegraphic
from scripts.networks import fit_network, network_parts
from srlextras.events.features import Features
from srlextras.events.model import SHIPPED, EventModel
from srlextras.events.network import Network
from srlextras.events.page import Page
from srlextras.events.parse import Clauses
from srlextras.events.phrases import Candidate, candidates, phrase
from srlextras.events.repairs import repaired
from srlextras.events.rereading import reread
from srlextras.events.roles import ROLES
from srlextras.events.status import Statuses
from srlextras.events.verbs import mended, possible_verbs
from srlextras.events.words import WORDS
from srlextras.full.encoder import Encoder, encoder_checksum
from srlextras.full.syntax import analyse
from srlextras.full.tagger import DEFAULT_ENCODER
from srlextras.texts.event_scores import GoldSentence, read_gold
from srllib.core.archive import save_model
from srllib.corpus.frames import Span
from srllib.corpus.passage import DEFAULT_PIPELINE, Passage
from srllib.corpus.sentences import Sentence
from srllib.io.downloads import CORPUS_NAMES, named_corpus

CREDIT = (
    "Trained on the English Web Treebank's training part, as annotated by the Universal "
    "Dependencies, PropBank and Decomp teams. CC BY-SA 4.0."
)
NAMES = {"ARG0": "actor", "ARG1": "undergoer", "ARGM-TMP": "time", "ARGM-LOC": "place"}
# The network finds other roles too, so that they can be kept out of the actor and undergoer.
LABELS = (*ROLES, "ARG2", "ARGM-ADV", "ARGM-MNR", "ARGM-DIS", "ARGM-PRP", "ARGM-CAU", "ARGM-DIR")
PLACE_PREPOSITIONS = ("in", "at", "on", "near", "inside", "outside", "under", "behind", "beside")
VERB_WIDTH, VERB_PASSES = 32, 4
ROLE_WIDTH, ROLE_PASSES = 96, 14
STATUS_WIDTH, STATUS_PASSES = 32, 6


def fit_events(sentences: Sequence[GoldSentence], judgements: pd.DataFrame) -> EventModel:
    """It is trained on spaCy's parse of the sentences, so that it learns the slips too."""
    lemmas = _verb_forms(sentences)
    marked = [(s.text, [s.spans[word][0] for word in _verbs_of(s.tree)]) for s in sentences]
    made = [example for sentence in sentences for example in telegraphic(sentence.tree)]
    made += recombined([sentence.tree for sentence in sentences])
    return EventModel(
        _fit_verbs(marked + made, lemmas),
        _fit_roles(sentences, marked, lemmas),
        _fit_statuses(judgements, lemmas),
        lemmas,
        encoder_checksum(DEFAULT_ENCODER),
    )


def _fit_verbs(marked: Sequence[Marked], lemmas: dict[str, str]) -> Network:
    _, parse, verbs = _parsed(marked, lemmas)
    possible = possible_verbs(parse, lemmas)
    is_verb = np.isin(possible, verbs)[:, None]
    return fit_network(Features(parse).of_verbs(possible), is_verb, VERB_WIDTH, VERB_PASSES)


def _fit_roles(
    sentences: Sequence[GoldSentence], marked: Sequence[Marked], lemmas: dict[str, str]
) -> Network:
    page, parse, verbs = _parsed(marked, lemmas)
    parse, lemma_of = mended(parse, verbs, lemmas, page.text, DEFAULT_PIPELINE)
    verb_at = {parse.tokens.start[verb]: verb for verb in lemma_of}
    groups, labels = [], []
    for n, sentence in enumerate(sentences):
        spans = [(page.offset(n, start), page.offset(n, end)) for start, end in sentence.spans]
        placed = sentence._replace(spans=spans)
        for word, roles in sentence.verbs():
            verb = verb_at.get(placed.spans[word][0])
            # PropBank gives the roles of "take action" to the noun. Here they are the verb's.
            if verb is None or "ARGM-PRR" in roles.values():
                continue
            if group := candidates(parse, verb):
                groups.append(group)
                labels.append(_labels(parse, group, placed, word, roles))
    examples = Features(parse).of_roles(groups, [lemma_of[group[0].verb] for group in groups])
    return fit_network(examples, np.vstack(labels), ROLE_WIDTH, ROLE_PASSES)


def _fit_statuses(judgements: pd.DataFrame, lemmas: dict[str, str]) -> Network:
    texts = judgements.groupby("text", sort=False)
    marked = [(f"{text}", list(rows["verb_start"])) for text, rows in texts]
    page, parse, verbs = _parsed(marked, lemmas)
    places = np.array(list(map(page.offset, texts.ngroup(), judgements["verb_start"])))
    did_not = np.isin(parse.tokens.start[verbs], places[~judgements["happened"]])
    examples = Features(parse).of_statuses(verbs, Statuses(parse).status)
    return fit_network(examples, did_not[:, None], STATUS_WIDTH, STATUS_PASSES)


def _parsed(marked: Sequence[Marked], lemmas: dict[str, str]) -> tuple[Page, Clauses, list[int]]:
    """The texts as events read them, and the tokens that are their marked verbs."""
    page = Page([Passage(text, document=number) for number, (text, _) in enumerate(marked)])
    workers = {"jobs": None, "scheduler": None}
    tokens = analyse(page.sentences, DEFAULT_PIPELINE, Encoder(DEFAULT_ENCODER), workers)
    tokens = reread(page.placed(tokens), page.text, DEFAULT_PIPELINE, lemmas)
    places = [page.offset(n, start) for n, (_, starts) in enumerate(marked) for start in starts]
    return page, repaired(tokens), np.flatnonzero(np.isin(tokens.start, places)).tolist()


def _verbs_of(tree: Sentence) -> list[int]:
    verbs = (word for word, tag in enumerate(tree.universal_tags) if tag == "VERB")
    return [word for word in verbs if tree.lemmas[word] != "be"]


def _verb_forms(sentences: Sequence[GoldSentence]) -> dict[str, str]:
    """Each form's commonest lemma."""
    trees = (sentence.tree for sentence in sentences)
    pairs = Counter((t.words[verb].lower(), t.lemma(verb)) for t in trees for verb in _verbs_of(t))
    lemmas = dict(pair for pair, _ in reversed(pairs.most_common()))
    return {form: lemma for form, lemma in lemmas.items() if form.isalpha() and lemma != "be"}


def _labels(
    parse: Clauses, group: list[Candidate], sentence: GoldSentence, verb: int, roles: dict[int, str]
) -> np.ndarray:
    """For each role, the candidate whose phrase is right and most like the treebank's."""
    phrases = [phrase(parse, candidate.verb, candidate.token) for candidate in group]
    spans = [(parse.tokens.start[words[0]], parse.tokens.end[words[-1]]) for words in phrases]
    likeness = np.zeros((len(group), len(LABELS)))
    for word, label in roles.items():
        if name := _role_name(sentence, verb, word, label):
            gold, column = _gold_phrase(sentence, verb, word), LABELS.index(name)
            for row, span in enumerate(spans):
                if sentence.is_right(span, word, verb, roles):
                    likeness[row, column] = max(likeness[row, column], _overlap(span, gold))
    return (np.arange(len(group))[:, None] == likeness.argmax(axis=0)) & (likeness > 0)


def _role_name(sentence: GoldSentence, verb: int, word: int, label: str) -> str | None:
    """PropBank numbers a recipient, and some places, verb by verb. There the syntax decides."""
    if label not in ("ARG2", "ARG3", "ARG4", "ARGM-GOL"):
        return NAMES.get(label, label if label in LABELS else None)
    tree = sentence.tree
    lemma, relation = tree.lemmas[verb], tree.relations[word]
    cases = (child for child in tree.children(word) if tree.relations[child] == "case")
    case = next((tree.words[child].lower() for child in cases), None)
    is_bare = not case and label != "ARG3" and relation.startswith(("obj", "nsubj"))
    if relation == "iobj" or (lemma in WORDS["transfers"] and (case == "to" or is_bare)):
        return "recipient"
    return "place" if lemma in WORDS["locatives"] and case in PLACE_PREPOSITIONS else "ARG2"


def _gold_phrase(sentence: GoldSentence, verb: int, word: int) -> Span:
    """The word's subtree in the treebank, less the verb's."""
    below = [word]
    for token in below:
        below += [child for child in sentence.tree.children(token) if child != verb]
    return sentence.spans[min(below)][0], sentence.spans[max(below)][1]


def _overlap(a: Span, b: Span) -> float:
    return (min(a[1], b[1]) - max(a[0], b[0])) / (max(a[1], b[1]) - min(a[0], b[0]))


def main(judgements: str, corpus: str = "ewt-train", out: str = str(SHIPPED)) -> None:
    (path,) = named_corpus(corpus) if corpus in CORPUS_NAMES else [Path(corpus)]
    model = fit_events(read_gold(path), pd.read_csv(judgements, keep_default_na=False))
    parts = network_parts(model.verb_network, "verbs") | network_parts(model.role_network, "roles")
    parts |= network_parts(model.status_network, "statuses")
    parts |= {"lemmas": model.lemmas, "encoder": model.encoder, "credit": CREDIT}
    save_model(out, "events", parts)


if __name__ == "__main__":
    main(*sys.argv[1:])
