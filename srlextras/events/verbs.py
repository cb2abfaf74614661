"""Which words are verbs, and their lemmas."""

from srlextras.events.features import Features
from srlextras.events.network import Network
from srlextras.events.parse import NONE, SUBJECTS, Clauses
from srlextras.events.repairs import repaired
from srlextras.events.rereading import with_verbs

# The probability that a word needs to be a verb, where spaCy says that it is one, and where not.
VERB_THRESHOLDS = {True: 0.001, False: 0.15}
# A title is mostly nouns. There a word needs more, and more again beside a likelier one.
IN_A_TITLE, BESIDE_A_RIVAL = 0.35, 0.7
LONGEST_TITLE = 12


def possible_verbs(parse: Clauses, lemmas: dict[str, str]) -> list[int]:
    known = {*lemmas, *lemmas.values(), *(lemma + "s" for lemma in lemmas.values())}
    with_verb = {parse.sentence[t] for t, tag in enumerate(parse.tag) if tag.startswith("VB")}
    found = []
    for token, word in enumerate(parse.word):
        # A headline's verb may be one that the treebank lacks.
        is_hidden = parse.tag[token] == "NNS" and parse.sentence[token] not in with_verb
        if word in known or is_hidden or parse.is_tagged_verb(token):
            is_owned = parse.word[token - 1] in ("whose", "my", "our", "their")
            is_owned = is_owned and parse.neighbour(token, -1) != NONE
            if not (is_owned and _could_be_noun(parse, token)):
                found.append(token)
    return found


def chosen_verbs(parse: Clauses, network: Network, lemmas: dict[str, str]) -> list[int]:
    if not (possible := possible_verbs(parse, lemmas)):
        return []
    column = network.probabilities(Features(parse).of_verbs(possible))[:, 0]
    chances = dict(zip(possible, column.tolist(), strict=True))
    found: dict[int, int] = {}
    for verb, chance in chances.items():
        needed = VERB_THRESHOLDS[is_tagged := parse.is_tagged_verb(verb)]
        if _is_in_title(parse, verb):
            if any(chances.get(parse.neighbour(verb, step), 0) > chance for step in (-1, 1)):
                needed = BESIDE_A_RIVAL
            elif not is_tagged:
                needed = IN_A_TITLE
        if chance > needed or _must_be_verb(parse, verb):
            # A list's lead-in is read once for each item.
            found.setdefault(parse.tokens.start[verb], verb)
    return list(found.values())


def mended(
    parse: Clauses, verbs: list[int], lemmas: dict[str, str], text: str, pipeline: str
) -> tuple[Clauses, dict[int, str]]:
    """A parse that agrees with this choice of verbs, and the lemma of each verb in it."""
    places = {parse.tokens.start[verb] for verb in verbs}
    tagged = filter(parse.is_tagged_verb, range(len(parse.word)))
    nouns = [t for t in tagged if parse.tokens.start[t] not in places and _could_be_noun(parse, t)]
    tokens, rows = with_verbs(parse, verbs, nouns, text, pipeline)
    new = parse if tokens is parse.tokens else repaired(tokens)
    found, chosen = {}, set(verbs)
    for token, old in enumerate(rows.tolist()):
        if old in chosen:
            # The "pay" of "Union Blocks Pay Deal", and "Best Regards".
            is_noun = new.relation[token] == "compound" and parse.tag[old] != new.tag[token]
            is_noun |= parse.tag[old] == "NNS" and new.subject(token) == NONE
            if not (is_noun and _is_in_title(new, token)) and not new.is_going_to(token):
                found[token] = verb_lemma(parse, old, lemmas)
    return new, found


def verb_lemma(parse: Clauses, verb: int, lemmas: dict[str, str]) -> str:
    """spaCy's, unless it took the word for no verb or left an inflected one as it was."""
    lemma, word = parse.lemma[verb], parse.word[verb]
    is_doubtful = not parse.is_tagged_verb(verb) or (lemma == word and parse.tag[verb] != "VB")
    return lemmas.get(word, lemma) if is_doubtful else lemma


def _is_in_title(parse: Clauses, token: int) -> bool:
    """Is its sentence short, with no mark at its end?"""
    first, last = parse.tokens.first[parse.sentence[token]], parse.last(token)
    return last - first < LONGEST_TITLE and parse.word[last].isalnum()


def _could_be_noun(parse: Clauses, token: int) -> bool:
    is_plain = parse.tag[token] in ("VB", "VBP", "VBZ") and parse.word[token].isalpha()
    return is_plain and parse.lemma[token] not in ("do", "have", "get")


def _must_be_verb(parse: Clauses, noun: int) -> bool:
    """As in "the firm [designs] and sells" and "does it [bite]?"."""
    if parse.relation[noun] != "ROOT":
        return False
    if parse.tag[noun] == "NNS" and (joined := parse.next_in_row(noun)) != NONE:
        return parse.tag[joined] == "VBZ" and parse.child(joined, SUBJECTS) == NONE
    auxiliary = parse.child(noun, ("aux",))
    return parse.tag[noun] == "NN" and auxiliary != NONE and parse.lemma[auxiliary] == "do"
