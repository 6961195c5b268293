"""The type aliases and the limit hint that the public partitioning functions share."""

from collections.abc import Iterable
from typing import SupportsIndex

from numgames.diophantine.aliases import Table

type Counts = SupportsIndex | Iterable[SupportsIndex] | Table
type Parts = tuple[tuple[int, ...], ...]

LIMIT_HINT = "use fewer items or amounts of fewer digits"
