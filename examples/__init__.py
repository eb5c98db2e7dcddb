"""Example scripts for PyMOL, and what runs them for the tests and the pictures."""
