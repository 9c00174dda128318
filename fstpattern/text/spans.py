"""Number the distinct spans of an array: tokens in bytes, or phrases in token ids."""

import numpy as np

from fstpattern.kernels import Array, inlined, kernel

_MIX = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


def span_keys(starts: Array, ends: Array) -> Array:
    """One integer for each span, equal only for spans at the same place. No span is over 255 items."""
    keys: Array = starts << 8 | ends - starts
    return keys


def distinct_spans(items: Array, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Give equal spans the same number, in order of first occurrence.

    Returns each span's number, and for each number the first span that has it. No span is over 255 items.
    """
    data = items.view(np.uint8)
    if len(data) < 8:
        data = np.pad(data, (0, 8))
    # Overlapping views of eight bytes, so that most spans hash and compare in one step.
    blocks = np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))
    numbers, firsts = np.empty(len(starts), np.int32), np.empty(len(starts), np.int32)
    starts, lengths = starts.astype(np.uint32, copy=False), lengths.astype(np.uint8, copy=False)
    slots = 1 << min(18, len(starts).bit_length() + 2)
    while True:
        heads, entries = np.zeros(slots, np.uint64), np.zeros(slots, np.int64)
        count = _number(blocks, items.itemsize, starts, lengths, heads, entries, numbers, firsts)
        if count >= 0:
            return numbers, firsts[:count]
        slots *= 4


@kernel
def _number(
    blocks: Array,
    width: int,
    starts: Array,
    lengths: Array,
    heads: Array,
    entries: Array,
    numbers: Array,
    firsts: Array,
) -> int:
    """Open addressing. A slot has a span's first block, and its number and size. Returns -1 when half full."""
    count, last_slot = 0, len(heads) - 1
    for span in range(len(starts)):
        start, size = starts[span] * width, lengths[span] * width
        head = _block(blocks, start, size)
        code = head * _MIX
        for offset in range(8, size, 8):
            code = (code ^ (code >> np.uint64(32)) ^ _block(blocks, start + offset, size - offset)) * _MIX
        slot = np.int64(code >> np.uint64(33)) & last_slot
        while entries[slot]:
            if heads[slot] == head and entries[slot] & 0xFFFF == size:
                offset = 8
                other = starts[firsts[(entries[slot] >> 16) - 1]] * width if size > 8 else 0
                while offset < size and (
                    _block(blocks, start + offset, size - offset) == _block(blocks, other + offset, size - offset)
                ):
                    offset += 8
                if offset >= size:
                    break
            slot = (slot + 1) & last_slot
        if not entries[slot]:
            if 2 * count > last_slot:
                return -1
            firsts[count] = span
            count += 1
            heads[slot], entries[slot] = head, count << 16 | size
        numbers[span] = (entries[slot] >> 16) - 1
    return count


@inlined
def _block(blocks: Array, start: int, size: int) -> np.uint64:
    """The first `size` bytes at `start`, or eight if there are more."""
    inside = min(start, len(blocks) - 1)
    return np.uint64((blocks[inside] >> np.uint64(8 * (start - inside))) & _MASKS[min(size, 8)])
