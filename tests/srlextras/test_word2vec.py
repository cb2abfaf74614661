import bz2
import gzip
import lzma

import numpy as np
import pytest

from srlextras.word2vec import read_vectors
from srllib import SrllibError

pytestmark = pytest.mark.usefixtures("empty_cache")
VECTORS = np.random.default_rng(0).random((400, 3), "f")
TEXT = "400 3\n" + "".join(f"w{n} {' '.join(map(str, v))}\n" for n, v in enumerate(VECTORS))
BINARY = b"400 3\n" + b"".join(b"w%d %s" % (n, v.tobytes()) for n, v in enumerate(VECTORS))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("content", [BINARY, f"\ufeff{TEXT}\n\n".encode()], ids=len)
def test_compressed_vectors_equal_plain_ones(pack, content, write):
    packed, plain = read_vectors(write(pack(content), "packed")), read_vectors(write(TEXT))
    assert packed.words == plain.words
    np.testing.assert_array_equal(packed.matrix, plain.matrix)


@pytest.mark.parametrize(
    ("header", "line"), [("401 3", 402), ("399 3", 400), ("400 4", 2), ("a 0.1 0.2 0.3", 1)]
)
def test_a_header_that_does_not_fit_is_refused(header, line, write):
    with pytest.raises(SrllibError, match=f"line {line}: this is not word2vec"):
        read_vectors(write(TEXT.replace("400 3", header, 1)))


def test_text_and_binary_vectors_agree(write):
    vectors = dict(
        zip(["a", "b", "né", "#"], np.random.default_rng(0).random((4, 3), "f"), strict=True)
    )
    text = "4 3\r\n" + "".join(f"{w} {' '.join(map(str, v))} \r\n" for w, v in vectors.items())
    binary = b"4 3\n" + b"".join(
        w.encode() + b" " + v.tobytes() + b"\n" for w, v in vectors.items()
    )
    first, second = read_vectors(write(text, "text")), read_vectors(write(binary, "binary"))
    assert first.words == second.words == list(vectors)
    np.testing.assert_array_equal(first.matrix, second.matrix)
    with pytest.raises(SrllibError, match="cut"):
        read_vectors(write(binary[:-9]))
