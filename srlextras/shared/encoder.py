"""Word vectors that languages share: the lower layers of the multilingual MiniLM, a BERT.

It is run in NumPy, which spares the user an install of PyTorch.
"""

import functools
import json
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import softmax

from srllib.core.cache import cached_each, source_checksum
from srllib.core.errors import SrllibError, require
from srllib.corpus.corpus import Corpus

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
LAYERS, HEADS, WIDTH = 8, 12, 384
PIECES_AT_ONCE = 254


def word_vectors(corpus: Corpus, jobs: int | None = None) -> np.ndarray:
    """[tokens, WIDTH]: the mean of each word's pieces. Sentences are cached."""
    load_encoder()  # before the threads start, each of which would load a copy
    words, bounds = corpus.tokens["word"].tolist(), [*corpus.sentences["start"], len(corpus.tokens)]
    sentences = [json.dumps(words[start:end]) for start, end in pairwise(bounds)]
    key = [ENCODER, REVISION, source_checksum(__file__)]
    blobs = cached_each("encoding", key, sentences, _encode, batch=50, jobs=jobs, threads=True)
    return np.frombuffer(b"".join(blobs), np.float16).reshape(-1, WIDTH)


@functools.cache
def load_encoder() -> tuple[Any, dict[str, np.ndarray]]:
    """The tokenizer and the weights, which are downloaded once."""
    hub, tokenizers, safetensors = (
        require(name, "transfer") for name in ("huggingface_hub", "tokenizers", "safetensors.numpy")
    )
    try:
        vocabulary = hub.hf_hub_download(ENCODER, "tokenizer.json", revision=REVISION)
        network = hub.hf_hub_download(ENCODER, "model.safetensors", revision=REVISION)
        tokenizer = tokenizers.Tokenizer.from_file(vocabulary)
        weights = safetensors.load_file(network)
    except Exception as error:  # each of the three libraries has errors of its own
        problem = f"cannot download or read the encoder ({type(error).__name__})"
        advice = "Go online once. If its files are damaged, delete them from Hugging Face's cache."
        raise SrllibError(problem, value=ENCODER, advice=advice) from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer, weights


def _encode(sentences: list[str]) -> list[bytes]:
    tokenizer, weights = load_encoder()
    windows, owners, starts = [], [], [0]
    for words in map(json.loads, sentences):
        pieces = tokenizer.encode(words, is_pretokenized=True)
        first, *ids, last = pieces.ids
        for start in range(0, max(len(ids), 1), PIECES_AT_ONCE):
            windows.append([first, *ids[start : start + PIECES_AT_ONCE], last])
        owners += [starts[-1] + word for word in pieces.word_ids[1:-1]]
        starts.append(starts[-1] + len(words))
    sums = np.zeros((starts[-1], WIDTH), np.float32)
    states = np.vstack([each[1:-1] for each in _states(windows, weights)])
    np.add.at(sums, np.array(owners, int), states)
    means = sums / np.bincount(owners, minlength=len(sums)).clip(1)[:, None]
    return [means[start:end].astype(np.float16).tobytes() for start, end in pairwise(starts)]


def _states(windows: list[list[int]], weights: dict[str, np.ndarray]) -> list[np.ndarray]:
    """For each list of pieces, their vectors after the last layer that is used."""

    def dense(x: np.ndarray, name: str) -> np.ndarray:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x: np.ndarray, name: str) -> np.ndarray:
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    cuts = np.cumsum([len(window) for window in windows])[:-1]
    positions = np.concatenate([np.arange(len(window)) for window in windows])
    x = weights["embeddings.word_embeddings.weight"][np.concatenate(windows)]
    x += weights["embeddings.position_embeddings.weight"][positions]
    x = norm(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
        parts = [dense(x, f"{layer}.attention.self.{name}") for name in ("query", "key", "value")]
        mixed = np.vstack([_attend(*each) for each in np.split(np.stack(parts), cuts, axis=1)])
        x = norm(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        inner = dense(x, f"{layer}.intermediate.dense")
        inner *= 0.5 + 0.5 * np.tanh(inner * (0.7978846 + 0.0356774 * inner**2))  # GELU
        x = norm(x + dense(inner, f"{layer}.output.dense"), f"{layer}.output")
    return np.split(x, cuts)


def _attend(*parts: np.ndarray) -> np.ndarray:
    query, key, value = (part.reshape(len(part), HEADS, -1).swapaxes(0, 1) for part in parts)
    attention = softmax(query @ key.mT / (WIDTH / HEADS) ** 0.5, axis=-1)
    return (attention @ value).swapaxes(0, 1).reshape(-1, WIDTH)
