"""Measured data: reading it, and matching it to a structure."""
