"""Scores and peers."""
