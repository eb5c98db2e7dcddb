"""Reading and writing PyMOL's atoms, and selections of them."""
