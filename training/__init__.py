"""Fitting and scoring. Each module here is a command: `python -m training.NAME DATA`."""
