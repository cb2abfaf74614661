"""Does the text say that a verb's event happened? Rules that pass a status down the tree."""

import re
from collections.abc import Iterator

from srlextras.events.future import is_scheduled
from srlextras.events.parse import AUXILIARIES, NONE, SUBJECTS, Clauses
from srlextras.events.words import CLAIMS, WORDS

ASSERTED, DENIED, INTENDED = "asserted", "denied", "intended"
POSSIBLE, QUESTIONED = "possible", "questioned"
# The network overrules `asserted` above this probability, and a guess below it. It must be surer
# to assert an infinitive, as in "borrowed to build".
DOUBT, DOUBT_OF_INFINITIVE = 0.45, 0.2
# The most tokens in a question that has the order of a statement: "so they sold it?"
LONGEST_ECHO = 14

_COMPLEMENTS = ("xcomp", "ccomp")
_LINKS = ("from", "of", "on", "to", "about", "in", "into")
_WITHHOLDING = WORDS["wishing"] | WORDS["planning"] | WORDS["doubting"]
_SUPPOSING = ("had", "should", "were")
_BESIDE = ("det", "dobj")
_MISPARSED = ("nsubj", "nsubjpass", "compound", "dep")
_HARD = {"hard", "difficult"}
_GROUNDS = ("evidence", "proof", "basis")
_HARDLY = re.compile(r"\b(?:far from|by no means|hardly)\b")


def governor(parse: Clauses, verb: int) -> int:
    """The word whose complement the verb is, or one that it is joined to. It may be no verb."""
    while parse.relation[verb] == "conj" and not parse.opens_main_clause(verb):
        verb = parse.head[verb]
    head, relation = parse.head[verb], parse.relation[verb]
    if relation == "pcomp" and (parse.word[head] in _LINKS or verb in parse.bound):
        return parse.head[head]
    if relation == "advcl" and parse.is_going_to(head) and parse.head[head + 1] == verb:
        return head
    if relation == "advcl" and parse.lemma[head] in WORDS["object control"]:
        return head if head < verb and opener_of(parse, verb) == "to" else NONE
    if relation in _COMPLEMENTS:
        # Clauses that a comma or semicolon strings together are parsed as complements too.
        is_strung = verb < head and parse.lemma[head] not in WORDS["speech"]
        return NONE if is_strung else head
    if relation in ("amod", *_MISPARSED) and parse.relation[head] in ("acl", "relcl", "appos"):
        # In "no proof that the tax created jobs", the parser may take the last word for the verb.
        is_misread = (
            parse.tag[head][:2] != "VB" and parse.lemma[parse.head[head]] in WORDS["claims"]
        )
        return parse.head[head] if is_misread else NONE
    if relation == "csubj" and opener_of(parse, verb) == "that":
        return head if parse.lemma[head] in WORDS["linking"] else NONE
    if relation in ("acl", "relcl"):
        opener, is_claim = opener_of(parse, verb), parse.is_claim(head)
        if relation == "relcl":
            return head if is_claim and opener == "to" else NONE
        if opener in ("to", "that") or (is_claim and _is_bare_clause(parse, verb)):
            return head
        # "No reports of guards beating them."
        owner = parse.head[parse.head[head]] if parse.word[parse.head[head]] == "of" else NONE
        if parse.tag[verb] == "VBG" and owner != NONE and parse.lemma[owner] in CLAIMS:
            return owner
        # "Stopped the fans entering", but not "stopped a man carrying a knife".
        is_stopped = (
            parse.lemma[parse.head[head]] in ("prevent", "stop") and parse.tag[verb] == "VBG"
        )
        if is_stopped and parse.word[parse.left[head]] not in ("a", "an"):
            return parse.head[head]
    # "The firm, analysts say, hid it."
    asides = (c for c in parse.children[verb] if parse.relation[c] == "parataxis")
    return next((c for c in asides if parse.lemma[c] in WORDS["speech"]), NONE)


