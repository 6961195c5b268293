"""The signatures of the subsolvers that search and count. See ``runtime/streams.py``."""

from collections.abc import Callable

from numgames.diophantine.model.objective import Objective
from numgames.diophantine.model.problem import PresolvedProblem
from numgames.diophantine.model.segments import SolutionSegment
from numgames.runtime.budget import Budget
from numgames.runtime.streams import Stream, Task

# A complete search yields segments that contain every solution within the cutoff bound. Without an
# objective they are disjoint. With one, they may overlap or contain solutions above the cutoff.
type SearchStream = Stream[SolutionSegment]
type SearchFunction = Callable[[PresolvedProblem, Objective | None, Budget], SearchStream]
type CountTask = Task[int]
