"""Putting right the ways in which spaCy most often misplaces a verb, its subject or its object."""

import re
from itertools import islice

from srlextras.events.parse import AUXILIARIES, NONE, SUBJECTS, Clauses
from srlextras.events.words import WITH_PREPOSITION, WORDS
from srlextras.full.syntax import Tokens

# The steps up the tree from a preposition to the word that governs it.
LONGEST_OBJECT = 6

_would_double = re.compile(r"[^aeiou]+[aeiou][^aeiouwxy]").fullmatch


def repaired(tokens: Tokens) -> Clauses:
    parse = Clauses(tokens)
    for verb, tag in enumerate(parse.tag):
        if tag.startswith("VB") and parse.relation[verb] not in AUXILIARIES:
            # The past of fin would be finned, so fined is that of fine.
            lemma = parse.lemma[verb]
            if parse.word[verb] in (lemma + "ed", lemma + "ing") and _would_double(lemma):
                parse.lemma[verb] += "e"
            if parse.child(verb, SUBJECTS) == NONE:
                _find_subject(parse, verb)
            else:
                _join_subjects(parse, verb)
                _find_claim(parse, verb)
            _free_object(parse, verb)
            if tag == "VBG" or parse.word[verb - 1] in ("being", "having"):
                _bind(parse, verb)
            if (auxiliary := parse.child(verb, AUXILIARIES)) != NONE:
                _find_agent(parse, verb)
                _undo_inversion(parse, verb, auxiliary)
    parse.measure()
    return parse


def _find_subject(parse: Clauses, verb: int) -> None:
    head, relation, tag = parse.head[verb], parse.relation[verb], parse.tag[verb]
    if relation == "advcl" and tag == "VBG" and parse.lemma[head] in WORDS["reporting"]:
        # "Rebels shelled it, diplomats said, killing six."
        said = parse.child(head, ("ccomp",))
        is_quoted = any(parse.tag[child] == "''" for child in parse.children[head])
        is_comment = parse.lemma[verb] in WORDS["commenting"]
        if NONE < said < head < verb and not is_quoted and not is_comment:
            parse.attach(verb, said, "advcl")
    elif relation == "conj" and tag in ("VBD", "VBZ") and parse.relation[head] == "ccomp":
        # "Ivo learnt that it had debts, and sold his shares."
        joint = parse.child(head, ("cc",))
        outer = next((above for above in parse.ancestors(head) if parse.tag[above] == tag), NONE)
        if NONE < outer < head < joint < verb and parse.word[joint - 1] == ",":
            parse.attach(joint, outer, "cc")
            parse.attach(verb, outer, "conj")
    elif relation == "dep" and tag == parse.tag[head] == "VBD" and head < verb:
        # "She ignored the signal, hit a van and fled."
        parse.attach(verb, head, "conj")
    elif relation == "ROOT":
        # "While touring Dover, Kent, Okafor was handed a summons."
        auxiliary = parse.child(verb, AUXILIARIES)
        noun = parse.neighbour(verb if auxiliary == NONE else min(auxiliary, verb), -1)
        if noun != NONE and parse.relation[noun] in ("conj", "appos") and parse.tag[noun][0] == "N":
            parse.attach(noun, verb, "nsubjpass" if parse.voice(verb) == "passive" else "nsubj")


def _join_subjects(parse: Clauses, verb: int) -> None:
    """In "farmers as well as bankers" and "farmers from Kent and bankers", two nouns are joined."""
    first, *others = (c for c in parse.children[verb] if parse.relation[c] in SUBJECTS)
    link = parse.child(first, ("prep",))
    name = NONE if link == NONE else parse.child(link, ("pobj",))
    if name != NONE and parse.tag[name] == "NNP":
        others += [child for child in parse.children[name] if parse.relation[child] == "conj"]
    for other in others:
        is_alike = parse.tag[first] == parse.tag[other] == "NNS"
        if other < verb and (is_alike or first < parse.child(first, ("cc",)) < other):
            parse.attach(other, first, "conj")


