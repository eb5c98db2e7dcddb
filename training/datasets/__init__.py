"""Reading the data folder, and making examples of it."""
