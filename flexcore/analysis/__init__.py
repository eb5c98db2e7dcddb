"""What users ask for: predictions, features, comparisons and B by environment."""
