from numgames.arithmetic.elliptic_curves import split_by_curve
from numgames.runtime.budget import Budget


def test_most_curves_split_a_semiprime_and_none_returns_a_wrong_factor():
    n, success_count = 1_000_000_007 * 998_244_353, 0
    for curve_index in range(20):
        factors = split_by_curve(n, curve_index, Budget(None))
        assert sorted(factors) in ([n], [998_244_353, 1_000_000_007]), curve_index
        success_count += len(factors) - 1
    assert 12 <= success_count < 20