class Statuses:
    """The status of every word, worked out from the roots down so that each is needed once."""

    def __init__(self, parse: Clauses) -> None:
        self.parse = parse
        self.status = [ASSERTED] * len(parse.head)
        # What holds of a clause before its own negation: "[did] not attack but [surround]".
        self.mood = list(self.status)
        # What holds of it before its own auxiliaries too.
        self.setting = list(self.status)
        # Has it a modal, an "if" or a "perhaps"?
        self.is_marked = [False] * len(parse.head)
        # Is it in a claim that the text denies or doubts?
        self.is_doubted = [False] * len(parse.head)
        for token in parse.top_down:
            if parse.tag[token][:2] == "VB" or parse.relation[token] in ("ROOT", "conj"):
                self._settle(token)
            elif parse.head[token] != NONE:
                self.status[token] = self.mood[token] = self.status[parse.head[token]]
                self.is_doubted[token] = self.is_doubted[parse.head[token]]

    def revised(self, verb: int, doubt: float) -> str:
        """The status, given a network's probability that the event did not happen.

        It may overrule a guess of the rules, but no word that says so outright.
        """
        parse, status = self.parse, self.status[verb]
        if parse.is_bound(verb) or self.is_doubted[verb]:
            return status
        if status == ASSERTED:
            guess = INTENDED if parse.tag[verb] in ("VB", "VBG") else POSSIBLE
            return guess if doubt > DOUBT else status
        above = governor(parse, verb)
        is_withheld = above != NONE and parse.lemma[above] in _WITHHOLDING
        is_withheld = is_withheld or parse.is_going_to(above)
        is_marked = self.is_marked[verb] and not self._is_softened(verb)
        is_outright = is_withheld or status in (DENIED, QUESTIONED) or is_marked
        most = DOUBT_OF_INFINITIVE if opener_of(parse, verb) == "to" else DOUBT
        return status if is_outright or doubt > most else ASSERTED

    def _is_softened(self, verb: int) -> bool:
        """Is its modal only a manner of speaking, as in "I would recommend it"?"""
        parse = self.parse
        subject = parse.child(verb, SUBJECTS)
        is_own = subject == NONE or parse.word[subject] in ("i", "we", "you")
        is_simple = parse.tag[verb] == "VB" and self.setting[verb] == ASSERTED
        is_soft = parse.modal(verb) in ("would", "can", "could", "must")
        return is_own and is_simple and is_soft and parse.lemma[verb] in WORDS["softened"]

    def _settle(self, verb: int) -> None:
        parse = self.parse
        head, modal = parse.head[verb], parse.modal(verb)
        is_joined = parse.relation[verb] == "conj" and not parse.opens_main_clause(verb)
        own = self._own_setting(verb)
        setting = own or (self.setting[head] if is_joined else self._given_setting(verb))
        mood = setting
        # The second verb of "could have stopped and turned" is often tagged as a past tense.
        may_be_participle = (parse.tag[head], parse.tag[verb]) == ("VBN", "VBD")
        shares = not parse.is_finite(verb) or (
            may_be_participle and parse.child(verb, SUBJECTS) == NONE
        )
        if is_joined and shares and setting == self.setting[head]:
            mood = self.mood[head]
        if mood in (ASSERTED, DENIED):
            adverbs = {parse.word[c] for c in parse.children[verb] if parse.relation[c] == "advmod"}
            if modal:
                mood = INTENDED if modal in WORDS["intending modals"] else POSSIBLE
            elif parse.is_going_to(verb) or is_scheduled(parse, verb):
                mood = INTENDED
            elif adverbs & WORDS["possible adverbs"]:
                mood = POSSIBLE
            elif adverbs & WORDS["denied adverbs"]:
                mood = DENIED
        is_marked = modal is not None or own == POSSIBLE or mood != setting
        is_marked = is_marked or self._is_subjunctive(verb)
        self.is_marked[verb] = is_marked or (is_joined and self.is_marked[head])
        self.is_doubted[verb] |= is_joined and self.is_doubted[head]
        self.setting[verb], self.mood[verb], self.status[verb] = setting, mood, mood
        if parse.is_negated(verb) or self._has_negative_role(verb):
            is_unable = setting == ASSERTED and modal in ("can", "could", "would")
            if mood in (ASSERTED, INTENDED) or is_unable:
                self.status[verb] = DENIED
            elif mood == DENIED:
                self.status[verb] = POSSIBLE

    def _own_setting(self, verb: int) -> str | None:
        """A condition, a question, a command or a demand."""
        parse = self.parse
        children, relation = parse.children[verb], parse.relation[verb]
        openers = {parse.word[c] for c in children if c < verb and parse.relation[c] == "mark"}
        if openers & WORDS["conditions"]:
            return QUESTIONED if relation == "ccomp" else POSSIBLE
        subject, auxiliary = parse.child(verb, SUBJECTS), parse.child(verb, AUXILIARIES)
        is_asked = any(parse.word[c][0] == "?" for c in children)
        operator = verb if parse.lemma[verb] == "be" and auxiliary == NONE else auxiliary
        is_inverted = NONE < operator < subject
        first, stop = parse.left[verb], parse.word[parse.last(verb)][0]
        if is_inverted and first == operator and stop != "?" and parse.word[first] in _SUPPOSING:
            return POSSIBLE  # "Had it passed, …"
        if (is_inverted and (is_asked or stop == "?")) or (is_asked and self._may_ask(verb)):
            before = range(first, min(max(operator, first + 1), first + 3))
            if not any(parse.tag[token][0] == "W" for token in before):
                return QUESTIONED
        is_main = relation == "ROOT" or (relation in ("ccomp", "advcl") and verb < parse.head[verb])
        is_bare = parse.tag[verb] == "VB" and (auxiliary == NONE or parse.word[auxiliary] == "do")
        is_polite = any(parse.word[c] in ("please", "pls", "plz") for c in children)
        is_command = is_polite or (is_main and is_bare and subject == NONE)
        return INTENDED if is_command or self._is_subjunctive(verb) else None

    def _may_ask(self, verb: int) -> bool:
        """A question mark after a statement often belongs to a later clause, or shows surprise."""
        parse, subject = self.parse, self.parse.child(verb, SUBJECTS)
        if subject == NONE or parse.lemma[parse.left[verb]] in ("do", "be", "have"):
            return True
        is_speaker = parse.word[subject] in ("i", "we") or parse.lemma[verb] in ("ask", "say")
        return not is_speaker and parse.right[verb] - parse.left[verb] < LONGEST_ECHO

    def _is_subjunctive(self, verb: int) -> bool:
        """As in "it is vital that the senate pass it", and "that it be passed"."""
        parse = self.parse
        subject, auxiliary = parse.child(verb, SUBJECTS), parse.child(verb, AUXILIARIES)
        if subject == NONE or opener_of(parse, verb) != "that":
            return False
        if auxiliary != NONE:
            return parse.word[auxiliary] == "be"
        is_one = parse.tag[subject] in ("NN", "NNP") or parse.word[subject] in ("he", "she", "it")
        is_one = is_one and parse.child(subject, ("conj", "prep")) == NONE
        is_base = parse.tag[verb] in ("VB", "VBP") and parse.word[verb] not in WORDS["own past"]
        return is_one and is_base

    def _given_setting(self, verb: int) -> str:
        """What the words above a clause say of it."""
        parse = self.parse
        head, relation, opener = parse.head[verb], parse.relation[verb], opener_of(parse, verb)
        if (above := governor(parse, verb)) != NONE and parse.head[above] != verb:
            return self._of_complement(verb, above)
        if opener == "to":
            return INTENDED
        if head == NONE:
            return ASSERTED
        outer = self.mood[head]
        if relation == "acomp" or (relation in _MISPARSED and self.is_doubted[head]):
            self.is_doubted[verb] = self.is_doubted[head]
            return self.status[head]
        if relation == "pcomp":
            if parse.word[head] == "than" and not parse.is_finite(verb):
                return DENIED
            is_past = parse.word[head] in ("since", "despite") or parse.is_finite(verb)
            return ASSERTED if is_past or outer == DENIED else outer
        if relation in ("advcl", "csubj") and outer in (INTENDED, POSSIBLE):
            is_timed = opener in WORDS["times"] and parse.tag[verb] != "VBD"
            if not parse.is_finite(verb) and parse.tag[verb] != "VBN":
                return outer
            if is_timed or opener == "so":
                return POSSIBLE
        return ASSERTED

    def _of_complement(self, verb: int, above: int) -> str:
        parse = self.parse
        outer, opener = self.status[above], opener_of(parse, verb)
        is_finite = opener == "that" or parse.is_finite(verb)
        if kind := parse.bound.get(verb):
            if any(parse.word[child] in WORDS["refuting"] for child in parse.children[above]):
                return DENIED  # "wrongly convicted of"
            denial = DENIED if outer in (ASSERTED, INTENDED) else POSSIBLE
            return {"denying": denial, "doubting": POSSIBLE, "implying": outer}.get(kind, ASSERTED)
        if is_finite and parse.tag[parse.left[verb]] in ("WP", "WRB") and verb > above:
            return ASSERTED  # "It is unclear why it passed."
        is_subject = parse.relation[verb] == "csubj"
        # "It is far from certain that", "it is by no means clear that".
        if is_finite and _HARDLY.search(" ".join(parse.word[above : parse.left[verb]])):
            self.is_doubted[verb] = True
            return POSSIBLE
        if is_finite and (predicate := _predicate(parse, above)) > NONE:
            above = predicate if predicate < verb or is_subject else above
        lemma = parse.lemma[above]
        if lemma in WORDS["presupposing"] and (opener != "to" or parse.tag[above] == "JJ"):
            return outer if opener == "to" and outer != DENIED else ASSERTED
        if (is_finite or lemma in WORDS["claims"]) and (
            status := self._of_claim(verb, above, outer)
        ):
            self.is_doubted[verb] = status != ASSERTED
            return status
        if is_finite and verb < above:
            return ASSERTED  # a quotation
        is_too = parse.tag[above] in ("JJ", "RB") and parse.word[above - 1] == "too"
        is_ruled_out = lemma == "rule" and parse.child(above, ("prt",)) != NONE
        is_stopped = lemma == "stop" and above < parse.subject(verb) < verb and opener != "to"
        if lemma in WORDS["denying"] or is_ruled_out or is_stopped or (is_too and opener == "to"):
            if outer == DENIED and lemma in WORDS["sure if denied"]:
                return self.mood[above]
            return DENIED if outer in (ASSERTED, INTENDED) else POSSIBLE
        if lemma in WORDS["doubting"]:
            return POSSIBLE
        if lemma in WORDS["wishing"]:
            return DENIED if outer == DENIED else INTENDED
        if is_finite:
            if outer == ASSERTED or (outer == INTENDED and lemma in WORDS["speech"]):
                return ASSERTED
            return outer if outer == QUESTIONED else POSSIBLE
        was_forced = lemma == "have" and parse.tag[above] in ("VBD", "VBN")
        if (lemma in WORDS["implying"]) or was_forced or opener != "to":
            return outer
        return INTENDED if outer == ASSERTED else outer

    def _of_claim(self, verb: int, above: int, outer: str) -> str | None:
        """What the words around a claim make of it, if they say anything. `above` governs it."""
        parse, lemma = self.parse, self.parse.lemma[above]
        around = {parse.lemma[token] for token in _qualifiers(parse, above)}
        is_topic = parse.relation[above] in SUBJECTS
        is_denied = outer == DENIED and not is_topic
        is_denied = is_denied or bool(around & {"not", *WORDS["negative words"]})
        if lemma in WORDS["sure if denied"] and (is_denied or "little" in around):
            return ASSERTED
        if lemma in WORDS["refuting"] or around & WORDS["refuting"]:
            return DENIED if outer == ASSERTED else POSSIBLE
        if is_denied and lemma in WORDS["truths"]:
            return DENIED
        is_hard = parse.relation[above] == "xcomp" and bool(around & _HARD)
        is_unproved = is_hard or bool({lemma, *around} & WORDS["unproving"])
        is_open = is_unproved or self.is_doubted[above] or (is_denied and verb > above)
        return POSSIBLE if is_open and lemma not in WORDS["wishing"] else None

    def _has_negative_role(self, verb: int) -> bool:
        """As in "nobody signed", "no senator signed" and "signed nothing"."""
        parse = self.parse
        roles = [parse.child(verb, SUBJECTS)]
        if parse.lemma[verb] != "have":  # to have no record is a state that holds
            roles.append(parse.child(verb, ("dobj",)))
        if parse.relation[verb] == "conj" and roles[0] == NONE:
            roles[0] = parse.subject(verb)
        for role in set(roles) - {NONE}:
            if parse.word[parse.neighbour(role, 1)] == "but":
                continue  # "nothing but praise"
            words = [role, parse.child(role, ("det", "preconj"))]
            if any(t != NONE and parse.word[t] in WORDS["negative words"] for t in words):
                return True
        return False


