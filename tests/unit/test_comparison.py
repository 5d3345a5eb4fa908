"""Comparing a report's results with the key."""

from decimal import Decimal

import pytest

from teacher import comparison
from teacher.comparison import describe_mismatch, is_number_match


@pytest.mark.parametrize(
    "actual, expected, is_match",
    [
        ("0.1235", "0.1234", True),
        ("0.1236", "0.1234", False),
        ("0.124", "0.123", False),
        ("12.4", "12.3", False),
        ("1235", "1234", False),
        ("0.50", "0.5", True),
    ],
)
def test_only_a_fraction_of_four_or_more_digits_may_round_differently(actual, expected, is_match):
    assert is_number_match(Decimal(actual), Decimal(expected)) == is_match


@pytest.mark.parametrize(
    "results, is_match",
    [
        ("z: 0.12345 * x1 - 13.2 = 0\nloss 0.25", True),
        ("损失 0.25\n7 more\n直线 0.12345 * x1 -13.2 = 0", True),
        ("7 more\nz: 0.12346 * x1 - 13.2 = 0\nloss 0.25", True),
        ("z: 0.12347 * x1 - 13.2 = 0\nloss 0.25", False),
        ("z: 0.12345 * x1 + 13.2 = 0\nloss 0.25", False),
        ("z: -0.12345 * x1 - 13.2 = 0\nloss 0.25", False),
        ("z: 0.12345 * x1 - 13.2 = 0\nloss 0.26", False),
        ("z: 0.12345 * x1 - 13.2\nloss 0.25", False),
        ("z: 0.12345 * x1 - 13.2 = 0", False),
    ],
)
def test_results_are_compared_by_their_numbers(results, is_match):
    key_output = "z: 0.12345 * x1 - 13.2 = 0\nwords\nloss 0.25"
    assert (describe_mismatch(results, key_output) == "") == is_match


@pytest.mark.parametrize("results", ["training 99.95%", "training 99.96%"])
def test_one_line_cannot_match_two(results):
    assert describe_mismatch(results, "training 99.95%\ntest 99.95%")


@pytest.mark.parametrize("last_digit, is_match", [(1, True), (2, True), (7, False)])
def test_the_number_of_comparisons_is_linear(last_digit, is_match, monkeypatch):
    calls = []

    def count_call(*numbers):
        calls.append(numbers)
        return is_number_match(*numbers)

    monkeypatch.setattr(comparison, "is_number_match", count_call)
    key_lines = [f"loss 1 is {n}.0001" for n in range(1, 1_001)]
    results = ["extra 1 and 5"] * 1_000 + [line[:-1] + str(last_digit) for line in key_lines]
    assert (describe_mismatch("\n".join(results), "\n".join(key_lines)) == "") == is_match
    assert len(calls) <= 2 * len(results)
