"""Stable 64-bit hashes, so that a sample depends on what the rows hold and never on their order."""

import numpy as np
import pyarrow as pa

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_BYTE_MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)


def mix(keys: np.ndarray) -> np.ndarray:
    """Scatter uint64 keys evenly (SplitMix64's finaliser)."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))


def hash_texts(texts: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """One hash per text, read eight bytes at a time from Arrow's buffers. NULL hashes as empty text."""
    if len(texts) == 0:
        return np.zeros(0, dtype=np.uint64)
    texts = texts.cast(pa.large_string())
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    if texts.null_count:
        texts = texts.fill_null("")
    _, offset_buffer, data_buffer = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(texts) + 1, 8 * texts.offset)
    padded = data_buffer[offsets[0] : offsets[-1]].to_pybytes() + bytes(8)
    word_at = np.ndarray(len(padded) - 7, dtype="<u8", buffer=padded, strides=(1,))

    position, remaining = offsets[:-1] - offsets[0], np.diff(offsets)
    hashes = mix(remaining.astype(np.uint64) + GOLDEN)
    rows = np.arange(len(texts))
    while len(rows):
        hashes[rows] = mix(hashes[rows] ^ (word_at[position] & _BYTE_MASKS[np.minimum(remaining, 8)]))
        longer = remaining > 8
        rows, position, remaining = rows[longer], position[longer] + 8, remaining[longer] - 8
    return hashes


def hash_vectors(vectors: np.ndarray) -> np.ndarray:
    """One hash per row. Equal values hash alike whether they are float16, float32 or float64."""
    width = vectors.shape[1]
    multipliers = mix(np.arange(1, 2 * width + 1, dtype=np.uint64) * GOLDEN) | np.uint64(1)
    hashes = np.empty(len(vectors), dtype=np.uint64)
    step = max(1, 2**17 // max(width, 1))
    with np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, len(vectors), step):
            block = vectors[start : start + step]
            rounded = np.ascontiguousarray(block, dtype=np.float32)
            sums = np.einsum("ij,j->i", rounded.view(np.uint32), multipliers[:width])
            if block.itemsize > 4:
                lost = np.ascontiguousarray(block - rounded, dtype=np.float32)
                sums += np.einsum("ij,j->i", lost.view(np.uint32), multipliers[width:])
            hashes[start : start + step] = sums
    return mix(hashes + GOLDEN)
