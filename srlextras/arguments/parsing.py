"""A spaCy pipeline's trees for a corpus: of raw text, or in place of a treebank's."""

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import accumulate

from srlextras.formats.conllu import joined_words
from srlextras.language import are_foreign
from srlextras.reading.prose import split_sentences
from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.corpus.passage import Passage
from srllib.corpus.sentences import NO_WORD, ROOT, Argument, Predicate, Sentence
from srllib.io.parsers.dependency_trees import Parsed, cached_parse
from srllib.io.treebanks.builder import Part

# The layouts of parts whose trees are the pipeline's. Those of frames are in UD already.
TEXT, FRAMES = "text", "frames"


def parsed_files(
    passages: list[Passage], is_sure: bool, pipeline: str, jobs: int | None, scheduler: str | None
) -> tuple[dict[str, dict[int, tuple[Sentence, Parsed, Passage]]], int]:
    """Each file's sentences by their ordinals, and the count of those that were left out.

    An English pipeline leaves out other languages, unless the user `is_sure` that there is none.
    """
    by_file: dict[str, dict[int, tuple[Sentence, Parsed, Passage]]] = defaultdict(dict)
    numbers = Counter[str]()
    parses = cached_parse(passages, pipeline, jobs, scheduler, split_sentences) if passages else []
    for passage, sentences in zip(passages, parses, strict=True):
        texts = [passage.text[min(p.starts, default=0) : max(p.ends, default=0)] for p in sentences]
        foreign = [False] * len(texts) if is_sure else are_foreign(texts, pipeline)
        for parsed, is_foreign in zip(sentences, foreign, strict=True):
            numbers[passage.file] += 1
            if not is_foreign:
                row = _sentence(parsed, passage.text), parsed, passage
                by_file[passage.file][numbers[passage.file]] = row
    return by_file, numbers.total() - sum(map(len, by_file.values()))


def reparsed(
    part: Part, keep_tokens: bool, pipeline: str, jobs: int | None, scheduler: str | None
) -> Part:
    """The part with the pipeline's trees, and its gold roles on their words.

    With `keep_tokens` no argument is merged or moved.
    """
    if any(NO_WORD in sentence.words for sentence in part.sentences.values()):
        raise SrllibError("there are no words to parse", file=part.name)
    passages = [_passage_of(sentence, keep_tokens) for sentence in part.sentences.values()]
    parses, sentences = cached_parse(passages, pipeline, jobs, scheduler), {}
    for (number, old), passage, (parsed,) in zip(
        part.sentences.items(), passages, parses, strict=True
    ):
        new = sentences[number] = _sentence(parsed, passage.text)
        new.predicates = old.predicates if keep_tokens else _retokenised(old, new)
        new.written = old.written if keep_tokens else []
    return part._replace(layout=TEXT, sentences=sentences)


def _sentence(parsed: Parsed, text: str) -> Sentence:
    """A parse as a treebank would give it, from the text of its passage."""
    starts, ends, heads, lemmas, tags, relations, universal_tags, features = parsed
    limits.check_limit("tokens in a sentence", len(heads), limits.SENTENCE_TOKENS)
    return Sentence(
        words=[text[start:end] for start, end in zip(starts, ends, strict=True)],
        lemmas=[lemma or "_" for lemma in lemmas],
        tags=[own or universal or "_" for own, universal in zip(tags, universal_tags, strict=True)],
        universal_tags=[tag or "_" for tag in universal_tags],
        features=[each or "_" for each in features],
        heads=[ROOT if head == token else head for token, head in enumerate(heads)],
        relations=[relation or "dep" for relation in relations],
        spaces=list(map(int.__lt__, ends, [*starts[1:], len(text) + 1])),
    )


def _passage_of(sentence: Sentence, with_tokens: bool) -> Passage:
    spaces = sentence.spaces or [True] * len(sentence.words)
    if not with_tokens:
        return Passage(joined_words(sentence.written or sentence.words, spaces), is_sentence=True)
    text, tokens = "", []
    for word, space in zip(sentence.words, spaces, strict=True):
        tokens.append((len(text), len(text + word)))
        text += f"{word} " if space else word
    return Passage(text, is_sentence=True, tokens=tokens)


def _retokenised(old: Sentence, new: Sentence) -> list[Predicate]:
    """The predicates on another tokenisation of the same text, by each word's first character."""
    written = old.written or old.words
    old_starts, new_starts = (
        list(accumulate((len("".join(word.split())) for word in words), initial=0))[:-1]
        for words in (written, new.words)
    )
    # The later words of a contraction have no character of their own, and take its last.
    starts = (start - (not word) for start, word in zip(old_starts, written, strict=True))
    place = [bisect_right(new_starts, start) - 1 for start in starts]
    return [
        Predicate(
            place[verb],
            new.lemma(place[verb]),
            [Argument(place[each.token], each.role) for each in arguments],
        )
        for verb, _, arguments in old.predicates
    ]
