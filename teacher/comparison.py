"""Compare a report's results with the key by their numbers, so that either edition matches."""

import re
from collections import Counter, deque
from decimal import Decimal

NUMBER = re.compile(r"(?a)(?<![\w.])(- ?)?(\d{1,100}(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?)")

type Numbers = tuple[Decimal, ...]
type Line = tuple[str, Numbers]


def parse_lines(text: str) -> list[Line]:
    """Return each line that has numbers, with those numbers."""
    parsed = ((line, NUMBER.findall(line)) for line in text.splitlines())
    return [
        (line, tuple(Decimal(sign.strip() + digits) for sign, digits in matches))
        for line, matches in parsed
        if matches
    ]


def is_number_match(actual: Decimal, expected: Decimal) -> bool:
    """Compare two numbers. The last of four or more digits may be rounded the other way."""
    _, digits, exponent = expected.as_tuple()
    is_rounded = len(digits) >= 4 and int(exponent) < 0
    return actual == expected or (is_rounded and abs(actual - expected) <= Decimal(f"1e{exponent}"))


def remove_exact_matches(lines: list[Line], others: list[Line]) -> list[Line]:
    """Return the lines that remain after each of the others cancels one with the same numbers."""
    available = Counter(numbers for _, numbers in others)
    remaining = []
    for text, numbers in lines:
        available[numbers] -= 1
        if available[numbers] < 0:
            remaining.append((text, numbers))
    return remaining


def pop_rounded_match(candidates: deque[Line], expected: Numbers) -> bool:
    """Remove a match, if any. The next search resumes there, so ordered lines take linear time."""
    for _ in range(len(candidates)):
        _, actual = candidates[0]
        if len(actual) == len(expected) and all(map(is_number_match, actual, expected)):
            candidates.popleft()
            return True
        candidates.rotate(-1)
    return False


def describe_mismatch(results: str, key_output: str) -> str:
    """Name the key's first line that the results lack, or return "". Extra lines are allowed."""
    actual, expected = parse_lines(results), parse_lines(key_output)
    candidates = deque(remove_exact_matches(actual, expected))
    for text, numbers in remove_exact_matches(expected, actual):
        if not pop_rounded_match(candidates, numbers):
            unmatched = " | ".join(line for line, _ in candidates)[:1_000]
            return f'a result differs: it should be "{text}", but the report has "{unmatched}"'
    return ""
