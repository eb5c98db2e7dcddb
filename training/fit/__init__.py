"""Optimising, and saving the result."""
