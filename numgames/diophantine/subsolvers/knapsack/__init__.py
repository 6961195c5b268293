"""Subsolvers that are guided by a single knapsack row."""
