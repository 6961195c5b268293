"""Assigning every item to parts with given load bounds: the subroutine of all three splits."""
