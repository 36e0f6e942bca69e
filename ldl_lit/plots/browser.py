"""Menus that switch between the views of some tables."""

from collections.abc import Mapping

import ipywidgets as widgets

from ldl_lit.tables import ResultTable


class TableBrowser(widgets.VBox):
    """Shows one measure across the data sets, or one data set across the measures."""

    def __init__(self, tables: Mapping[str, ResultTable]) -> None:
        self.tables = tables
        self.table = widgets.Dropdown(options=list(tables), description="table")
        self.view = widgets.Dropdown(description="show")
        self.page = widgets.HTML().add_class("jp-RenderedHTMLCommon")
        super().__init__([widgets.HBox([self.table, self.view]), self.page])
        self.view.observe(self._show, "value")
        self.table.observe(self._offer_views, "value")
        self._offer_views()

    def _offer_views(self, change: object = None) -> None:
        summary, before = self.tables[self.table.value].summary, self.view.value
        views = [(key, name) for key in ["measure", "dataset"] for name in summary[key].unique()]
        self.view.options = [(f"{key}: {name}", (key, name)) for key, name in views]
        self.view.value = before if before in views else views[0]
        self._show()

    def _show(self, change: object = None) -> None:
        if self.view.value is not None:
            key, name = self.view.value
            self.page.value = self.tables[self.table.value].view(**{key: name})._repr_html_()

    def __repr__(self) -> str:
        return "Run this cell in JupyterLab to browse the tables."
