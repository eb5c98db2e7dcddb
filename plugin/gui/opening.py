"""Opening the panel, without importing Qt where there is no window."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from typing import Any

from flexcore.errors import FlexError

from ..display.windows import main_window, qt_backend
from ..setup.consent import run_or_offer


def flex_panel(_self: Any) -> Any:
    """Open the panel, on the window's thread."""
    if not main_window():
        raise FlexError("the panel needs PyMOL's Qt window; start PyMOL without -c")
    with suppress(FlexError):  # the panel works without its plot, and says what that needs
        run_or_offer(qt_backend)
    return _self._call_in_gui_thread(import_module(".panel", __package__).open_panel)
