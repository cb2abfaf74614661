"""A second parse, for sentences that spaCy reads badly as they are written.

It was trained on running prose. So a post loses its trimmings, and each item of a list is read
after the list's lead-in. Frames keep the first parse.
"""

import re
from collections.abc import Collection
from itertools import accumulate, pairwise

import numpy as np
from pandas.api.types import union_categoricals

from srlextras.events.lists import list_readings
from srlextras.events.parse import Clauses
from srlextras.events.words import WORDS
from srlextras.full.syntax import Tokens, analyse
from srllib.corpus.frames import FrameSentence

# The tokens of a sentence to parse, each with its spelling.
Reading = dict[int, str]

_INTERJECTION = rf"(?i:{'|'.join(sorted(WORDS['interjections']))})\b"
_PICTURE = r"[\u2600-\u27bf\ufe0f\u200d\U0001f000-\U0001faff]"
_NOISE = re.compile(rf"{_INTERJECTION}|{_PICTURE}+|#")
_LAST_WORD = re.compile(rf"#[^\W\d]\S*|https?://\S+|{_INTERJECTION}\W*|{_PICTURE}+")
_HANDLE = re.compile(r"@\w+")
# Whom a post answers or passes on. In "@cityhall closed it", the name is the subject.
_ADDRESS = re.compile(
    r"RT @\w+:?|(?:@\w+\s+)+(?=@|(?i:i|we|you|he|she|it|they|the|an?|my|y?our|this|please)\b)"
)


def reread(tokens: Tokens, text: str, pipeline: str, lemmas: dict[str, str]) -> Tokens:
    """`tokens` count their characters in `text`, where a form feed parts two documents."""
    starts, ends = tokens.start.tolist(), tokens.end.tolist()
    written = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    plain: Reading = {}
    readings: dict[int, list[Reading]] = {}
    for sentence, (first, after) in enumerate(pairwise(tokens.first.tolist())):
        if first == after:
            continue
        low, high = _message(text, starts[first], ends[after - 1])
        kept = [t for t in range(first, after) if low <= starts[t] < high]
        kept = [t for t in kept if not _NOISE.fullmatch(written[t])]
        words = ["Kim" if _HANDLE.fullmatch(written[t]) else written[t] for t in kept]
        plain.update(zip(kept, words, strict=True))
        if words != written[first:after]:
            readings[sentence] = [dict(zip(kept, words, strict=True))]
    readings |= list_readings(tokens, text, plain, lemmas)
    return reparsed(tokens, readings, pipeline)[0]


def with_verbs(
    parse: Clauses, verbs: Collection[int], nouns: Collection[int], text: str, pipeline: str
) -> tuple[Tokens, np.ndarray]:
    """Parse again where spaCy missed a verb or saw one in a noun, with a word that is no other."""
    tokens = parse.tokens
    stand_ins = {noun: "situation" + "s" * parse.word[noun].endswith("s") for noun in nouns}
    for verb in verbs:
        if not parse.tag[verb].startswith("VB"):
            endings = (end for end in ("es", "ed", "ing") if parse.word[verb].endswith(end))
            is_third_person = re.search("[^s]s$", parse.word[verb])
            stand_ins[verb] = "receiv" + next(endings, "es" if is_third_person else "e")

    def spelling(token: int) -> str:
        written = text[tokens.start[token] : tokens.end[token]]
        return stand_ins.get(token, written if tokens.is_capitalised[token] else parse.word[token])

    sentences = {parse.sentence[token] for token in stand_ins}
    readings = {s: [{t: spelling(t) for t in range(*tokens.first[s : s + 2])}] for s in sentences}
    return reparsed(tokens, readings, pipeline)


def reparsed(
    tokens: Tokens, readings: dict[int, list[Reading]], pipeline: str
) -> tuple[Tokens, np.ndarray]:
    """The other sentences and then these ones' readings, with the old number of each token."""
    if not readings:
        return tokens, np.arange(len(tokens.head))
    added = [reading for sentence in sorted(readings) for reading in readings[sentence] if reading]
    new = analyse(list(map(_sentence, added)), pipeline, None)
    sizes = np.diff(tokens.first)
    stays = ~np.isin(np.arange(len(sizes)), list(readings))
    kept = np.flatnonzero(np.repeat(stays, sizes))
    moved = np.array([token for reading in added for token in reading], np.int64)
    rows = np.concatenate([kept, moved])
    strings = {
        name: union_categoricals([column[kept], new.strings[name]])
        for name, column in tokens.strings.items()
    }
    # A stand-in lends its syntax alone.
    words = tokens.strings["word"][rows]
    is_stand_in = np.asarray(words) != np.asarray(strings["word"])
    lemmas = union_categoricals([strings["lemma"], tokens.strings["lemma"][rows]])
    strings |= {"word": words, "lemma": lemmas[np.arange(len(rows)) + len(rows) * is_stand_in]}
    joined = Tokens(
        first=np.cumsum([0, *sizes[stays], *map(len, added)]),
        start=tokens.start[rows],
        end=tokens.end[rows],
        head=np.concatenate([kept.searchsorted(tokens.head[kept]), new.head + len(kept)]),
        strings=strings,
        is_capitalised=np.concatenate([tokens.is_capitalised[kept], new.is_capitalised]),
        vectors=tokens.vectors[rows],
    )
    return joined, rows


def _sentence(reading: Reading) -> FrameSentence:
    bounds = accumulate((len(word) + 1 for word in reading.values()), initial=0)
    spans = tuple((start, after - 1) for start, after in pairwise(bounds))
    return FrameSentence(" ".join(reading.values()), tokens=spans)


def _message(text: str, start: int, end: int) -> tuple[int, int]:
    """A sentence less the addresses that open it, and the hashtags and links that trail it."""
    if address := _ADDRESS.match(text, start, end):
        start = address.end()
    for word in reversed(text[start:end].split()):
        if not _LAST_WORD.fullmatch(word):
            break
        end = text.rindex(word, start, end)
    return start, end
