"""Multiway partitioning: the makespan, and then the minimum load."""
