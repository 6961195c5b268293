"""Subsolvers for any number of rows."""
