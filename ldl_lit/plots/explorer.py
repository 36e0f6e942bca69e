"""Sliders that redraw a figure."""

import inspect
import io
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt


class Explorer(widgets.VBox):
    """Controls above a picture. Each change calls `draw` and swaps the picture in place."""

    def __init__(self, draw: Callable[..., None], controls: dict[str, Any]) -> None:
        self.draw, self.controls = draw, controls
        self.image = widgets.Image(format="png", layout={"max_width": "100%"})
        self.problem = widgets.Label()
        self._places: list[Any] = []
        super().__init__([*controls.values(), self.problem, widgets.Box([self.image])])
        self.redraw()
        for control in controls.values():
            control.observe(self._changed, "value")

    def redraw(self) -> None:
        """Draw for the controls' current values."""
        before, png = set(plt.get_fignums()), io.BytesIO()
        try:
            self.draw(**{name: control.value for name, control in self.controls.items()})
            self._render(plt.gcf(), png)
        finally:
            for number in set(plt.get_fignums()) - before:
                plt.close(number)
        self.image.value = png.getvalue()

    def _render(self, figure: Any, png: io.BytesIO) -> None:
        # Finding the layout takes most of a redraw, so with sliders the axes keep their places.
        if len(self._places) == len(figure.axes):
            figure.set_layout_engine(None)
            for ax, place in zip(figure.axes, self._places, strict=True):
                ax.set_position(place)
        figure.savefig(png, format="png", dpi="figure")
        if any(isinstance(control, widgets.SelectionSlider) for control in self.controls.values()):
            self._places = [ax.get_position(original=True) for ax in figure.axes]

    def _changed(self, change: object) -> None:
        try:
            self.redraw()
            self.problem.value = ""
        except Exception as error:  # otherwise it would go to a log that nobody has open
            self.problem.value = f"Could not draw this. {type(error).__name__}: {error}"

    def __repr__(self) -> str:
        return f"Run this cell in JupyterLab to get controls for {', '.join(self.controls)}."


def explore(draw: Callable[..., None], **choices: Iterable[Any]) -> Explorer:
    """A slider (for numbers) or a menu for each keyword, starting nearest to `draw`'s default."""
    controls = {}
    for name, options in choices.items():
        values, default = list(options), inspect.signature(draw).parameters[name].default
        look = {"description": name.replace("_", " "), "style": {"description_width": "9em"}}
        if isinstance(values[0], Real):
            controls[name] = widgets.SelectionSlider(
                options=[(f"{value:.3g}", value) for value in values],
                index=min((abs(value - default), k) for k, value in enumerate(values))[1],
                continuous_update=False,
                layout={"width": "32em"},
                **look,
            )
        else:
            controls[name] = widgets.Dropdown(options=values, value=default, **look)
    return Explorer(draw, controls)
