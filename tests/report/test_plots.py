import io
from dataclasses import replace
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from nerblend.report import contents
from nerblend.report.plots import figure
from nerblend.report.plots.looks import Looks
from nerblend.studies.figures import FigureSettings
from tests.report import made_up
from tests.report.made_up import load


def drawn_texts(canvas, monkeypatch):
    """Each text that is drawn, with its box in pixels."""
    texts, draw = [], Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            texts.append((text, text.get_window_extent(renderer).padded(-0.5)))
        draw(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", record)
        FigureCanvasAgg(canvas).print_raw(io.BytesIO())
    return texts


def check(figures, settings, monkeypatch):
    assert figures
    for each in figures:
        with figure.styled(settings):
            canvas = figure.canvas(each, settings, settings.width)
            texts = drawn_texts(canvas, monkeypatch)
        assert canvas.get_figwidth() == settings.width
        assert min(text.get_size() for text, _ in texts) >= 7
        for text, box in texts:
            assert canvas.bbox.count_contains(box.corners()) == 4, (each.name, text)
        boxes = [(text, *box.extents) for text, box in texts]
        for (a, x0, y0, x1, y1), (b, u0, v0, u1, v1) in combinations(boxes, 2):
            assert not (x0 < u1 and u0 < x1 and y0 < v1 and v0 < y1), (each.name, a, b)


@pytest.mark.parametrize("width", [3.3, 7])
def test_no_text_overlaps_or_is_cut_off(counts, crowded, tmp_path, monkeypatch, width):
    small = made_up.combination(tmp_path, systems={"a": 70, "b": 60, "c": 50}, types=["Gene"])
    studies = [load("crowded", crowded, sample=True), load("small", small)]
    studies += [load(name, counts / name) for name in ("genes-human", "genes-fly")]
    shown = [*map(contents.of_study, studies[:3]), contents.of_studies(studies)]
    check([f for each in shown for f in each.figures], FigureSettings(width=width), monkeypatch)


def test_the_layout_follows_the_style_and_font(counts, monkeypatch):
    settings = FigureSettings(width=3.3, style="ggplot", font="serif", font_size=10)
    check(contents.of_study(load("jnlpba", counts / "jnlpba")).figures[:4], settings, monkeypatch)


def test_a_method_has_one_look_in_every_figure_and_a_plug_in_its_own():
    first, second = Looks(["exp", "mine", "yours"], ""), Looks(["span", "exp"], "")
    assert first["exp"] == second["exp"] != second["span"]
    assert first["mine"] != first["yours"]


def test_a_figure_is_the_same_bytes_each_time(counts, tmp_path):
    headline = contents.of_study(load("fly", counts / "genes-fly")).figures[0]
    for name in ("a", "b"):
        figure.save(replace(headline, name=name), tmp_path, FigureSettings())
    for suffix in ("png", "svg", "pdf"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_seen_and_unseen_names_have_the_published_figures(counts):
    shown = contents.of_study(load("human", counts / "genes-human")).figures[1]
    points = shown.panels[1].points
    theirs = points[points["series"] == shown.published].set_index("row")["value"]
    assert theirs.to_dict() == {"hmm": 44.98, "crf1": 38.1, "crf2": 47.02}
