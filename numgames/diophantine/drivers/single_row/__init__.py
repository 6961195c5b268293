"""The single-row stage: it answers a small query before any search is set up.

It accepts one row, or an equation with a row of ones such as that of ``max_pieces``. Each function
selects an algorithm of ``single_row/`` by the bounds, and returns ``UNSOLVED`` if none is cheap.
"""
