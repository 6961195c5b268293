"""Subsolvers that count solutions."""