def _free_object(parse: Clauses, verb: int) -> None:
    """In "if it calls off the strike", the object is the verb's, since a particle has none."""
    particle = parse.child(verb, ("prt",))
    noun = NONE if particle == NONE else parse.child(particle, ("pobj",))
    if noun != NONE and parse.child(verb, ("dobj",)) == NONE:
        parse.attach(noun, verb, "dobj")


def _bind(parse: Clauses, verb: int) -> None:
    """In "fined the mayor for lying", the lying belongs to the verb and not to the mayor."""
    link = parse.neighbour(verb, -1)
    while link != NONE and (parse.tag[link] == "RB" or parse.word[link] in ("being", "having")):
        link = parse.neighbour(link, -1)
    if link == NONE or parse.tag[link] not in ("IN", "TO"):
        return
    before = parse.neighbour(link, -1)
    preposition = parse.word[link]
    if preposition == "of" and parse.word[before] == "out":
        preposition = "out of"
    for above in islice(parse.ancestors(link), LONGEST_OBJECT):
        if above > link or above == verb or parse.lemma[before] in WORDS["things"]:
            return
        if kind := WITH_PREPOSITION.get((parse.lemma[above], preposition)):
            noun = parse.head[verb]
            parse.attach(link, above, "prep")
            if parse.relation[verb] in ("amod", "compound") and parse.head[noun] == link:
                parse.attach(noun, verb, "dobj")
            parse.attach(verb, link, "pcomp")
            parse.bound[verb] = kind
            return
        if parse.tag[above].startswith("VB") and parse.relation[above] not in ("relcl", "acl"):
            return


def _find_claim(parse: Clauses, verb: int) -> None:
    """In "the story that he sold it", the clause is the story itself and no relative clause."""
    that, head = parse.children[verb][0], parse.head[verb]
    noun = parse.neighbour(that, -1) if parse.word[that] == "that" else head
    if noun == NONE or parse.tag[noun][0] != "N" or not parse.is_claim(noun):
        return
    has_object = any(parse.relation[c] == "dobj" and c > verb for c in parse.children[verb])
    # One spreads a rumour, but doesn't resign one.
    takes_claims = parse.lemma[verb] in WORDS["speech"] | WORDS["handling claims"]
    is_no_object = parse.lemma[noun] in WORDS["bare claims"] and not takes_claims
    is_whole = parse.relation[that] == "mark" or (
        has_object and parse.child(verb, SUBJECTS) != that
    )
    is_whole |= parse.relation[that] == "dobj" and is_no_object
    is_misplaced = parse.relation[verb] == "ccomp" and parse.relation[noun] in ("dobj", "attr")
    is_misplaced |= parse.relation[verb] == "relcl" and parse.tag[that] not in ("WP", "WRB")
    if is_whole and is_misplaced and noun < that < verb and verb not in parse.ancestors(noun):
        parse.attach(verb, noun, "acl")
        if parse.word[that] == "that":
            parse.attach(that, verb, "mark")


def _find_agent(parse: Clauses, verb: int) -> None:
    """As in "it was read not only by clerks but also by traders"."""
    if parse.voice(verb) == "passive" and parse.child(verb, ("agent",)) == NONE:
        near = [t for child in parse.children[verb] for t in (child, *parse.children[child][:1])]
        for token in near:
            if parse.word[token] == "by" and parse.word[token - 1] in ("only", "both"):
                parse.attach(token, verb, "agent")


def _undo_inversion(parse: Clauses, verb: int, auxiliary: int) -> None:
    """In "whose boat did the police search?", the boat is no subject and "search" is no noun."""
    children = list(parse.children[verb])
    modifiers = [c for c in children if parse.relation[c] in ("det", "amod", "compound")]
    if modifiers and auxiliary < modifiers[-1] == verb - 1:
        for child in modifiers[:-1]:
            parse.attach(child, verb - 1, parse.relation[child])
        parse.attach(verb - 1, verb, "nsubj")
    if any(child > auxiliary and parse.relation[child] in SUBJECTS for child in children):
        for child in (*children, *parse.children[auxiliary]):
            if child < auxiliary and parse.relation[child] == "nsubj":
                parse.attach(child, verb, "dobj")
