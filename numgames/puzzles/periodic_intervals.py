"""The losing positions of a number game, compressed as intervals with periodic patterns."""

from bisect import bisect_right
from operator import neg


class PeriodicIntervals:
    """The outcomes of all positions above ``bounds[-1]``. ``in`` tests for a losing position.

    Interval ``k`` has the positions ``bounds[k + 1] < x <= bounds[k]``. Its pattern starts at
    ``bounds[k]`` and repeats downward, with 1 for a losing position. Interval 0 represents every
    position above the limit.
    """

    __slots__ = ("_patterns", "bounds")

    def __init__(self, limit: int, passing_wins: bool) -> None:
        self.bounds = [limit + 1, limit]
        self._patterns = [bytes([passing_wins])]

    def __contains__(self, position: int) -> bool:
        pattern, phase, _ = self.find_interval(position)
        return pattern[phase] == 1

    def find_interval(self, position: int) -> tuple[bytes, int, int]:
        """Return the pattern, the phase of ``position``, and its distance to the lower bound."""
        index = bisect_right(self.bounds, -position, 1, key=neg) - 1
        pattern = self._patterns[index]
        phase = (self.bounds[index] - position) % len(pattern)
        return pattern, phase, position - self.bounds[index + 1]

    def append_interval(self, pattern: bytes, length: int) -> None:
        """Assign ``pattern`` to the next ``length`` positions, merging equal intervals."""
        bounds, last_pattern = self.bounds, self._patterns[-1]
        period, last_period = len(pattern), len(last_pattern)
        phase = (bounds[-2] - bounds[-1]) % last_period
        # Periodic sequences that agree for the sum of their periods are equal (Fine and Wilf).
        for offset in range(min(length, period + last_period)):
            if pattern[offset % period] != last_pattern[(phase + offset) % last_period]:
                self._patterns.append(pattern)
                bounds.append(bounds[-1] - length)
                return
        bounds[-1] -= length