def _predicate(parse: Clauses, verb: int) -> int:
    """The "unlikely" of "it seems unlikely"."""
    is_linking = parse.lemma[verb] in WORDS["linking"]
    return parse.child(verb, ("acomp", "attr", "oprd")) if is_linking else NONE


def _qualifiers(parse: Clauses, word: int) -> Iterator[int]:
    """The words that say what a claim is worth, given the noun or verb that makes it."""
    for child in parse.children[word]:
        relation = parse.relation[child]
        if relation in ("det", "amod", "advmod"):
            yield child
        elif relation in SUBJECTS and parse.lemma[child] in CLAIMS:
            yield from (child, *_qualifiers(parse, child))
        elif relation == "prep" and parse.lemma[parse.child(child, ("pobj",))] in _GROUNDS:
            yield from (child, *parse.children[parse.child(child, ("pobj",))])
    head, relation = parse.head[word], parse.relation[word]
    if relation == "xcomp" and parse.lemma[word] in WORDS["speech"]:
        # "It is wrong to say that".
        yield head if (predicate := _predicate(parse, head)) == NONE else predicate
    if parse.tag[word][0] != "N":
        return
    if head == NONE:
        # The parser often takes "the claim that … is false" for one noun phrase.
        yield from range(max(word + 1, parse.last(word) - 2), parse.last(word) + 1)
    if relation in ("dobj", "nsubjpass", "pobj"):
        yield head
    if relation == "pobj" and parse.head[head] != NONE:
        # "Lack of evidence", "cast doubt on the claim", "no truth in the story".
        above = parse.head[head]
        yield from (above, *(c for c in parse.children[above] if parse.relation[c] in _BESIDE))
    elif relation == "nsubj" and (predicate := _predicate(parse, head)) != NONE:
        yield predicate
        yield from (c for c in parse.children[head] if parse.relation[c] == "neg")


def _is_bare_clause(parse: Clauses, verb: int) -> bool:
    """As in "no evidence it passed the bill", but not "the evidence it found"."""
    has_subject = parse.child(verb, SUBJECTS) != NONE
    return has_subject and (parse.child(verb, ("dobj",)) > verb or parse.voice(verb) == "passive")


def opener_of(parse: Clauses, verb: int) -> str:
    """The "to" of an infinitive, or else the word that opens a subordinate clause."""
    before = [child for child in parse.children[verb] if child < verb]
    if any(parse.tag[child] == "TO" for child in before):
        return "to"
    openers = (c for c in before if parse.relation[c] == "mark" or parse.tag[c] == "WRB")
    return next((parse.word[child] for child in openers), "")
