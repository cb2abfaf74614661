"""The full tagger as a spaCy component: `nlp.add_pipe("srllib")` sets `doc._.frames`."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc
from spacy.util import minibatch

from srlextras.jsonl import frame_json
from srlextras.texts.tag import tag
from srlextras.texts.taggers import resolved


class FrameComponent:
    """Frames are JSON objects, as in a line of `srllib tag`, with offsets into `doc.text`.

    The tagger splits and parses the text itself, so any pipeline can hold it, even a blank one.
    """

    def __init__(self, model: str | None) -> None:
        if not Doc.has_extension("frames"):
            Doc.set_extension("frames", default=None)
        self.tagger = resolved(model)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            texts = [doc.text for doc in batch]
            for doc in batch:
                doc._.frames = []
            for sentence in tag(texts, self.tagger):
                number, start = sentence.extra["document"], sentence.extra["start"]
                frames = (frame_json(f, texts[number], start) for f in sentence.frames or [])
                batch[number]._.frames += [{"lu": None} | frame for frame in frames]
            yield from batch
