"""spaCy's trees as plain lists, and what they show of a verb: its subject, negation and so on."""

import re
from bisect import insort
from collections.abc import Collection, Iterator

import numpy as np

from srlextras.events.words import CLAIMS, WORDS
from srlextras.full.syntax import Tokens

NONE = -1
RELATIVES = ("who", "whom", "which", "that")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
AUXILIARIES = ("aux", "auxpass")

_MODALS = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'d": "would"}
_NEGATIONS = ("not", "n't", "nt", "never", "neither")
_NO_DENIAL = ("only", "just", "merely")
_FRONTED_DENIAL = re.compile(
    r"\b(?:(?:at|by|in|on|under) no \w+|not once|nowhere) "
    r"(?:do|does|did|has|have|had|is|are|was|were|can|could|may|must|shall|should|will|would)"
    r"(?P<subject>(?: [^ ,;]+)+)$"
)
LONGEST_INVERSION = 12


class Clauses:
    """The tokens of many sentences. Once measured, t's subtree is from `left[t]` to `right[t]`."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        columns = (tokens.listed(name) for name in ("word", "lemma", "tag", "relation"))
        words, self.lemma, self.tag, self.relation = columns
        self.word = [word.replace("’", "'") for word in words]
        own = np.arange(len(tokens.head))
        self.head: list[int] = np.where(tokens.head == own, NONE, tokens.head).tolist()
        self.sentence: list[int] = (tokens.first.searchsorted(own, side="right") - 1).tolist()
        self.children: list[list[int]] = [[] for _ in own]
        self.left, self.right = own.tolist(), own.tolist()
        # For a verb like the "voting" of "barred them from voting", its list in `words.yaml`.
        self.bound: dict[int, str] = {}
        for token, head in enumerate(self.head):
            if head != NONE:
                self.children[head].append(token)

    def measure(self) -> None:
        """Find the subtrees' ends, and an order with every head before its children."""
        self.top_down = [token for token, head in enumerate(self.head) if head == NONE]
        for token in self.top_down:
            self.top_down += self.children[token]
        for token in reversed(self.top_down):
            if (head := self.head[token]) != NONE:
                self.left[head] = min(self.left[head], self.left[token])
                self.right[head] = max(self.right[head], self.right[token])

    def attach(self, token: int, head: int, relation: str) -> None:
        self.children[self.head[token]].remove(token)
        insort(self.children[head], token)
        self.head[token], self.relation[token] = head, relation

    def last(self, token: int) -> int:
        """The last token of its sentence."""
        return int(self.tokens.first[self.sentence[token] + 1]) - 1

    def opens_main_clause(self, verb: int) -> bool:
        """Is a conjunct a clause of its own, beside one that is a main clause or is quoted?"""
        is_subordinate = self.child(self.head[verb], ("mark",)) != NONE
        is_complement = self.relation[self.head[verb]] == "ccomp"
        return self.child(verb, SUBJECTS) != NONE and not is_subordinate and not is_complement

    def ancestors(self, token: int) -> Iterator[int]:
        while (token := self.head[token]) != NONE:
            yield token

    def child(self, token: int, relations: Collection[str]) -> int:
        """The first child with one of these relations."""
        for child in self.children[token]:
            if self.relation[child] in relations:
                return child
        return NONE

    def neighbour(self, token: int, step: int) -> int:
        other = token + step
        is_inside = 0 <= other < len(self.head) and self.sentence[other] == self.sentence[token]
        return other if is_inside else NONE

    def next_in_row(self, token: int) -> int:
        """Its conjunct, if only a comma or a conjunction parts the two."""
        other = self.child(token, ("conj",))
        is_near = token + 1 < other <= token + 3
        return other if is_near and {*self.relation[token + 1 : other]} <= {"cc", "punct"} else NONE

    def is_tagged_verb(self, token: int) -> bool:
        is_auxiliary = self.relation[token] in AUXILIARIES or self.lemma[token] == "be"
        return self.tag[token].startswith("VB") and not is_auxiliary

    def is_finite(self, verb: int) -> bool:
        if any(self.tag[child] == "TO" and child < verb for child in self.children[verb]):
            return False
        auxiliary = self.child(verb, AUXILIARIES)
        return self.tag[verb if auxiliary == NONE else auxiliary] in ("VBD", "VBZ", "VBP", "MD")

    def voice(self, verb: int) -> str:
        if self.child(verb, ("auxpass", "nsubjpass", "agent")) != NONE:
            return "passive"
        is_perfect = any(self.lemma[child] == "have" for child in self.children[verb])
        return "participle" if self.tag[verb] == "VBN" and not is_perfect else "active"

    def subject(self, verb: int) -> int:
        """The verb's subject or, through control, coordination or a relative clause, another's."""
        for clause in (verb, *self.ancestors(verb)):
            head, relation = self.head[clause], self.relation[clause]
            stated = self.child(clause, SUBJECTS)
            if stated != NONE and not (relation == "relcl" and self.word[stated] in RELATIVES):
                return stated
            if relation in ("relcl", "acl", "amod"):
                return head
            if clause in self.bound and (thing := self.child(self.head[head], ("dobj",))) != NONE:
                return thing
            is_shared = relation not in ("xcomp", "advcl", "ccomp")
            controller = NONE if is_shared else self.child(head, ("dobj", "dative"))
            takes_object = self.lemma[head] in WORDS["object control"]
            is_usual = relation == "xcomp" and self.lemma[head] not in WORDS["subject control"]
            if NONE < controller < clause and (takes_object or is_usual):
                return controller
        return NONE

    def object(self, verb: int) -> int:
        """The verb's object, that of "[buy] and sell houses", or a relative clause's antecedent."""
        if (stated := self.child(verb, ("dobj", "ccomp"))) != NONE:
            is_relative = self.relation[verb] == "relcl" and self.word[stated] in RELATIVES
            return self.head[verb] if is_relative else stated
        last = verb
        while (joined := self.next_in_row(last)) != NONE:
            last = joined
        if last != verb:
            return self.child(last, ("dobj", "ccomp"))
        has_gap = self.relation[verb] == "relcl" and self.subject(verb) != self.head[verb]
        return self.head[verb] if has_gap else NONE

    def has_plain_subject(self, verb: int) -> bool:
        """Has it a subject of its own, or that of a verb which it joins or completes?"""
        while self.child(verb, SUBJECTS) == NONE and self.relation[verb] in ("conj", "xcomp"):
            verb = self.head[verb]
        return self.child(verb, ("nsubj", "nsubjpass")) != NONE

    def implies_subject(self, verb: int) -> bool:
        """Is it a participle like "while touring", whose subject is surely that of its clause?"""
        if self.child(verb, SUBJECTS) != NONE or self.relation[verb] not in ("advcl", "pcomp"):
            return False
        is_fronted = self.relation[verb] == "advcl" and verb < self.head[verb]
        opener = self.head[verb] if self.relation[verb] == "pcomp" else self.left[verb]
        is_timed = self.word[opener] in WORDS["participle openers"]
        is_comment = self.lemma[verb] in WORDS["dangling"]
        is_participle = self.tag[verb] in ("VBG", "VBN") and self.child(verb, ("aux",)) == NONE
        is_participle = is_participle or self.word[opener] == "having"
        return is_participle and (is_timed or (is_fronted and not is_comment))

    def is_claim(self, noun: int) -> bool:
        """May it name what a clause says, as "story" does, and any noun in "no way that"?"""
        return self.lemma[noun] in CLAIMS or self.word[noun - 1] == "no"

    def is_bound(self, verb: int) -> bool:
        """Is it `bound`, or joined to a verb that is?"""
        while self.relation[verb] == "conj" and self.tag[verb] == "VBG":
            verb = self.head[verb]
        return verb in self.bound

    def is_going_to(self, token: int) -> bool:
        """Is it the "going" that only marks the future?"""
        if token == NONE or self.word[token] not in ("going", "gon"):
            return False
        verb = self.child(token, ("xcomp", "advcl"))
        return (
            verb > token and self.word[token + 1] in ("to", "na") and self.head[token + 1] == verb
        )

    def is_negated(self, verb: int) -> bool:
        """By not, never, no longer, neither … nor or without, here or in a verb that it joins."""
        for joined in self._sharing_auxiliaries(verb):
            if self._denies(joined):
                return joined == verb or self._conjunction(verb) != "but"
        head = self.head[verb]
        is_without = self.relation[verb] == "pcomp" and self.word[head] == "without"
        return is_without or self._conjunction(verb) == "nor"

    def modal(self, verb: int) -> str | None:
        for joined in self._sharing_auxiliaries(verb):
            for child in self.children[joined]:
                # "She'd met" has no infinitive, so its 'd is had.
                rest = self.tag[child + 1 : joined + 1]
                is_had = self.word[child] == "'d" and not {"VB", "VBP"} & set(rest)
                if self.tag[child] == "MD" and self.relation[child] == "aux" and not is_had:
                    return _MODALS.get(self.word[child], self.word[child])
        has_ought = self.relation[verb] == "xcomp" and self.word[self.head[verb]] == "ought"
        return "ought" if has_ought else None

    def _denies(self, verb: int) -> bool:
        if self._follows_fronted_denial(verb):
            return True
        for child in self.children[verb]:
            word, after = self.word[child], self.neighbour(child, 1)
            if word in _NEGATIONS and (after == NONE or self.word[after] not in _NO_DENIAL):
                return True
            if word in ("longer", "nor") and child < verb:
                return word == "nor" or self.word[child - 1] == "no"
        return False

    def _follows_fronted_denial(self, verb: int) -> bool:
        """As in "at no point did he see". The parse of these is too often wrong to go by."""
        first = max(verb - LONGEST_INVERSION, int(self.tokens.first[self.sentence[verb]]))
        found = _FRONTED_DENIAL.search(" ".join(self.word[first:verb]))
        if not found or self.lemma[verb] == "be":
            return False
        subject = range(verb - found["subject"].count(" "), verb)
        return not any(map(self.is_tagged_verb, subject[1:]))

    def _sharing_auxiliaries(self, verb: int) -> Iterator[int]:
        """The verb, and those whose auxiliaries reach it: "will not [buy or sell]"."""
        yield verb
        while self.relation[verb] == "conj":
            head = self.head[verb]
            # A verb with a tense of its own shares "never" across "or", and no more.
            joint = verb if self._conjunction(verb) else self.child(verb, ("conj",))
            has_or = joint != NONE and self._conjunction(joint) == "or"
            if self.tag[verb] not in ("VB", "VBN", "VBG") and not has_or:
                return
            has_own = self.child(verb, (*SUBJECTS, "aux")) != NONE
            if has_own or self.tag[head] != self.tag[verb]:
                return
            yield (verb := head)

    def _conjunction(self, verb: int) -> str:
        if self.relation[verb] != "conj":
            return ""
        siblings = self.children[self.head[verb]]
        before = [self.word[c] for c in siblings if c < verb and self.relation[c] == "cc"]
        return before[-1] if before else ""
