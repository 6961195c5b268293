"""The integer solutions of a linear system, as a particular solution and an LLL-reduced basis.

This is the extended gcd algorithm of Havas, Majewski and Matthews, run once per equation. It is LLL
with a modified swap condition: a vector with non-zero activity in the equation counts as longer
than any with zero activity. So Euclidean steps and size reduction interleave, entries stay small,
and finally only the last vector has non-zero activity. A multiple of that vector is added to the
point to satisfy the equation, and the vector is removed from the basis.

The Gram-Schmidt data are integers (de Weger): ``gram_determinants[i]`` is the Gram determinant of
the first ``i`` vectors, and ``lambdas[i][j] / gram_determinants[j + 1]`` is the coefficient of
vector ``i`` along the ``j``-th orthogonalized vector.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import accumulate
from operator import mul

from numgames.arithmetic.vectors import add_scaled, get_max_bit_length, round_quotient, sumprod
from numgames.runtime.budget import Budget
from numgames.runtime.costs import estimate_integer_bytes, estimate_product_work
from numgames.runtime.streams import Task


def estimate_reduction_work(variable_count: int, bits: int) -> int:
    """Return a low estimate of the reduction work for equations with ``bits`` bits in total."""
    return 4 * variable_count * variable_count + bits * estimate_product_work(bits, bits) * (
        variable_count > 1
    )


class Lattice:
    """The affine lattice ``point + sum(t * vector for vector in basis)``; initially all of Z^n.

    The squared norm is ``sum(weight * x**2)``. ``point`` is kept near ``doubled_center / 2``.
    """

    def __init__(self, weights: list[int], doubled_center: list[int], budget: Budget) -> None:
        variable_count = len(weights)
        gram_bits = sum(map(int.bit_length, weights))
        entry_count = variable_count * variable_count
        entry_bytes = estimate_integer_bytes(gram_bits - variable_count)
        budget.require_resources(entry_count, 2 * entry_count * entry_bytes)
        self._budget, self._weights, self._doubled_center = budget, weights, doubled_center
        self.delta = 112  # the Lovasz parameter times 128; larger is stronger and slower
        self.basis = [[0] * i + [1] + [0] * (variable_count - i - 1) for i in range(variable_count)]
        self.point = [doubled // 2 for doubled in doubled_center]
        self.gram_determinants = list(accumulate(weights, mul, initial=1))
        self.lambdas = [[0] * i for i in range(variable_count)]
        # The Gram-Schmidt coefficients of 2 * point - doubled_center, scaled like lambdas.
        self.offset = [-(d % 2) * v for d, v in zip(doubled_center, self.gram_determinants[1:])]

    def add_equation(self, row: Sequence[int], rhs: int) -> Task[bool]:
        """Restrict the lattice to ``sumprod(row, x) == rhs``; return whether it is non-empty."""
        row_bits = max(map(int.bit_length, row), default=0)
        entry_work = estimate_product_work(row_bits, self.gram_determinants[-1].bit_length())
        self._budget.charge_work(len(row) * len(self.basis) * entry_work)
        activities = [sumprod(row, vector) for vector in self.basis]
        residual = rhs - sumprod(row, self.point)
        if not any(activities):
            return residual == 0
        yield from self._reduce_basis(activities)
        self._budget.charge_work(
            estimate_product_work(residual.bit_length(), activities[-1].bit_length())
        )
        multiplier, remainder = divmod(residual, activities[-1])
        if remainder:
            return False
        self._charge_shift(multiplier)
        self.point, self.offset = self.shift_point(self.point, self.offset, multiplier)
        del self.basis[-1], self.lambdas[-1], self.gram_determinants[-1]
        self._reduce_point()
        return True

    def reset_basis(self, point: list[int], basis: list[list[int]]) -> Generator[int]:
        """Replace the lattice with that of ``point`` and ``basis``, and LLL-reduce it."""
        self.point, self.basis = point, basis
        self.gram_determinants, self.lambdas = [1], []
        determinants, lambdas = self.gram_determinants, self.lambdas
        for vector in [*basis, add_scaled([2 * x for x in point], -1, self._doubled_center)]:
            weighted = list(map(mul, self._weights, vector))
            bits = determinants[-1].bit_length() + 2 * get_max_bit_length(weighted)
            # Only non-zero Gram-Schmidt coefficients cause multiprecision products.
            row_count = len(lambdas)
            nonzero_count = sum(map(bool, lambdas[-1])) if row_count else 0
            multiprecision_count = (row_count + 1) * (2 + 2 * nonzero_count)
            product_count = (row_count + 1) * (len(point) + row_count)
            yield from self._budget.wait_and_charge(
                product_count + multiprecision_count * estimate_product_work(bits, bits)
            )
            row: list[int] = []
            lambdas.append(row)
            for other, other_row in zip([*basis, vector], lambdas):
                product = sumprod(weighted, other)
                for j in range(len(row)):
                    correction = row[j] * other_row[j]
                    product = (determinants[j + 1] * product - correction) // determinants[j]
                row.append(product)
            determinants.append(row.pop())
        determinants.pop()
        self.offset = lambdas.pop()
        yield from self._reduce_basis([0] * len(basis))
        self._reduce_point()

    def _charge_shift(self, multiplier: int) -> None:
        entry_work = estimate_product_work(
            multiplier.bit_length(), self.gram_determinants[-1].bit_length()
        )
        self._budget.charge_work(2 * len(self.point) * (entry_work if multiplier else 1))

    def _reduce_point(self) -> None:
        """Run Babai's nearest plane algorithm. Step ``level`` preserves ``offset[level + 1:]``."""
        offset = self.offset
        for level in reversed(range(len(self.basis))):
            self._charge_shift(multiplier := self.compute_nearest_plane(offset))
            self.offset[level] = offset[level] + 2 * multiplier * self.gram_determinants[level + 1]
            self.point, offset = self.shift_point(self.point, offset, multiplier)

    def compute_nearest_plane(self, offset: list[int]) -> int:
        """Return the multiple of ``basis[len(offset) - 1]`` that size-reduces ``offset[-1]``."""
        return round_quotient(-offset[-1], 2 * self.gram_determinants[len(offset)])

    def shift_point(
        self, point: list[int], offset: list[int], multiplier: int
    ) -> tuple[list[int], list[int]]:
        """Add ``multiplier * basis[len(offset) - 1]``; return the point and ``offset[:-1]``."""
        level = len(offset) - 1
        shifted_point = add_scaled(point, multiplier, self.basis[level])
        return shifted_point, add_scaled(offset, 2 * multiplier, self.lambdas[level])

    def _reduce_basis(self, activities: list[int]) -> Iterator[int]:
        """Run LLL, and update ``activities``, which holds the activity of each basis vector."""
        basis, lambdas, determinants = self.basis, self.lambdas, self.gram_determinants
        variable_count = len(self.point)
        # Invariant: basis[:k] is reduced, and activities[:k - 1] are all zero.
        k = 1
        while k < len(basis):
            determinant, row = determinants[k], lambdas[k]
            bits = max(determinant, determinants[k + 1]).bit_length()
            product_work = estimate_product_work(bits, bits)
            if activities[k - 1]:
                multiplier = round_quotient(activities[k], activities[k - 1])
                activities[k] -= multiplier * activities[k - 1]
                product_work += estimate_product_work(
                    multiplier.bit_length(), bits + activities[k - 1].bit_length()
                )
            else:
                multiplier = round_quotient(row[k - 1], determinant)
            iteration_work = 14 + variable_count + len(basis) - k + 2 * product_work
            if self._budget.charge_and_should_yield(iteration_work):
                yield 0
            if multiplier:
                self._subtract_multiple(k, multiplier, k - 1)
            lambda_ = row[k - 1]
            swapped_product = determinants[k - 1] * determinants[k + 1] + lambda_ * lambda_
            # Swap after a Euclidean step, or if the Lovasz condition fails.
            if activities[k - 1] or (
                not activities[k] and 128 * swapped_product < self.delta * determinant * determinant
            ):
                activities[k - 1], activities[k] = activities[k], activities[k - 1]
                updated_row_count = self._swap_vectors(k, swapped_product // determinant)
                self._budget.charge_work(3 * product_work * updated_row_count)
                k = k - 1 or 1
                continue
            for j in range(k - 2, -1, -1):
                if 2 * abs(row[j]) > determinants[j + 1]:
                    multiplier = round_quotient(row[j], determinants[j + 1])
                    entry_work = estimate_product_work(multiplier.bit_length(), bits)
                    self._budget.charge_work(8 + (variable_count + j) * entry_work)
                    self._subtract_multiple(k, multiplier, j)
            self._budget.charge_work(k)
            k += 1

    def _subtract_multiple(self, k: int, multiplier: int, j: int) -> None:
        """Subtract ``multiplier * basis[j]`` from ``basis[k]``, for ``j < k``."""
        self.basis[k] = add_scaled(self.basis[k], -multiplier, self.basis[j])
        row = self.lambdas[k]
        row[:j] = add_scaled(row, -multiplier, self.lambdas[j])
        row[j] -= multiplier * self.gram_determinants[j + 1]

    def _swap_vectors(self, k: int, new_determinant: int) -> int:
        """Swap ``basis[k - 1]`` and ``basis[k]``; return the number of later rows updated."""
        basis, lambdas, determinants = self.basis, self.lambdas, self.gram_determinants
        basis[k - 1], basis[k] = basis[k], basis[k - 1]
        lambdas[k - 1], lambdas[k] = lambdas[k], lambdas[k - 1]
        lambda_ = lambdas[k - 1].pop()
        lambdas[k].append(lambda_)
        determinant, next_determinant = determinants[k], determinants[k + 1]
        updated_row_count = 0
        for row in (*lambdas[k + 1 :], self.offset):
            if (old_lambda := row[k]) or row[k - 1]:
                row[k] = (next_determinant * row[k - 1] - lambda_ * old_lambda) // determinant
                row[k - 1] = (new_determinant * old_lambda + lambda_ * row[k]) // next_determinant
                updated_row_count += 1
        determinants[k] = new_determinant
        return updated_row_count
