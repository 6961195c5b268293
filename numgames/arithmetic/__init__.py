"""Exact integer algorithms: gcd, lattice reduction, dual simplex, Hilbert bases and factoring."""
