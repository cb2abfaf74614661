"""Handing a tagger from the notebook that trains it to the others of a study.

A tagger's file is `{prefix}-{kind}-{split}.model`, with "-gis" after the split if GIS trained it.
Beside it lies a checksum of that file and of all that made the tagger, so that a later notebook
loads no other than it would have trained.
"""

import hashlib
import sys
from importlib.metadata import distributions
from pathlib import Path

from srllib.core.cache import checksum, content_checksum, source_checksum
from srllib.core.outputs import write_text
from srllib.corpus.splits import Split
from srllib.tagging.tagger import Tagger, load_tagger


def fit_and_save(tagger: Tagger, split: Split, prefix: str) -> Tagger:
    """A copy of the tagger, trained now. With a `prefix`, it is saved too."""
    fitted = tagger.with_settings().fit(split)
    if prefix:
        fitted.save(file := _file(tagger, split, prefix))
        with write_text(file.with_suffix(".origin")) as stream:
            stream.write(_origin(tagger, split, file))
    return fitted


def load_if_saved(tagger: Tagger, split: Split, prefix: str) -> Tagger:
    """What `fit_and_save` made of this very tagger and split; or else the tagger, unfitted."""
    file = _file(tagger, split, prefix)
    note = file.with_suffix(".origin")
    # No checksum holds the code of a subclass that was typed into a notebook.
    is_saved = prefix and type(tagger) is tagger._stock_class() and file.exists() and note.exists()
    if is_saved and note.read_bytes() == _origin(tagger, split, file).encode():
        settings = tagger.adjustable_settings() | tagger.runtime_settings()
        return load_tagger(file).with_settings(**settings)
    return tagger


def _file(tagger: Tagger, split: Split, prefix: str) -> Path:
    trainer = "-gis" if tagger.settings().get("trainer") == "gis" else ""
    return Path(f"{prefix}-{tagger.kind}-{split.name}{trainer}.model")


def _origin(tagger: Tagger, split: Split, file: Path) -> str:
    settings = tagger.settings()
    # A setting may name the folder of a parser or of an encoder.
    folders = [Path(value) for value in settings.values() if value and isinstance(value, str)]
    tools = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    home = sys.modules[tagger._stock_class().__module__.partition(".")[0]]
    code = source_checksum(Path(__file__).parents[1], *getattr(home, "__path__", [home.__file__]))
    packages = sorted({f"{each.name} {each.version}" for each in distributions()})
    digest = hashlib.sha256()
    made_by = type(tagger), settings, content_checksum(tools), code, packages, split.inventory
    for part in ([checksum([file]), made_by], split.train, split.dev, split.exemplars):
        digest.update(ascii(list(part)).encode())
    return digest.hexdigest()
