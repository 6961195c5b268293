from hypothesis import strategies as st


def generate_sized_integers(max_bits):
    """Return a strategy for signed integers that chooses the bit length first."""
    return st.integers(0, max_bits).flatmap(lambda bits: st.integers(-(1 << bits), 1 << bits))
