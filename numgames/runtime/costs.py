"""Cost models: the work and memory of operations on integers of given bit lengths."""

_QUOTIENT_DIGIT_BITS = 300  # finding a quotient digit costs as much as a product with so many bits


def estimate_product_work(bits: int, other_bits: int) -> int:
    """Return the work of one product, or of a division with this divisor and quotient length."""
    return 1 + ((bits + 100) * (other_bits + 100) >> 16)


def estimate_division_work(dividend_bits: int, divisor_bits: int) -> int:
    """Return the work of one long division."""
    quotient_bits = max(dividend_bits - divisor_bits, 0)
    return estimate_product_work(divisor_bits + _QUOTIENT_DIGIT_BITS, quotient_bits)


def estimate_integer_bytes(bits: int) -> int:
    """Return the memory of one integer as an element of a list."""
    return 40 + bits // 7
