"""Per-residue features, each a plain function of a `Structure`."""
