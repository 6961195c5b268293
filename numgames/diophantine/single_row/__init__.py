"""Algorithms for one row of small integers, which need no model and no search.

Each estimates its work first, and returns ``UNSOLVED`` if the general solver is likely to be
faster. Their work is therefore linear in the number of variables, and ``budget`` may be ``None``.
"""
