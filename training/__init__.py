"""Fitting and scoring. Each module with a `main` is run as `python -m training.NAME DATA`."""
