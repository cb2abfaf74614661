"""Verbs' frames as propositions: an element's head word is the argument, and its role is gold."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator

from srllib.corpus.argument_table import UNLABELLED
from srllib.corpus.frames import Frame, Span
from srllib.corpus.passage import Passage
from srllib.corpus.sentences import Argument, Sentence
from srllib.io.layouts.penn import highest_token
from srllib.io.parsers.dependency_trees import Parsed

INCOMPLETE = "frame(s) that give no target or no list of elements"
# Such as "tie.v" and "(can't) help.v".
_LEXICAL_UNIT = re.compile(r"(?:\(.*?\) ?)?(?P<name>\w.*)\.(?P<tag>[A-Za-z]+)").fullmatch


def frames_of(passage: Passage) -> list[Frame]:
    return (passage.given and passage.given.frames) or []


def add_frames(
    sentence: Sentence,
    parsed: Parsed,
    frames: list[Frame],
    is_verb: Callable[[Sentence, int], bool],
) -> Iterator[str]:
    """Make predicates of these frames, and name each thing that is left out.

    The lexical unit tells a verb and its lemma. Only without one is the parser trusted for those.
    """
    for frame in frames:
        target, unit = _tokens(parsed, frame.target), _LEXICAL_UNIT(frame.lu or "")
        if not target or frame.elements is None:
            yield INCOMPLETE
            continue
        verb = highest_token(sentence, [t for t in target if is_verb(sentence, t)] or target)
        if not (unit["tag"].lower() in ("v", "verb") if unit else is_verb(sentence, verb)):
            yield "frame(s) whose target is no verb"
            continue
        arguments = []
        for element in frame.elements:
            tokens = [t for t in _tokens(parsed, [(element.start, element.end)]) if t != verb]
            if tokens:
                head = highest_token(sentence, tokens)
                arguments.append(Argument(head, element.role or UNLABELLED))
            else:
                yield "element(s) that are the verb itself"
        # As in PropBank, "give up" is a sense of "give".
        lemma = sentence.lemma(verb)
        words = re.split("[ _]", unit["name"].lower()) if unit else [lemma]
        sentence.add_predicate(verb, lemma if lemma in words else words[0], arguments)
    sentence.predicates.sort(key=lambda predicate: predicate.token)


def _tokens(parsed: Parsed, spans: Iterable[Span]) -> list[int]:
    """The tokens that these spans touch."""
    ranges = (range(bisect_right(parsed.ends, a), bisect_left(parsed.starts, b)) for a, b in spans)
    return [token for each in ranges for token in each]
