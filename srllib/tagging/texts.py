"""The one call that tags text."""

import functools
from collections.abc import Iterable

from srllib.core.errors import SrllibError, log
from srllib.core.files import StrPath
from srllib.corpus.framenet.frames import FrameSentence
from srllib.corpus.framenet.jsonl import check_text
from srllib.corpus.framenet.sentence_list import SentenceList
from srllib.corpus.text.prose import Splitter
from srllib.corpus.text.spacy_parser import DEFAULT_PIPELINE
from srllib.tagging.default import resolved
from srllib.tagging.tagger import Tagger

NO_FRAME = (
    "No frame was found. A model knows only the English words of the frames that it was trained "
    "on: check the text's language and encoding, or use a model of all FrameNet."
)


def tag(texts: str | Iterable[str], model: Tagger | StrPath | None = None) -> SentenceList:
    """Split text into sentences, and find their frames and elements.

    A sentence's `extra` has the index of its `document` and its `start` there. `model` is a full
    tagger or its file. The default one is trained on first use, and then cached.
    """
    tagger, sentences = resolved(model), []
    for number, text in enumerate([texts] if isinstance(texts, str) else texts):
        if not isinstance(text, str):
            raise SrllibError(f"text {number} is no string", value=text, advice="Give strings.")
        for start in range(0, len(text), 1000):
            check_text(text[start : start + 1000])
        for sentence in splitter_for(tagger).sentences([text]):
            sentences.append(
                FrameSentence(sentence.text, extra={"document": number} | sentence.extra)
            )
    result = tagger.predict(sentences, cache=False)
    if not any(sentence.frames for sentence in result):
        log.warning(NO_FRAME)
    return result


def splitter_for(tagger: Tagger) -> Splitter:
    return _splitter(getattr(tagger, "pipeline", DEFAULT_PIPELINE))


_splitter = functools.cache(Splitter)
