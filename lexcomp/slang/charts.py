"""The paper's two figures, as SVG images that a page can hold."""

import base64
import io
import warnings
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

_COLOURS = {"top": "#c2410c", "bottom": "#1d6a96", "": "#b8bcc2"}
_STYLE: Any = {"axes.spines.top": False, "axes.spines.right": False, "svg.hashsalt": "lexcomp", "svg.fonttype": "none"}
_LABELLED = 15


def _image(figure: Figure) -> str:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # the browser draws the text, with its fonts
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def histogram(words: pd.DataFrame) -> str:
    with rc_context(_STYLE):
        figure = Figure((4.6, 3.4), layout="constrained")
        axes = figure.add_subplot(xlabel="Cosine before and after fine-tuning", ylabel="Words")
        cosines = [1 - words["shift"][words.shift_tenth == tenth].dropna() for tenth in _COLOURS]
        labels = ["Shifted most", "Shifted least", "The rest"]
        axes.hist(cosines, bins=40, stacked=True, color=list(_COLOURS.values()), label=labels)
        axes.locator_params("x", nbins=5)
        axes.legend(frameon=False, loc="upper left")
        return _image(figure)


def tsne(words: pd.DataFrame) -> str | None:
    placed = words.dropna(subset="tsne_x").sort_values("shift")
    if placed.empty:
        return None
    with rc_context(_STYLE):
        figure = Figure((4.6, 3.4), layout="constrained")
        axes = figure.add_subplot(xticks=[], yticks=[], xlabel="t-SNE of the tuned vectors")
        axes.scatter(placed.tsne_x, placed.tsne_y, 10, placed.shift_tenth.map(_COLOURS), alpha=0.5, linewidths=0)
        axes.margins(0.1)
        figure.draw_without_rendering()
        taken: list[Bbox] = []
        for row in pd.concat([placed.tail(_LABELLED)[::-1], placed.head(_LABELLED)]).itertuples():
            label = axes.text(row.tsne_x, row.tsne_y, row.word, color=_COLOURS[row.shift_tenth], in_layout=False)
            if (box := label.get_window_extent()).count_overlaps(taken):
                label.remove()
            else:
                taken.append(box)
        return _image(figure)
