"""Contextual word vectors from a small frozen transformer, through ONNX Runtime."""

import functools
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from srllib.core.cache import checksum, stamps
from srllib.core.errors import SrllibError, require
from srllib.core.places import is_stand_in

# What the default encoder's name stands for, whatever the hub's main branch has become.
REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
PIECES_AT_ONCE = 200
# Vectors are stored as bytes: this many steps to one standard deviation.
STEPS = 32
_LAYER_END = re.compile(r"/encoder/layer\.\d+/output/LayerNorm/Add_1_output_0|last_hidden_state")


class Encoder(NamedTuple):
    """A name or a folder, and how many of its first layers to run: 0 is all, and None half."""

    name: str
    layers: int | None = None


@functools.cache
def encoder_files(name: str) -> list[Path]:
    """The network and its tokenizer, from a folder or from the Hugging Face hub.

    A name on the hub may end in `@REVISION`.
    """
    if Path(name).is_dir():
        files = [Path(name, file) for file in FILES]
        if not all(map(Path.is_file, files)):
            advice = f"It must hold {' and '.join(FILES)}."
            raise SrllibError("this folder is no encoder", file=name, advice=advice)
        return files
    if is_stand_in(name):
        advice = "Give that folder with --encoder, or with_settings(encoder=...) in Python."
        raise SrllibError("the model needs its encoder", value=name, advice=advice)
    hub = require("huggingface_hub", "text")
    hub.logging.set_verbosity_error()
    if "SRLLIB_PROGRESS" in os.environ:  # the hub's own bars would stay in a report
        hub.utils.disable_progress_bars()
    repository, _, revision = name.partition("@")
    wanted = {"repo_id": repository, "revision": revision or REVISIONS.get(repository)}
    try:
        found = [hub.try_to_load_from_cache(filename=file, **wanted) for file in FILES]
        if not all(isinstance(path, str) for path in found):
            found = [hub.hf_hub_download(filename=file, **wanted) for file in FILES]
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        advice = (
            f"Give --encoder a folder with {' and '.join(FILES)}, or train with --encoder none."
        )
        problem = f"cannot download the encoder ({type(error).__name__})"
        raise SrllibError(problem, value=name, advice=advice) from None
    return [Path(path) for path in found]


def pinned(name: str) -> str:
    """The encoder's name with the commit that it stands for on the hub, or its folder's name."""
    if Path(name).is_dir():
        return Path(name).resolve().name
    # The hub's cache keeps a file in the folder snapshots/COMMIT.
    return f"{name.partition('@')[0]}@{encoder_files(name)[1].parent.name}"


def encoder_checksum(name: str) -> str:
    return _checksum(name, stamps(encoder_files(name)))


# A folder's encoder may be replaced while a kernel runs, so these two go by its files' stamps.
@functools.cache
def _checksum(name: str, file_stamps: object) -> str:
    return checksum(encoder_files(name))


@functools.lru_cache(2)
def _load(encoder: Encoder, file_stamps: object) -> tuple[Any, Any]:
    name, layers = encoder
    network, vocabulary = encoder_files(name)
    runtime, tokenizers = require("onnxruntime", "text"), require("tokenizers", "text")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3  # it would warn of each weight of the layers that are cut
    with _whole(vocabulary, name):
        tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    with _whole(network, name):
        model = network if layers == 0 else _first_layers(network, layers)
        return runtime.InferenceSession(model, options, ["CPUExecutionProvider"]), tokenizer


def _first_layers(network: Path, layers: int | None) -> bytes:
    """The network, cut after a layer. One that isn't laid out like BERT has no half."""
    model = require("onnx", "text").load(network)
    nodes, outputs = model.graph.node, model.graph.output
    ends = [n for n, node in enumerate(nodes) if any(map(_LAYER_END.fullmatch, node.output))]
    if layers and layers > len(ends):
        problem = f"only {len(ends)} layer(s) were found in the encoder"
        raise SrllibError(problem, value=layers, advice="Ask for fewer, or for all with 0.")
    if count := layers or len(ends) // 2:
        del nodes[ends[count - 1] + 1 :], outputs[1:]
        outputs[0].name = nodes[-1].output[0]
    return model.SerializeToString()


@contextmanager
def _whole(file: Path, name: str) -> Iterator[None]:
    try:
        yield
    except SrllibError:
        raise
    except Exception:  # none of the libraries has a narrower class
        problem = "this file of the encoder is cut or damaged"
        advice = "Copy it again." if Path(name).is_dir() else "Delete it, and it is fetched again."
        raise SrllibError(problem, file=file.resolve(), advice=advice) from None


def encode_batch(sentences: list[str], encoder: Encoder) -> list[bytes]:
    """For each JSON list of words, an int8 vector a word: that of its first piece."""
    session, tokenizer = _load(encoder, stamps(encoder_files(encoder.name)))
    inputs = [node.name for node in session.get_inputs()]
    results = []
    # One sentence at a time: a quantised network's output depends on the rest of its batch.
    for words in map(json.loads, sentences):
        pieces = tokenizer.encode(words, is_pretokenized=True)
        first, *ids, last = pieces.ids
        states = []
        for start in range(0, max(len(ids), 1), PIECES_AT_ONCE):
            window = np.array([[first, *ids[start : start + PIECES_AT_ONCE], last]])
            feed = {"input_ids": window, "attention_mask": np.ones_like(window)}
            feed = {key: feed.get(key, np.zeros_like(window)) for key in inputs}
            states.append(session.run(None, feed)[0][0, 1:-1])
        hidden = np.concatenate(states)
        owners, firsts = np.unique(np.array(pieces.word_ids[1:-1], int), return_index=True)
        vectors = np.zeros((len(words), hidden.shape[1]), np.float32)
        vectors[owners] = hidden[firsts] / hidden[firsts].std(axis=1, keepdims=True)
        results.append(np.clip(np.rint(vectors * STEPS), -127, 127).astype(np.int8).tobytes())
    return results
