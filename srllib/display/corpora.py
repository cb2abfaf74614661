"""Tables that describe the data."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from srllib.core.cache import cache_folder
from srllib.core.errors import SrllibError, as_list, log
from srllib.core.outputs import write_text
from srllib.corpus.corpus import Corpus
from srllib.corpus.file_names import distinct_names
from srllib.corpus.splits import Split
from srllib.display import show
from srllib.display.claims import INDUCTION
from srllib.display.parameters import in_parameters
from srllib.io.corpora import read_corpus
from srllib.io.downloads import CORPUS_NAMES, named_corpus, present

_UP = "Universal Propositions and Universal Dependencies"
_EWT = "English web (tuning)", "Universal Dependencies and PropBank (CC BY-SA 4.0)"
_ONTONOTES = "OntoNotes WSJ", "OntoNotes and PropBank (CC BY-SA 4.0)"
# What a page calls a corpus, and who annotated it.
KNOWN = {
    "wsj-sample": ("WSJ sample", "Penn Treebank and PropBank (non-commercial sample)"),
    "up-en": ("English web", f"{_UP}, PropBank (CDLA-Sharing 1.0)"),
    "up-de": ("German", f"{_UP}; projected roles (non-commercial: CC BY-NC-SA 3.0 US)"),
    "up-es": ("Spanish", f"{_UP}, AnCora; projected roles (CDLA-Sharing 1.0)"),
    **dict.fromkeys(["ewt-train", "en_ewt-train.conllu.gz"], _EWT),
    **dict.fromkeys(["ontonotes-wsj", "wsj-skeletons.tar.xz"], _ONTONOTES),
}


def read(
    corpus: str, more: Sequence[str], optional: Sequence[str], scored: bool = False, **reading: Any
) -> dict[str, Corpus]:
    """A chapter's corpora by their titles, the first one first. The page is told its sources."""
    everything = with_others(read_corpus(corpus, **reading), more, optional, **reading)
    for each in (each for each in everything if scored and not each.has_gold):
        advice = "This chapter scores roles. To induce them alone, use 11_your_own_corpus."
        raise SrllibError("the corpus has no gold roles", value=each.name, advice=advice)
    show.sources({each.name: each.checksum for each in everything})
    titles = [title(each.name) for each in everything]
    return {
        t if titles.count(t) == 1 else c.name: c for t, c in zip(titles, everything, strict=True)
    }


def title(name: str) -> str:
    return KNOWN.get(name, [name])[0]


def with_others(
    corpus: Corpus, more: Sequence[str], optional: Sequence[str] = (), **reading: Any
) -> list[Corpus]:
    """A corpus, more by name or path, and those optional ones that are at hand.

    An optional corpus is a named one, which may be downloaded, or a file of the data folder.
    `reading` is for `read_corpus`, but each has its own layout and language. A named one is UTF-8.
    """
    sources = as_list(more)
    for name in as_list(optional):
        try:
            sources.append(_at_hand(name))
        except SrllibError as error:
            show.finding(f"{name} is left out: {error.problem}.", paper=INDUCTION)
            log.warning(str(error))
    corpora = {corpus.checksum: corpus}
    for source, name in zip(sources, distinct_names(sources), strict=True):
        unused = ["format", "language", *["encoding"] * (source in CORPUS_NAMES)]
        other = copy.copy(read_corpus(source, **{n: reading[n] for n in reading.keys() - unused}))
        # Tables tell corpora apart by their names.
        other.name = name if name != corpus.name else f"{name} (another)"
        corpora.setdefault(other.checksum, other)
    return list(corpora.values())


def _at_hand(name: str) -> str:
    if name in CORPUS_NAMES:
        named_corpus(name)
        return name
    if not (paths := present([name])):
        raise SrllibError("it is not in the data folder", value=name, advice="See SRLLIB_DATA.")
    return paths[0]


def untagged_sample() -> Corpus:
    """`wsj-sample` without function tags, like the skeletons: NP-SBJ and NP-TMP are just NP."""
    *trees, pointers = named_corpus("wsj-sample")
    folder, lines = cache_folder() / "untagged wsj-sample", defaultdict(list)
    for line in pointers.read_text("utf-8").splitlines(keepends=True):
        lines[line.split()[0].split("/")[-1]].append(line)
    for tree in (tree for tree in trees if lines[tree.name]):
        with write_text(folder / tree.name) as stream:
            stream.write(re.sub(r"(\([A-Z]+)(-[A-Z]+)+", r"\1", tree.read_text("utf-8")))
    with write_text(folder / pointers.name) as stream:
        stream.writelines(line for tree in trees for line in lines[tree.name])
    return read_corpus(folder)


def sizes(corpora: Iterable[Corpus]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "corpus": title(corpus.name),
            "sentences": len(corpus.sentences),
            "verbs": corpus.predicates["lemma"].nunique(),
            "predicates": len(corpus.predicates),
            "arguments": len(corpus),
            "passive (%)": 100 * corpus.predicates["passive"].mean(),
            "annotated by": KNOWN.get(corpus.name, ["see its own documentation"])[-1],
            "notes on reading it": in_parameters(" ".join(corpus.notes)) or "none",
        }
        for corpus in corpora
    )


def split_sizes(splits: Sequence[Split]) -> pd.DataFrame:
    rows = []
    for split in splits:
        for part in ("train", "dev", "test", "exemplars"):
            sentences = getattr(split, part)
            if frames := [frame for sentence in sentences for frame in sentence.frames]:
                counts = len({f.name for f in frames}), len(sentences), len(frames)
                rows.append((split.name, part, *counts, sum(len(f.elements) for f in frames)))
    columns = ["split", "part", "frames", "sentences", "targets", "elements"]
    return pd.DataFrame(rows, columns=columns)


def commonest(values: pd.Series, label: str, most: int = 12) -> pd.DataFrame:
    counts = values.astype(str).value_counts().sort_index().nlargest(most)
    return counts.rename_axis(label).rename("arguments").reset_index()
