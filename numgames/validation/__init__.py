"""Validation and conversion of arguments: integers, amounts, iterables, tables and options."""
