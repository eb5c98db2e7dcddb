"""The commands' signatures and help. Nothing here imports numpy, so PyMOL starts quickly."""
