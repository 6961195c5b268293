"""Minimum-cost bin packing."""
