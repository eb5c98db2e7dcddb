"""Structure and sequence files in, and saved tables out."""
