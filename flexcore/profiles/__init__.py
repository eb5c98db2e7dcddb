"""Quantities, the `Profile` that holds their values, normalisation and colour scales."""
