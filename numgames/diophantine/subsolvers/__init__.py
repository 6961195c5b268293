"""The algorithms. None of them selects among algorithms: the portfolios do that."""
