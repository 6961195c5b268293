"""Partitioning in which items may stay unassigned, as in the multiple knapsack."""
