"""SVG icons, in mid-tones that read on light and dark themes."""
