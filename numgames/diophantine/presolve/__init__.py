"""Reductions that simplify a problem before the search, and their postsolve steps."""
