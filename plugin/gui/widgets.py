"""Small pieces of Qt that the panel's parts share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pymol.Qt import QtCore, QtWidgets

from ..display.windows import icon

# Issues a command on the panel's object: its name, arguments before the object, then options.
Issue = Callable[..., None]


def row(*widgets: Any) -> Any:
    """Widgets side by side."""
    layout = QtWidgets.QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def form(parent: Any) -> Any:
    """A form without margins."""
    layout = QtWidgets.QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    return layout


def add_field(layout: Any, title: str, field: Any) -> None:
    """A row whose title is as wide as those of the other forms."""
    label = QtWidgets.QLabel(title)
    label.setMinimumWidth(label.fontMetrics().horizontalAdvance("Quantity") + 4)
    layout.addRow(label, field)


def button(text: str, picture: str, tip: str, action: Callable[[], Any] | None = None) -> Any:
    """A push button with one of the plugin's icons."""
    made = QtWidgets.QPushButton(icon(picture), text, toolTip=tip)
    if action:
        made.clicked.connect(lambda *_: action())
    return made


def combo_box() -> Any:
    """One that long names do not widen."""
    box = QtWidgets.QComboBox(minimumContentsLength=10)
    box.setSizeAdjustPolicy(
        QtWidgets.QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
    )
    box.setSizePolicy(QtWidgets.QSizePolicy.Policy.Expanding, QtWidgets.QSizePolicy.Policy.Fixed)
    return box


class Message(QtWidgets.QLabel):
    """Plain text that takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=QtCore.Qt.TextFormat.PlainText, visible=False)

    def say(self, text: str) -> None:
        """Show a text, or nothing."""
        self.setText(text)
        self.setVisible(bool(text))


@contextmanager
def silently(widget: Any) -> Iterator[None]:
    """Change a widget without it taking that for the user's doing."""
    widget.blockSignals(True)
    try:
        yield
    finally:
        widget.blockSignals(False)
