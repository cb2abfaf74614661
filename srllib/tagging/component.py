"""The full tagger as a spaCy component: `nlp.add_pipe("srllib")` sets `doc._.frames`."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from srllib.corpus.framenet.frames import Frame


class FrameComponent:
    """Frames are JSON objects, as in a line of `srllib tag`, with offsets into `doc.text`.

    The tagger splits and parses the text itself, so any pipeline can hold it, even a blank one.
    """

    def __init__(self, model: str | None) -> None:
        # spaCy imports this module whenever it makes a pipeline, so the imports above stay light.
        from srllib.tagging import default, texts

        self._tag, self.tagger = texts.tag, default.resolved(model)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for doc in batch:
                doc._.frames = []
            for sentence in self._tag([doc.text for doc in batch], self.tagger):
                doc, start = batch[sentence.extra["document"]], sentence.extra["start"]
                doc._.frames += [
                    _shifted(frame, start, doc.text) for frame in sentence.frames or []
                ]
            yield from batch


@Language.factory("srllib", default_config={"model": None}, assigns=["doc._.frames"])
def make_component(nlp: Language, name: str, model: str | None) -> FrameComponent:
    if not Doc.has_extension("frames"):
        Doc.set_extension("frames", default=None)
    return FrameComponent(model)


def _shifted(frame: Frame, offset: int, text: str) -> dict[str, Any]:
    elements = [
        {
            "role": e.role,
            "start": start,
            "end": end,
            "text": text[start:end],
            "probability": e.probability,
        }
        for e in frame.elements or []
        for start, end in [(e.start + offset, e.end + offset)]
    ]
    return {
        "frame": frame.name,
        "lu": frame.lu,
        "target": [[start + offset, end + offset] for start, end in frame.target],
        "probability": frame.probability,
        "elements": elements,
    }
