"""Check each report in a directory against your own program, and write a table for marking."""

import argparse
import csv
import re
import sys
from collections.abc import Mapping
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from assignment.errors import UserError
from teacher.files import resolve_data_files
from teacher.key import DEFAULT_EXPRESSIONS, EXPRESSION_FAILED, Program, make_keys
from teacher.reader import Report, read_report
from teacher.review import make_template, review_reports
from teacher.spreadsheet import make_rows

# Each worker process imports this file again, and needs no notebook library.
lazy from teacher.task import exit_on_user_error, read_task, reject_existing_output


def read_submissions(directory: Path) -> list[Report]:
    paths = {path.relative_to(directory).as_posix(): path for path in sorted(directory.rglob("*"))}
    submissions = [
        read_report(path, file_name)
        for file_name, path in paths.items()
        if path.is_file() and not re.search(r"(^|/)(\.|__MACOSX)", file_name)
    ]
    if not submissions:
        raise UserError(f"{directory} must be a directory with files. Unzip the reports into one.")
    return submissions


def mark_reports(
    notebook_path: Path,
    reports_directory: Path,
    data_paths: list[Path],
    expressions: Mapping[str, str],
    output_path: Path,
) -> None:
    reject_existing_output(output_path)
    task = read_task(notebook_path)
    submissions = read_submissions(reports_directory)
    reports = [submission for submission in submissions if submission.results]
    data_files = resolve_data_files(notebook_path, data_paths)
    program = Program(task.program_cells, data_files, expressions)
    teacher_key = program.run(seed=None)
    if teacher_key.error:
        raise UserError(teacher_key.error)
    seeds = {0, 1, *(report.seed for report in reports if report.seed is not None)}
    keys = {None: teacher_key, **make_keys(program.drop_plotting_cells(teacher_key), seeds)}
    template = make_template(task.report_cell.source)
    review_reports(reports, keys, template)
    with output_path.open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(make_rows(submissions, len(template.questions), expressions))

    for name, expression in expressions.items():
        values = (key.values.get(name, "") for key in keys.values())
        if failure := next((value for value in values if value.startswith(EXPRESSION_FAILED)), ""):
            print(f'The column "{name}" is {expression}, but {failure}')
            print("Give your own expressions with --key NAME=EXPRESSION.")
    ok_count = sum(not report.issues for report in reports)
    print(f"{len(reports)} report(s): {ok_count} ok, {len(reports) - ok_count} to look at.")
    print(f"{len(submissions) - len(reports)} other file(s). The table is {output_path.resolve()}")


def parse_key_option(option: str) -> tuple[str, str]:
    name, _, expression = map(str.strip, option.partition("="))
    if not name or not expression:
        raise argparse.ArgumentTypeError(f"it must be NAME=EXPRESSION; got {option!r}")
    return name, expression


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path, help="your version of the lesson")
    parser.add_argument("directory", type=Path, help="the reports, with any names, at any depth")
    parser.add_argument("data_files", type=Path, nargs="*", help="files that your program reads")
    parser.add_argument(
        "--key",
        type=parse_key_option,
        action="append",
        metavar="NAME=EXPRESSION",
        help="a column that your program computes with each student's seed; repeat it for more "
        f"(default: {'; '.join(map('='.join, DEFAULT_EXPRESSIONS.items()))})",
    )
    parser.add_argument("--output", type=Path, default="marks.csv", help="default: %(default)s")
    args = parser.parse_args()
    with exit_on_user_error():
        expressions = dict(args.key or DEFAULT_EXPRESSIONS)
        mark_reports(args.notebook, args.directory, args.data_files, expressions, args.output)
