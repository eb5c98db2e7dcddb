"""The panel's controls for making a result, which stay folded away until they are asked for."""

from __future__ import annotations

from typing import Any

from pymol.Qt import QtWidgets

from flexcore.analysis.ensembles import MEASURES
from flexcore.models import models_of, predictable
from flexcore.models.model import Model
from flexcore.profiles.quantities import QUANTITIES

from .widgets import Issue, add_field, button, combo_box, form, row
from .wording import model_label, prediction_command


class MakingControls(QtWidgets.QWidget):
    """The quantity and the model to predict with; and data, states, differences and modes."""

    def __init__(self, issue: Issue) -> None:
        super().__init__(visible=False)
        self._issue = issue
        self.quantity, self.model, self.reference = combo_box(), combo_box(), combo_box()
        for word, quantity in predictable().items():
            self.quantity.addItem(QUANTITIES.get(word, quantity).name, word)
        self.crystal = QtWidgets.QCheckBox(
            "In crystal", toolTip="Add the packing of symmetry mates"
        )
        self.load = button("Load data", "load", "Read measured values", self._load)
        self.ensemble = button("From states", "states", "Measure it over the states", self._measure)
        self.subtract = button(
            "Subtract", "subtract", "Paint this object minus that one", self._subtract
        )
        self.mode = QtWidgets.QSpinBox(minimum=1, maximum=20, toolTip="1 is the slowest")
        self.animate = button("Animate", "modes", "Show a collective motion", self._animate)

        layout = form(self)
        add_field(layout, "Quantity", self.quantity)
        add_field(layout, "Model", row(self.model, self.crystal))
        add_field(layout, "Measure", row(self.load, self.ensemble))
        add_field(layout, "Minus", row(self.reference, self.subtract))
        add_field(layout, "Mode", row(self.mode, self.animate))
        self.quantity.currentIndexChanged.connect(self._list_models)
        self.model.currentIndexChanged.connect(self._describe_model)
        self._list_models()

    def offer(self, others: list[str], states: int) -> None:
        """Suit the controls to the other objects, and to this one's number of states."""
        self.ensemble.setEnabled(states > 1 and self.quantity.currentData() in MEASURES)
        self.subtract.setEnabled(bool(others))
        if others != [self.reference.itemText(i) for i in range(self.reference.count())]:
            current = self.reference.currentText()
            self.reference.clear()
            self.reference.addItems(others)
            self.reference.setCurrentText(current)

    def predict(self) -> None:
        """Issue the command of the chosen model."""
        name, options = prediction_command(self._model(), is_default=not self.model.currentIndex())
        if self.crystal.isEnabled() and self.crystal.isChecked():
            options["crystal"] = 1
        self._issue(name, **options)

    def _model(self) -> Model:
        return models_of(self.quantity.currentData())[max(self.model.currentIndex(), 0)]

    def _list_models(self, *_: Any) -> None:
        self.model.clear()
        self.model.addItems(list(map(model_label, models_of(self.quantity.currentData()))))

    def _describe_model(self, *_: Any) -> None:
        self.model.setToolTip(self._model().summary)
        self.crystal.setEnabled("crystal" in self._model().options)

    def _load(self) -> None:
        for path in QtWidgets.QFileDialog.getOpenFileNames(self, "Load measured values")[0]:
            self._issue("flex_load", path)

    def _measure(self) -> None:
        self._issue("flex_ensemble", quantity=self.quantity.currentData())

    def _subtract(self) -> None:
        options = {"model": self._model().name} if self.model.currentIndex() else {}
        self._issue(
            "flex_diff",
            self.reference.currentText(),
            quantity=self.quantity.currentData(),
            **options,
        )

    def _animate(self) -> None:
        self._issue("flex_modes", mode=self.mode.value())
