"""A learning curve as a picture."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from fstpattern.tagger.curve import Point

_STYLES = (("#767676", "o"), ("#d9822b", "s"), ("#1f5fa8", "D"))
# Labels are users' text, which must not be read as TeX. The rest keeps the file small, and the same each time.
_SETTINGS = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "curve", "font.size": 10}


def plot(points: Sequence[Point], path: Path) -> None:
    """A panel for each set of labels and each test set, and a line for each kind of list."""
    import matplotlib
    from matplotlib.figure import Figure

    tests, label_sets, conditions, sizes = (list(dict.fromkeys(each)) for each in list(zip(*points, strict=True))[:4])
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # The viewer's fonts draw the text.
        figure = Figure((4.6 * len(tests), 3.3 * len(label_sets)), layout="constrained")
        panels = figure.subplots(len(label_sets), len(tests), sharex=True, sharey=True, squeeze=False)
        for labels, row in zip(label_sets, panels, strict=True):
            for test, panel in zip(tests, row, strict=True):
                for condition, (colour, marker) in zip(conditions, _STYLES, strict=False):
                    line = [(each.tokens, each.f1) for each in points if each[:3] == (test, labels, condition)]
                    panel.plot(*zip(*line, strict=True), color=colour, marker=marker, markersize=4, label=condition)
                panel.set_title(f"{test}: {labels:.40}", loc="left", fontsize=10)
                panel.set_xscale("log")
                panel.set_xticks(sizes, [f"{size:,}" for size in sizes])
                panel.minorticks_off()
                panel.grid(color="#e6e6e6")
                panel.spines[["top", "right"]].set_visible(False)
            row[0].set_ylabel("F1")
        for panel in panels[-1]:
            panel.set_xlabel("Training tokens")
        panels[0, 0].legend(frameon=False, loc="lower right", reverse=True)
        figure.savefig(path, metadata={"Date": None, "Creator": None})
