"""Refusing a corpus whose files would have the same sentences counted twice."""

from collections import defaultdict

from srllib.core.errors import SrllibError
from srllib.corpus.file_names import listed
from srllib.corpus.sentences import NO_WORD, Sentence
from srllib.io.treebanks.files import CorpusFile


def check_repeats(files: list[CorpusFile], read: list[list[Sentence]], notes: list[str]) -> None:
    """Refuse a file that has just the sentences of another, or of several others in a row."""
    # A skeleton has no words, so beside one only the lengths of sentences can be compared.
    by_length = any(NO_WORD in each.words for sentences in read for each in sentences[:1])
    texts = [[len(s.words) if by_length else hash(tuple(s.words)) for s in each] for each in read]
    starting_with = defaultdict(list)
    for i in sorted(range(len(files)), key=lambda i: -len(texts[i])):
        starting_with[tuple(texts[i][:1])].append(i)
    for whole, file in enumerate(files):
        rest, parts = texts[whole], list[int]()
        while rest:
            others = (i for i in starting_with[rest[0],] if i != whole and i not in parts)
            if (part := next((i for i in others if texts[i] == rest[: len(texts[i])]), -1)) < 0:
                break
            rest, parts = rest[len(texts[part]) :], [*parts, part]
        repeated = [sentence for i in parts for sentence in read[i]]
        if rest or not parts or _add_up(read[whole], repeated):
            continue
        other = files[parts[0]]
        if repeated != read[whole] or "folder" in (file.origin, other.origin):
            problem = f"the same sentences are in {listed(files[i].name for i in parts)}"
            advice = "Give only one version, or its sentences would count twice."
            raise SrllibError(problem, file=file.name, advice=advice)
        if whole > parts[0]:
            notes.append(f"{file.name} is a copy of {other.name}. Both were named, so both count.")


def _add_up(first: list[Sentence], second: list[Sentence]) -> bool:
    """Whether equal sentences are of different documents, or have different predicates marked."""
    ours, theirs = (
        {(i, predicate.token) for i, each in enumerate(sentences) for predicate in each.predicates}
        for sentences in (first, second)
    )
    documents = {first[0].document, second[0].document} - {""}
    return len(documents) > 1 or (bool(ours and theirs) and ours.isdisjoint(theirs))
