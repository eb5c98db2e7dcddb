"""The menus and the panel, which only issue commands."""
