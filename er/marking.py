"""A text for a notebook, with its spans marked and arcs for its relations."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from er.errors import counted, some_of
from er.notebook import block, escaped, isolated, note, shortened

MOST_CHARACTERS, MOST_SPANS, MOST_RELATIONS = 5000, 300, 60
_HUES = (212, 150, 28, 280, 340, 186, 55, 100)
_ARC_INK = "#d9601f"

Marked = tuple[int, int, str, float | None]
"""A span's first character, its end, its label and its confidence; or a relation's head and tail, and the same."""


class _Arc(NamedTuple):
    """`left` and `right` count the spans that are drawn, in the order of the text."""

    left: int
    right: int
    points_right: bool
    label: str
    confidence: float | None

    @classmethod
    def between(cls, head: int, tail: int, label: str, confidence: float | None) -> "_Arc":
        return cls(min(head, tail), max(head, tail), head < tail, label, confidence)


def marked_html(text: str, spans: Sequence[Marked], relations: Sequence[Marked]) -> str:
    """The start of a long text. Of spans that overlap, the first and longest is marked, and the others are named."""
    drawn, overlapping, limit = _choose(text, spans)
    places = {span: place for place, span in enumerate(drawn)}
    arcs = [
        _Arc.between(places[head], places[tail], label, confidence)
        for head, tail, label, confidence in relations
        if head in places and tail in places and head != tail
    ][:MOST_RELATIONS]
    shown = [spans[span] for span in drawn]
    hues = _hues({label for _, _, label, _ in shown})
    marks = [_mark(text[start:end], label, confidence, hues[label]) for start, end, label, confidence in shown]
    bounds = [0, *(offset for start, end, _, _ in shown for offset in (start, end)), limit]
    gaps = [escaped(text[start:end]) for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
    notes = []
    if limit < len(text):
        notes.append(f"The first {limit:,} of {counted(len(text), 'character')}.")
    if overlapping:
        names = (f"{shortened(text[start:end], 40)} ({shortened(label, 40)})" for start, end, label, _ in overlapping)
        notes.append(f"Overlapping, and so not marked: {some_of(names)}.")
    if len(arcs) < len(relations):
        notes.append(f"{counted(len(relations) - len(arcs), 'relation')} not drawn.")
    body = f'<div dir="auto" style="line-height:1.9;white-space:pre-wrap">{"".join(_flow(gaps, marks, arcs))}</div>'
    return block(body, note(" ".join(notes)) if notes else "")


def _choose(text: str, spans: Sequence[Marked]) -> tuple[list[int], list[Marked], int]:
    """The places of the spans to mark, the spans that overlap those, and where to cut the text."""
    drawn: list[int] = []
    overlapping, done = [], 0
    for place in sorted(range(len(spans)), key=lambda each: (spans[each][0], -spans[each][1])):
        start, end, _, _ = spans[place]
        if start < done:
            overlapping.append(spans[place])
        elif end > MOST_CHARACTERS or len(drawn) == MOST_SPANS:
            return drawn, overlapping, min(start, MOST_CHARACTERS)
        else:
            drawn.append(place)
            done = end
    return drawn, overlapping, min(len(text), MOST_CHARACTERS)


def _hues(labels: set[str]) -> dict[str, int]:
    """A label keeps its colour from one output to the next, unless another label there has taken it."""
    hues: dict[str, int] = {}
    for label in sorted(labels):
        first = zlib.crc32(label.encode(errors="replace")) % len(_HUES)
        hues[label] = next((hue for hue in _HUES[first:] + _HUES[:first] if hue not in hues.values()), _HUES[first])
    return hues


def _mark(text: str, label: str, confidence: float | None, hue: int) -> str:
    style = f"padding:.15em .3em;border-radius:.3em;color:inherit;background:hsla({hue},75%,50%,.22)"
    tag = f'<small style="font-size:.7em;font-weight:600;opacity:.8"> {isolated(label)}</small>'
    return f'<mark style="{style}"{_tip(confidence)}>{escaped(text)}{tag}</mark>'


def _tip(confidence: float | None) -> str:
    return "" if confidence is None else f' title="Confidence {confidence:.2f}"'


def _flow(gaps: Sequence[str], marks: Sequence[str], arcs: Sequence[_Arc]) -> Iterator[str]:
    """The text wraps freely, but for each stretch that arcs hold together. `gaps[n]` comes before `marks[n]`."""
    first = 0
    while first < len(marks):
        last, own = first, []
        for arc in sorted(arcs, key=lambda each: each.left):
            if first <= arc.left <= last:
                last = max(last, arc.right)
                own.append(arc._replace(left=arc.left - first, right=arc.right - first))
        yield gaps[first]
        yield _under_arcs(gaps[first + 1 : last + 1], marks[first : last + 1], own) if own else marks[first]
        first = last + 1
    yield gaps[-1]


def _under_arcs(gaps: Sequence[str], marks: Sequence[str], arcs: Sequence[_Arc]) -> str:
    """A grid, so that the browser does the measuring. A mark takes two columns, and an arc starts between them."""
    levels = _levels(arcs)
    floor = max(levels) + 1
    cells = []
    for place, (mark, gap) in enumerate(zip(marks, [*gaps, ""], strict=True)):
        for content, left, right in ((mark, 3 * place + 1, 3 * place + 3), (gap, 3 * place + 3, 3 * place + 4)):
            cells.append(_in_grid(floor, floor + 1, left, right, content.replace("\n", " "), "text-align:center"))
    cells += (_arc(arc, floor - level, floor, level) for arc, level in zip(arcs, levels, strict=True))
    style = f"display:inline-grid;grid-template-rows:repeat({floor - 1},1.4em);white-space:pre;vertical-align:bottom"
    return f'<span style="{style};max-width:100%;overflow-x:auto;margin-top:.3em">{"".join(cells)}</span>'


def _levels(arcs: Sequence[_Arc]) -> list[int]:
    """Each arc takes the lowest level that no shorter arc has taken in its stretch."""
    levels: dict[int, int] = {}
    for place, arc in sorted(enumerate(arcs), key=lambda pair: pair[1].right - pair[1].left):
        taken = {
            level for other, level in levels.items() if arcs[other].left < arc.right and arc.left < arcs[other].right
        }
        levels[place] = min(set(range(1, len(taken) + 2)) - taken)
    return [levels[place] for place in range(len(arcs))]


def _arc(arc: _Arc, row: int, floor: int, level: int) -> str:
    side = f"inset-inline-{'end' if arc.points_right else 'start'}"
    triangle = f"border:4px solid transparent;border-bottom:0;border-top:7px solid {_ARC_INK}"
    arrow = f"position:absolute;bottom:-2px;{side}:-4.5px;{triangle}"
    label = f'<small style="font-size:.72em;font-weight:600"{_tip(arc.confidence)}>{isolated(arc.label)}</small>'
    # The higher an arc, the nearer its feet stand to the middle of their spans.
    style = (
        f"position:relative;margin:0 {max(0, 17 - 7 * level)}px;padding:0 .6em;"
        f"border:1px solid {_ARC_INK};border-bottom:0;border-radius:.5em .5em 0 0;line-height:1;text-align:center"
    )
    return _in_grid(row, floor, 3 * arc.left + 2, 3 * arc.right + 2, f'{label}<span style="{arrow}"></span>', style)


def _in_grid(top: int, bottom: int, left: int, right: int, content: str, style: str) -> str:
    return f'<span style="grid-area:{top}/{left}/{bottom}/{right};{style}">{content}</span>'
