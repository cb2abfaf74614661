"""Section 2.2's `voice`: whether a verb is passive, read from the tree around it."""

import re

from srllib.corpus.heads import head_leaf
from srllib.corpus.trees import Tree
from srllib.corpus.voice import HAVE, is_perfect

_BE_OR_GET = "be|am|is|are|was|were|been|being|get|gets|got|gotten|getting"
# Without apostrophes, which a parser may split off.
_HAVE = {word.lstrip("'’") for word in HAVE}
_AUXILIARIES = {*_BE_OR_GET.split("|"), "s", "re", "m", "ai", *_HAVE}
_PASSIVE_WORDS = re.compile(
    rf"(?:\b(?:{_BE_OR_GET})|'s|'re|'m)"
    r"(?:\s+(?:\w+ly|n't|not|never|also|often|then|now|all|still|already|always|just))*\s+$",
    re.IGNORECASE,
)
# Before an infinitive these are active, unlike *expected* or *told*.
_INTENDING = re.compile("tried|failed|refused|managed|decided|agreed|begun|started|promised|wanted")
_TIME = re.compile(r"\w*day|(to)?night|times?|week|month|year|morning|evening")


def is_passive(verb: Tree) -> bool:
    """A participle is passive under *be* or *get*, and with no auxiliary where it has no subject.

    Parsers confuse *tied* the participle with *tied* the past tense, so the tag alone can't tell.
    """
    word, phrase = _word(verb), verb.parent or verb
    if word.endswith("ing") or not (verb.label in ("VBN", "VBD") or word.endswith("ed")):
        return False
    auxiliary, clause = _auxiliary(verb)
    has_object = any(_is_object(node) for node in phrase.children if node.start > verb.start)
    subjects = [n for n in clause.children if n.category == "NP" and n.end <= verb.start]
    if auxiliary == "s":
        # "She's said that..." and "what he's stolen" have objects; "it's said that..." has none.
        is_personal = subjects and _word(head_leaf(subjects[-1])) != "it"
        has_object = has_object or bool(is_personal and _has_clause_or_gap(verb, clause))
        return not is_perfect(word, has_object)
    if auxiliary:  # "He was hurt and tied the boat" may be parsed as if both shared *was*
        return auxiliary not in _HAVE and not (verb.label == "VBD" and has_object)
    if clause.category == "NP":  # a reduced relative
        return (verb.label == "VBN" or not has_object) and not is_perfect(word)
    return verb.label == "VBN" and not is_perfect(word, has_object and bool(subjects))


def follows_an_auxiliary(text: str, start: int, target: str) -> bool:
    """The rule "words": *be* or *get* stands before the target, with at most adverbs between."""
    return bool(_PASSIVE_WORDS.search(text, max(0, start - 60), start)) and target[-3:] != "ing"


def _auxiliary(verb: Tree) -> tuple[str, Tree]:
    """The nearest *be*, *get* or *have* that governs a verb, and the phrase above its own."""
    found, top = [], verb
    for top in verb.ancestors():
        words = [_word(child) for child in top.children if child.end <= verb.start and child.word]
        found += [word for word in reversed(words) if word in _AUXILIARIES]
        # In "got tied", the participle may be a clause of its own, right after the auxiliary.
        is_bare = top.category == "S" and top.start == verb.start and _follows_get(top)
        if top.category not in ("VP", "ADJP", "UCP") and not is_bare:
            break
    return next(iter(found), ""), top


def _follows_get(clause: Tree) -> bool:
    sisters = clause.parent.children if clause.parent else []
    return any(node.end == clause.start and _word(node)[:3] in ("get", "got") for node in sisters)


def _is_object(node: Tree) -> bool:
    head = head_leaf(node)
    return node.category == "NP" and head.label != "-NONE-" and not _TIME.fullmatch(_word(head))


def _has_clause_or_gap(verb: Tree, clause: Tree) -> bool:
    """Whether its object is a clause, or the wh-phrase that opens its own clause."""
    after = [node for node in (verb.parent or verb).children if node.start > verb.start]
    if after:
        opening = after[0].category, after[0].leaves()[0].word
        is_intended = opening[1] == "to" and _INTENDING.fullmatch(_word(verb))
        return opening == ("SBAR", "that") or bool(is_intended)
    return clause.parent is not None and clause.parent.children[0].category == "WHNP"


def _word(leaf: Tree) -> str:
    return (leaf.word or "").lower().lstrip("'’")
