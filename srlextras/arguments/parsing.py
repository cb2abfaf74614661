"""A spaCy pipeline's trees for a corpus: of raw text, or in place of a treebank's."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate, zip_longest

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
    passages: list[Passage], pipeline: str, jobs: int | None, scheduler: str | None
) -> dict[str, list[tuple[Sentence, Parsed, Passage]]]:
    """The sentences of each file of these passages, each with its parse and its passage."""
    by_file = defaultdict(list)
    parses = cached_parse(passages, pipeline, jobs, scheduler, split_sentences) if passages else []
    for passage, parsed in zip(passages, parses, strict=True):
        by_file[passage.file] += [(_sentence(p, passage.text), p, passage) for p in parsed]
    return by_file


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
    text, tokens = "", []
    for word, space in zip_longest(sentence.words, sentence.spaces, fillvalue=" "):
        tokens.append((len(text), len(text + word)))
        text += f"{word} " if space else word
    if with_tokens:
        return Passage(text, is_sentence=True, tokens=tokens)
    return Passage(text.strip(), is_sentence=True)


def _retokenised(old: Sentence, new: Sentence) -> list[Predicate]:
    """The predicates on another tokenisation of the same text, by each word's first character."""
    old_starts, new_starts = (
        list(accumulate((len("".join(word.split())) for word in each.words), initial=0))[:-1]
        for each in (old, new)
    )
    place = [bisect_right(new_starts, start) - 1 for start in old_starts]
    return [
        Predicate(
            place[verb],
            new.lemma(place[verb]),
            [Argument(place[each.token], each.role) for each in arguments],
        )
        for verb, _, arguments in old.predicates
    ]
