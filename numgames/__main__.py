"""Solve a contest input file for one of three puzzles."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from numgames import doubling_game_winner, dragon_duel_outcome, is_consecutive_sum
from numgames.errors import format_integer
from numgames.puzzles.line_parser import (
    GROUPED_NUMBER,
    MAX_DIGITS,
    MAX_LINE_LENGTH,
    THOUSANDS_HINT,
    parse_line,
)


class _Puzzle(NamedTuple):
    field_names: tuple[str, ...]
    solve_case: Callable[[int, list[int]], str]  # (case number, field values) to an output line
    description: str


_PUZZLES = {
    "dragon": _Puzzle(
        ("heads", "cut1", "regrow1", "cut2", "regrow2"),
        lambda _, row: dragon_duel_outcome(row[0], row[1:3], row[3:]),
        "lines of 'heads cut1 regrow1 cut2 regrow2', with or without a first line that gives "
        "their count; prints PRINCE, DRAW or DRAGON",
    ),
    "doubling": _Puzzle(
        ("limit",),
        lambda case_number, row: f"#{case_number} {doubling_game_winner(row[0])}",
        "a count, then one limit per line; prints '#1 Bob', '#2 Alice', ...",
    ),
    "consecutive": _Puzzle(
        ("number",),
        lambda _, row: "Gazua" if is_consecutive_sum(row[0]) else "GoHanGang",
        "a count, then one number per line; prints Gazua (a consecutive sum) or GoHanGang",
    ),
}


def _solve_cases(puzzle: _Puzzle, lines: Iterable[str]) -> list[str]:
    """Return one output line per case, or raise a ``ValueError`` that has the line number."""
    results: list[str] = []
    declared_count = count_line_number = 0
    field_count = len(puzzle.field_names)
    for line_number, line in enumerate(lines, 1):
        is_first_row = not (results or count_line_number)
        row = None
        try:
            if not (row := parse_line(line)):
                continue
            if is_first_row and len(row) == 1:
                declared_count, count_line_number = row[0], line_number
            elif len(row) != field_count:
                expects_count = is_first_row and field_count == 1
                expected = "count" if expects_count else " ".join(puzzle.field_names)
                may_be_grouped = len(row) > field_count and GROUPED_NUMBER.search(line)
                hint = f"; {THOUSANDS_HINT}" if may_be_grouped else ""
                raise ValueError(f"expected '{expected}', but found {len(row)} numbers{hint}")
            else:
                results.append(puzzle.solve_case(len(results) + 1, row))
        except ValueError as error:
            hint = "; if this line is a title, remove it" if is_first_row and row is None else ""
            raise ValueError(f"line {line_number}: {error}{hint}") from None
    if count_line_number and declared_count != len(results):
        raise ValueError(
            f"line {count_line_number}: the count is {format_integer(declared_count)}, "
            f"but the number of cases is {len(results)}"
        )
    if not count_line_number and not results:
        raise ValueError("line 1: the input is empty")
    return results


def main() -> None:
    """Print one result per line. On any error, print one message and no results."""
    parser = argparse.ArgumentParser(
        prog="python -m numgames",
        description=__doc__,
        epilog="Files are UTF-8. Spaces, tabs, commas or semicolons separate fields.",
    )
    commands = parser.add_subparsers(dest="puzzle", required=True)
    for name, puzzle in _PUZZLES.items():
        command = commands.add_parser(name, help=puzzle.description, description=puzzle.description)
        command.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: stdin")
    arguments = parser.parse_args()
    sys.set_int_max_str_digits(MAX_DIGITS)
    is_stdin = arguments.file == "-"
    source = "standard input" if is_stdin else repr(arguments.file)
    try:
        path_or_descriptor = 0 if is_stdin else arguments.file
        with open(path_or_descriptor, encoding="utf-8-sig", closefd=not is_stdin) as file:
            lines = iter(lambda: file.readline(MAX_LINE_LENGTH + 1), "")
            results = _solve_cases(_PUZZLES[arguments.puzzle], lines)
    except OSError as error:
        sys.exit(f"numgames: cannot read {source}: {error.strerror}")
    except UnicodeDecodeError:
        sys.exit(f"numgames: {source} is not UTF-8 text; save it as UTF-8")
    except ValueError as error:
        sys.exit(f"numgames: {source}, {error}")
    try:
        print("\n".join([*results, ""]), end="", flush=True)
    except OSError as error:
        # Redirect stdout, or the interpreter's flush at exit would raise again.
        with open(os.devnull, "wb") as null_device:
            os.dup2(null_device.fileno(), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as head may close early
            sys.exit(f"numgames: cannot write the results: {error.strerror}")


if __name__ == "__main__":
    main()
