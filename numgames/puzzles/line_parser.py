"""Parsing one line of a puzzle file into integers. An ambiguous number is an error."""

import re

MAX_DIGITS = 20_000
MAX_LINE_LENGTH = 10 * MAX_DIGITS
THOUSANDS_HINT = "write numbers without thousands separators"

_MAX_EXACT_FLOAT = 2**53 - 1  # a larger float may be the rounding of several integers
_MAX_QUOTED_CHARACTERS = 40  # of a field, in an error message

_PLAIN_LINE = re.compile(r"[0-9]+(?: (?:[1-9][0-9]*|0))*")
_FIELD_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
_DELIMITER_CHARACTER = re.compile(r'[\s,;"]')
_INTEGER = re.compile(r'("?)(?P<digits>[-+]?[0-9]+)(?P<fraction>\.0+)?\1')
_SCIENTIFIC_NOTATION = re.compile(r'"?[-+]?[0-9]+(?:\.[0-9]*)?[eE][-+]?[0-9]+"?')
_PERIOD_GROUPED_NUMBER = re.compile(r'"?[-+]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+"?')
# Three digits after one comma or one space of any width, as in 1,500, may be a thousands group.
GROUPED_NUMBER = re.compile(r"(?<![0-9])(?=(?P<number>[0-9]{1,3}(?:,|[^\S\t])[0-9]{3})(?![0-9]))")
_ZERO_PADDED_GROUP = re.compile(r"(?<![0-9])[1-9][0-9]{0,2}[^\S\t]?,?(?<![0-9])0[0-9]{2}(?![0-9])")


def _find_ambiguous_number(line: str) -> str | None:
    """Return a possible thousands group that starts with 0, or is in a line of mixed delimiters."""
    if match := _ZERO_PADDED_GROUP.search(line):
        return match[0]
    if len(set(_DELIMITER_CHARACTER.findall(line))) > 1 and (match := GROUPED_NUMBER.search(line)):
        return match["number"]
    return None


def _parse_field(field: str) -> int:
    """Return the integer in ``field``. pandas writes 608 as 608.0 if its column has a null."""
    quoted = ascii(field[:_MAX_QUOTED_CHARACTERS])
    if _PERIOD_GROUPED_NUMBER.fullmatch(field):
        raise ValueError(f"{quoted} has a decimal point or a thousands separator; write it without")
    if _SCIENTIFIC_NOTATION.fullmatch(field):
        raise ValueError(f"{quoted} may have been rounded by a spreadsheet; write all its digits")
    if not (match := _INTEGER.fullmatch(field)):
        raise ValueError(f"{quoted} is not an integer" if field else "a field is empty")
    if len(match["digits"].lstrip("+-")) > MAX_DIGITS:
        raise ValueError(f"a number has over {MAX_DIGITS:,} digits")
    value = int(match["digits"])
    if match["fraction"] and abs(value) > _MAX_EXACT_FLOAT:
        raise ValueError(f"{quoted} may have been rounded as a float; save it as an integer")
    return value


def parse_line(line: str) -> list[int]:
    """Return the integers in ``line``, or raise ``ValueError``."""
    if len(line) > MAX_LINE_LENGTH:
        raise ValueError(f"longer than {MAX_LINE_LENGTH:,} characters")
    line = line.strip()
    if len(line) <= MAX_DIGITS and _PLAIN_LINE.fullmatch(line):
        return list(map(int, line.split()))
    line = line.rstrip(",; \t")  # spreadsheets pad short and empty rows with separators
    if number := _find_ambiguous_number(line):
        raise ValueError(f"{number!r} may be one number or two; {THOUSANDS_HINT} or leading zeros")
    return list(map(_parse_field, _FIELD_SEPARATOR.split(line))) if line else []
