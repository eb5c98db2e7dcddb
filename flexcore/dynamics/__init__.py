"""Motion: measured over states, or from an elastic network."""
