"""Printing to PyMOL's console, which in the viewer is ASCII."""

_PLAIN = {"S²": "S2", "Å": "A", "²": "^2", "³": "^3", "±": "+/-", "⁻¹": "^-1", "τ": "tau"}


def ascii_only(text: str) -> str:
    """Text with our own symbols spelt out."""
    for symbol, plain in _PLAIN.items():
        text = text.replace(symbol, plain)
    return text


def say(line: str) -> None:
    """Print a line, indented as PyMOL's own are."""
    print(f" {ascii_only(line)}")
