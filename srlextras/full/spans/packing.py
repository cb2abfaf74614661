"""Storing small integers, most of which are 0, in little more than their entropy."""

import zlib

import numpy as np

from srllib.core import limits


def packed(values: np.ndarray) -> np.ndarray:
    """The bytes of: their number, a bit for each that is not 0, and those ones' two bytes."""
    present = values[values != 0].astype(int)
    # Folding the sign into the lowest bit leaves nearly all the high bytes empty.
    high, low = np.divmod(2 * np.abs(present) - (present < 0), 256)
    pieces = [np.array([len(values)], "<u8"), np.packbits(values != 0)]
    pieces += [low.astype(np.uint8), high.astype(np.uint8)]
    # Deflate's search for repeats finds only chance ones here, which cost more than they save.
    coder = zlib.compressobj(9, memLevel=9, strategy=zlib.Z_RLE)
    return np.frombuffer(b"".join(map(coder.compress, pieces)) + coder.flush(), np.uint8)


def unpacked(coded: np.ndarray) -> np.ndarray:
    """The inverse of `packed`."""
    content = np.frombuffer(zlib.decompressobj().decompress(coded, limits.MODEL_BYTES), np.uint8)
    size = int.from_bytes(content[:8], "little")
    limits.check_limit("unpacked bytes in a model", 2 * size, limits.MODEL_BYTES)
    bits, rest = np.split(content[8:], [(size + 7) // 8])
    low, high = rest.reshape(2, -1)
    folded = high.astype(np.uint16) << 8 | low
    values = np.zeros(size, np.int16)
    present = np.flatnonzero(np.unpackbits(bits, count=size).view(bool))  # faster than a mask
    values[present] = (folded >> 1).view(np.int16) ^ -(low & 1).astype(np.int16)
    return values
