"""The words that could head a verb's roles, and the phrase that each one stands for."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from srlextras.events.parse import AUXILIARIES, NONE, RELATIVES, Clauses

LEVELS_UP = 5
NEAR_TOKENS = 3
# A verb of a long list has any number of neighbours, so only the nearest are tried.
MOST_CANDIDATES = 40

_PREPOSITIONS = ("prep", "agent", "dative")
_NO_ROLE = ("punct", "cc", "aux", "auxpass", "mark", "prt", "neg", "case", "preconj", "expl")
_IN_A_NAME = ("det", "amod", "compound", "nummod", "nmod", "predet", "quantmod")
_ASIDES = ("appos", "relcl", "acl")
_SEPARATORS = {*",.;:!?-–—…*", "--", "..."}
_PAIRS = {"(": ")", "[": "]", "“": "”", "‘": "'", '"': '"', "``": "''"}

# A phrase's tokens, and its head.
Headed = tuple[range, int]


class Candidate(NamedTuple):
    """`top` is the lowest token above both it and the verb, and `path` the relations between."""

    verb: int
    token: int
    top: int
    path: tuple[str, ...]


def candidates(parse: Clauses, verb: int) -> list[Candidate]:
    """The verb's ancestors, their children and the verb's own, and what a wrong parse may hide."""
    chain = [verb, *parse.ancestors(verb)]
    levels = {above: level for level, above in enumerate(chain)}
    found = {parse.subject(verb), parse.object(verb)} - {NONE}
    for level, above in enumerate(chain[: LEVELS_UP + 1]):
        found.add(above)
        for child in parse.children[above]:
            found.add(content := _content(parse, child))
            if level == 0:
                below = (c for c in parse.children[content] if parse.relation[c] not in _IN_A_NAME)
                found.update(_content(parse, token) for token in below)
    for step in range(-NEAR_TOKENS, NEAR_TOKENS + 1):
        if (near := parse.neighbour(verb, step)) != NONE:
            is_adjacent = step == -1 or parse.head[near] in levels
            if parse.relation[near] not in _IN_A_NAME or is_adjacent:
                found.add(_content(parse, near))
            else:
                found.add(parse.head[near])
    tokens = [t for t in found - {verb} if _can_be_role(parse, t)]
    if parse.relation[verb] == "relcl" and parse.word[parse.left[verb]] == "whose":
        tokens = [token for token in tokens if token >= parse.left[verb]]
    nearest = sorted(tokens, key=lambda t: (parse.head[t] != verb, abs(t - verb), t))
    ups = [parse.relation[above] + "↑" for above in chain]
    return [_with_path(parse, verb, t, levels, ups) for t in sorted(nearest[:MOST_CANDIDATES])]


def preposition(parse: Clauses, token: int) -> int:
    return parse.head[token] if parse.relation[token] in ("pobj", "pcomp") else NONE


def phrase(parse: Clauses, verb: int, token: int, with_preposition: bool = False) -> range:
    """The token's subtree, less the verb's own clause, asides and outer punctuation."""
    if with_preposition and (head := preposition(parse, token)) != NONE:
        token = token if parse.left[head] <= verb <= parse.right[head] else head
    first, last = parse.left[token], parse.right[token]
    for child in parse.children[token]:
        start, end = parse.left[child], parse.right[child]
        holds_verb = start <= verb <= end
        is_aside = parse.relation[child] in _ASIDES and parse.word[start - 1] in ",("
        if child > token and (holds_verb or is_aside):
            last = min(last, max(start - 1, token))
        elif holds_verb:
            first = max(first, min(end + 1, token))
    for other in (verb, parse.head[token]):
        if first <= other <= last:  # where branches cross
            first, last = (first, other - 1) if token < other else (other + 1, last)
    return trimmed(parse, range(first, last + 1), token)


def head_words(parse: Clauses, words: range, head: int) -> Headed:
    """The head of a phrase or, if that ends a name, the whole name: "Bank of England"."""

    def is_name(token: int) -> bool:
        is_inside = token in words and parse.tag[token].startswith("NNP")
        return is_inside and bool(parse.tokens.is_capitalised[token])

    first = last = head
    if is_name(head):
        while first - 1 in words and parse.relation[first - 1] in ("compound", "punct"):
            step = 2 if parse.word[first - 1] == "-" else 1
            if not is_name(first - step):
                break
            first -= step
        if head + 1 in words and parse.word[head + 1] == "of":
            owner = parse.child(head + 1, ("pobj",))
            last = owner if is_name(owner) else head
    return range(first, last + 1), head


def conjuncts(parse: Clauses, words: range, head: int) -> list[int]:
    """The head of a phrase, and those that are joined to it: "farmers, millers and bankers"."""
    heads = [head]
    for token in heads:
        heads += [c for c in parse.children[token] if parse.relation[c] == "conj" and c in words]
    return heads


def obliques(parse: Clauses, verb: int, roles: Collection[Headed]) -> Iterator[Headed]:
    """The verb's prepositional phrases that are in no role, and hold none."""
    # One may hang on an adverb, as in "drove back to the clinic", or be cut off from the object.
    holders = [c for c in parse.children[verb] if parse.relation[c] in ("advmod", "prt")]
    holders += [head for _, head in roles if parse.head[head] == verb < head]
    for token in sorted({child for above in (verb, *holders) for child in parse.children[above]}):
        if parse.relation[token] in _PREPOSITIONS and _content(parse, token) != token:
            words = phrase(parse, verb, token)
            if not any(head in words or token in role for role, head in roles):
                yield words, token


def trimmed(parse: Clauses, tokens: range, head: int) -> range:
    """Less the marks at its ends, but for a quotation mark or bracket whose partner is inside."""
    first, last = tokens[0], tokens[-1]

    def is_loose(end: int) -> bool:
        word, others = parse.word[end], parse.word[first:end] + parse.word[end + 1 : last + 1]
        partners = [b if word == a else a for a, b in _PAIRS.items() if word in (a, b)]
        if partners and parse.tag[end] != "POS":
            return not any(partner in others for partner in partners)
        is_stray = parse.head[end] > last and parse.relation[end] in AUXILIARIES
        return word in _SEPARATORS or parse.relation[end] in ("cc", "case") or is_stray

    while True:
        if first < head and is_loose(first):
            first += 1
        elif last > head and is_loose(last):
            last -= 1
        else:
            return range(first, last + 1)


def _can_be_role(parse: Clauses, token: int) -> bool:
    """A relative pronoun gives way to its antecedent, and "when" or "where" names nothing."""
    clause = parse.head[token] if (head := preposition(parse, token)) == NONE else parse.head[head]
    is_relative = parse.word[token] in RELATIVES and parse.relation[clause] == "relcl"
    opens_clause = parse.tag[token] == "WRB" or (is_relative and token < clause)
    return parse.relation[token] not in _NO_ROLE and not opens_clause


def _content(parse: Clauses, token: int) -> int:
    """A preposition stands for its object."""
    while parse.relation[token] in _PREPOSITIONS:
        if (below := parse.child(token, ("pobj", "pcomp", "prep"))) == NONE:
            break
        token = below
    return token


def _with_path(
    parse: Clauses, verb: int, token: int, levels: dict[int, int], ups: list[str]
) -> Candidate:
    """`levels` numbers the verb and its ancestors, and `ups` has the step up from each."""
    down, top = [], token
    while top not in levels and parse.head[top] != NONE:
        down.append(parse.relation[top])
        top = parse.head[top]
    return Candidate(verb, token, top, (*ups[: levels.get(top)], *reversed(down)))
