"""The public partitioning functions, one to a module."""
