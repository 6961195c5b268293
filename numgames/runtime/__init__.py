"""What every solver runs on: budgets, contexts, incumbents, streams and the portfolio scheduler."""
