"""Numerical semigroups: the non-negative integer combinations of positive generators."""
