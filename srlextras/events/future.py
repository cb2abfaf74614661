"""A present tense that tells of the future: "the hall opens next year"."""

import re

from srlextras.events.parse import AUXILIARIES, NONE, SUBJECTS, Clauses
from srlextras.events.words import WORDS

_UNITS = WORDS["periods"] | WORDS["months"], WORDS["months"], WORDS["days"]
_PERIOD, _MONTH, _DAY = (f"(?:{'|'.join(sorted(words))})" for words in _UNITS)
_AHEAD = re.compile(
    rf"\b(?:tomorrow|(?<!the )next (?:{_PERIOD}|{_DAY})|later (?:today|tonight|this)"
    rf"|(?:coming|upcoming|in the next(?: \w+)?) (?:{_PERIOD}|{_DAY})s?|in \w+ {_PERIOD}s? 's? time"
    rf"|from now|(?:in|from|by)(?: \w+)? 20(?:2[7-9]|[3-9]\d))\b(?! 's)"
)
# These lie ahead only with a progressive: compare "it builds a house in a week".
_AHEAD_IF_PROGRESSIVE = re.compile(
    rf"\b(?:(?<!as )soon|shortly|later$|tonight|(?:on|this) {_DAY}|in {_MONTH}"
    rf"|in (?!the )(?:\w+ ){{1,2}}{_PERIOD}s?)\b(?! 's)"
)
_TIMES = {"tomorrow", "today", "tonight", "soon", "shortly", "later", "time", "now"}
_TIMES |= {"start", "beginning", "middle", "end"}
_TIMES |= {word + end for word in frozenset.union(*_UNITS) for end in ("", "s")}
# A time after one of these is what the event is about, or when it ends.
_NOT_WHEN = ("for", "until", "till", "to", "about", "of", "through", "before", "ahead", "since")
_STATES = WORDS["states"] | WORDS["wishing"] | WORDS["planning"] | WORDS["doubting"]
_STATES -= {"decide", "vote"}


def is_scheduled(parse: Clauses, verb: int) -> bool:
    auxiliary = parse.child(verb, AUXILIARIES)
    tense = verb if auxiliary == NONE else auxiliary
    is_present = parse.tag[tense] in ("VBZ", "VBP") and parse.lemma[tense] != "have"
    if not is_present or parse.lemma[verb] in _STATES or parse.lemma[verb] == "be":
        return False
    times = _times(parse, verb)
    if parse.relation[verb] == "conj" and parse.child(verb, SUBJECTS) == NONE:
        times += [time for time in _times(parse, parse.head[verb]) if time < parse.head[verb]]
    is_progressive = (
        "VBG" in parse.tag[tense : verb + 1] or parse.lemma[verb] in WORDS["timetabled"]
    )
    for time in times:
        words = " ".join(parse.word[parse.left[time] : parse.right[time] + 1])
        if _AHEAD.search(words) or (is_progressive and _AHEAD_IF_PROGRESSIVE.search(words)):
            return True
    return False


def _times(parse: Clauses, verb: int) -> list[int]:
    """The phrases that may say when. The parser may hang one on the verb's object or place."""
    times, phrases = [], list(parse.children[verb])
    for token in phrases:
        relation = (
            "prep" if parse.word[token] in ("starting", "beginning") else parse.relation[token]
        )
        head = parse.child(token, ("pobj", "pcomp", "npadvmod")) if relation == "prep" else token
        if relation not in ("npadvmod", "advmod", "prep", "pobj", "dobj") or head == NONE:
            continue
        if parse.word[head] not in _TIMES and parse.tag[head] != "CD":
            phrases += parse.children[token]
        elif parse.word[token] not in _NOT_WHEN and relation != "dobj":
            times.append(token)
    return times
