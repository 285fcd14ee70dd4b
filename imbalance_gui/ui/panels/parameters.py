"""A form drawn from a method's declared parameters."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from imbalance_gui.api import Method
from imbalance_gui.api.parameters import Kind, Parameter, Value
from imbalance_gui.messages import Refusal

from ..fields import Chooser, SliderField, TickBox
from ..widgets import button, clear, column, label, plain_tip, row

Field = SliderField | Chooser | TickBox
_LABEL_WIDTH = 92
# Choices wider than this do not fit beside their label, and go below it.
_CHOICE_WIDTH = 130


def form_line(name: str, field: QWidget, *after: QWidget) -> QBoxLayout:
    title = label(name, wrap=True)
    title.setFixedWidth(_LABEL_WIDTH)
    title.setToolTip(field.toolTip())
    line = row(title, field, *after, spacing=4)
    line.setStretchFactor(field, 1)
    return line


class ParameterForm(QWidget):
    """Either a method's everyday parameters or its advanced ones."""

    edited = Signal(tuple, object)
    """The setting's path in the recipe, and its value; None for the default."""

    def __init__(self, advanced: bool) -> None:
        super().__init__()
        self._advanced = advanced
        self._method: Method | None = None
        self.fields: dict[str, Field] = {}
        self.resets: dict[str, QWidget] = {}
        self.controls: list[QWidget] = []
        self._lines = column(spacing=6)
        self.setLayout(self._lines)
        self.hide()

    def show_values(self, method: Method | None, values: Mapping[str, Value]) -> None:
        parameters = (
            [p for p in method.parameters if p.advanced == self._advanced] if method else []
        )
        if method is not self._method:
            self._method, self.fields, self.resets, self.controls = method, {}, {}, []
            clear(self._lines)
            for parameter in parameters:
                self._add(("parameters", method.id if method else "", parameter.name), parameter)
            self.setVisible(bool(parameters))
        for parameter in parameters:
            value = _valid(parameter, values.get(parameter.name, parameter.default))
            self.fields[parameter.name].show_value(value)  # type: ignore[arg-type]
            self.resets[parameter.name].setVisible(value != parameter.default)

    def _add(self, setting: tuple[str, ...], parameter: Parameter) -> None:
        field = self.fields[parameter.name] = _field(parameter)
        field.setToolTip(plain_tip(parameter.help))
        field.edited.connect(partial(self.edited.emit, setting))
        reset = self.resets[parameter.name] = button(
            "",
            partial(self.edited.emit, setting, None),
            f"Reset {parameter.label} to its default",
            "flat",
            image="reset",
        )
        # The button keeps its place while hidden, or the slider would move under the pointer.
        policy = reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        reset.setSizePolicy(policy)
        reset.setFixedWidth(22)
        inputs = [field.slider, field.box] if isinstance(field, SliderField) else [field]
        self.controls += [*inputs, reset]
        if isinstance(field, TickBox):
            self._lines.addLayout(row(field, None, reset))
        elif isinstance(field, Chooser) and field.view().sizeHintForColumn(0) > _CHOICE_WIDTH:
            line = row(field, reset, spacing=4)
            self._lines.addLayout(column(label(parameter.label, wrap=True), line, spacing=2))
        else:
            self._lines.addLayout(form_line(parameter.label, field, reset))


def _valid(parameter: Parameter, value: Value) -> Value:
    """A recipe from a file can hold anything until the engine has refused it."""
    try:
        return parameter.checked(value)
    except Refusal:
        return parameter.default


def _field(parameter: Parameter) -> Field:
    if parameter.kind is Kind.FLAG:
        return TickBox(parameter.label, parameter.help)
    if parameter.kind is Kind.CHOICE:
        return Chooser(parameter.label, parameter.help, parameter.choices)
    decimals = 0 if parameter.kind is Kind.INTEGER else 6
    return SliderField(parameter.label, parameter.help, parameter.low, parameter.high, decimals)
