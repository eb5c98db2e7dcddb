"""Installing missing libraries with the user's consent, beside PyMOL's own and never over them.

Nothing here needs more than the standard library, and Qt for the dialog.
"""
