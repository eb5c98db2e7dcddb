"""Originals and results, and how a .pse holds them."""
