"""The notebook's support code: %check, %%hand_in, and validation. Students need not read it."""

from assignment.errors import short_errors
from assignment.validation import list_column_names, validate_features, validate_point

# IPython is slow to load, and the process that runs a student's program does not need it.
lazy from assignment.magics import initialize

__all__ = ["initialize", "list_column_names", "short_errors", "validate_features", "validate_point"]
