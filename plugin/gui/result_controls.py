"""The panel's controls for an object's results: which is shown, how it looks, and exporting it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from pymol.Qt import QtWidgets

from flexcore.profiles.scales import PALETTES

from ..display.windows import icon
from .overview import Overview
from .widgets import Issue, add_field, button, combo_box, form, row, silently

_PICTURES = "PNG (*.png);;PDF (*.pdf);;SVG (*.svg)"
_EXPORTS: tuple[tuple[str, str, str, dict[str, Any]], ...] = (
    ("Figure", "flex_figure", _PICTURES, {}),
    ("Figure of this view", "flex_figure", _PICTURES, {"orient": 0}),
    ("Plot", "flex_plot", _PICTURES, {}),
    ("Table", "flex_save", "CSV (*.csv);;JSON (*.json);;ChimeraX attributes (*.defattr)", {}),
)


class ResultControls(QtWidgets.QWidget):
    """Hidden until the object has a result."""

    def __init__(self, issue: Issue) -> None:
        super().__init__(visible=False)
        self._issue = issue
        self.result, self.colours = combo_box(), combo_box()
        self.colours.addItems(list(PALETTES))
        self.minimum, self.maximum = (
            QtWidgets.QDoubleSpinBox(
                minimum=-99999, maximum=99999, singleStep=0.05, keyboardTracking=False
            )
            for _ in range(2)
        )
        self.putty = QtWidgets.QCheckBox(
            "Putty", icon=icon("putty"), toolTip="Thick where flexible"
        )
        self.legend = QtWidgets.QCheckBox(
            "Legend", icon=icon("legend"), toolTip="A colour bar in the viewer"
        )
        self.restore = button(
            "Restore",
            "restore",
            "Bring back B, colours and cartoon",
            partial(issue, "flex_restore"),
        )
        self.export = button("Export", "export", "Save a figure, a plot or a table")
        self.export.setMenu(QtWidgets.QMenu(self.export))
        for export in _EXPORTS:
            self.export.menu().addAction(f"{export[0]}…", partial(self._export, *export))

        layout = form(self)
        add_field(layout, "Result", self.result)
        add_field(layout, "Colours", row(self.colours, self.minimum, self.maximum))
        add_field(layout, "Show", row(self.putty, self.legend))
        layout.addRow(row(self.restore, self.export))
        restyle = partial(issue, "flex_color")
        self.result.activated.connect(lambda *_: restyle(result=self.result.currentData()))
        self.colours.activated.connect(lambda *_: restyle(palette=self.colours.currentText()))
        self.putty.clicked.connect(lambda *_: restyle(putty=int(self.putty.isChecked())))
        self.legend.clicked.connect(lambda *_: restyle(legend=int(self.legend.isChecked())))
        self.minimum.valueChanged.connect(lambda value: restyle(minimum=round(value, 2)))
        self.maximum.valueChanged.connect(lambda value: restyle(maximum=round(value, 2)))

    def reflect(self, overview: Overview) -> None:
        """Set the controls to what an object shows."""
        self.result.clear()
        for words, title in overview.results.items():
            self.result.addItem(title, words)
        self.result.setCurrentIndex(self.result.findData(overview.shown))
        self.putty.setChecked(overview.is_putty)
        scale, palettes = overview.scale, list(PALETTES.values())
        self.colours.setCurrentIndex(
            palettes.index(scale.colours) if scale.colours in palettes else -1
        )
        for box, value in ((self.minimum, scale.low), (self.maximum, scale.high)):
            with silently(box):
                box.setValue(value)

    def _export(self, title: str, name: str, kinds: str, options: dict[str, Any]) -> None:
        dialog = QtWidgets.QFileDialog(self, f"Export {title.lower()}", "", kinds)
        dialog.setAcceptMode(QtWidgets.QFileDialog.AcceptMode.AcceptSave)
        # The dialog adds the suffix itself, so that it asks before replacing the right file.
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(Path(kind[:-1]).suffix))
        dialog.filterSelected.emit(kinds.partition(";;")[0])
        if dialog.exec():
            self._issue(name, dialog.selectedFiles()[0], **options)
