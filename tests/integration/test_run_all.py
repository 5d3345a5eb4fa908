"""One top-to-bottom run of the notebook. It also passes after a student has done the homework."""

from tools import lesson


def test_every_cell_runs_and_the_programs_checks_pass(run_all_future):
    notebook = (
        run_all_future.result()
    )  # It raises any error of a cell with no raises-exception tag.
    cells = [cell for cell in lesson.get_code_cells(notebook) if cell.source.strip()]
    assert cells and all(cell.execution_count for cell in cells)
