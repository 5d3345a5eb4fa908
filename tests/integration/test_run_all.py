"""One top-to-bottom run of the notebook. It also passes after a student has done the homework."""

from tools import lesson


def test_every_cell_runs_and_every_check_passes(run_all_future):
    notebook = run_all_future.result()  # This raises the error of a cell or of a %check.
    cells = [cell for cell in lesson.get_code_cells(notebook) if cell.source.strip()]
    assert cells and all(cell.execution_count for cell in cells)
