"""Column generation over patterns, and the searches that use its duals."""
