"""Colours, putty, the legend, figures and printed summaries."""
