"""Read back what a figure shows: its markers, lines, legend and colors."""

import numpy as np


def get_markers(ax, shape):
    (line,) = [line for line in ax.lines if line.get_marker() == shape]
    return line.get_xydata()


def get_curves(ax):
    return [line.get_xydata() for line in ax.lines if line.get_linestyle() == "-"]


def get_axis_labels(ax):
    return ax.get_xlabel(), ax.get_ylabel()


def get_points_by_label(ax):
    """Return the points that have the marker and color of each legend entry."""
    legend = ax.get_legend()
    points = {(line.get_marker(), line.get_color()): line.get_xydata() for line in ax.lines}
    entries = zip(legend.get_texts(), legend.get_lines())
    return {text.get_text(): points[line.get_marker(), line.get_color()] for text, line in entries}


def make_pixel_reader(ax):
    """Render the figure. Return a function that gives the RGB color at a data point."""
    ax.figure.canvas.draw()
    pixels = np.array(ax.figure.canvas.buffer_rgba())

    def read_pixel(point, y_offset=0):
        column, row = ax.transData.transform(point).astype(int)
        return pixels[-row - y_offset, column, :3].astype(int)

    return read_pixel


def get_region_classes(ax, points):
    """Return 0 where the background is blue, 1 where it is orange, and None where it is white."""
    for artist in [*ax.lines, ax.get_legend()]:
        artist.set_visible(False)
    colors = map(make_pixel_reader(ax), points)
    return [None if red == blue else int(red > blue) for red, _, blue in colors]
