"""A linear classifier trained by gradient descent. To see how, read to the end of `train`.

>>> X, y = example_data()
>>> model = train(X, y)
>>> model.predict([55, 55])
1
"""

import dataclasses
import functools
import math
import reprlib
import sys
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from numbers import Real
from typing import Literal

import numpy as np
from numpy import ndarray as Array

# matplotlib is slow to load. A lazy import loads it only when a plot is made.
lazy import matplotlib.pyplot as plt
lazy from matplotlib import cm, colors, font_manager, ticker
lazy from matplotlib.axes import Axes
lazy from matplotlib.lines import Line2D
lazy from numpy.typing import ArrayLike

type Vector = Array | complex  # _pack_vectors stores one or two features as a complex number.
type Samples = Array | list[complex]
type DotProduct = Callable[..., float]
type Classes = tuple[Hashable, ...]
type FeatureNames = tuple[Hashable, ...]

__all__ = [
    "Model",
    "example_data",
    "make_clusters",
    "sigmoid",
    "train",
    "plot_boundary",
    "plot_data",
    "plot_history",
    "plot_loss",
]


@np.errstate(over="ignore", under="ignore")  # 1 / (1 + infinity) is 0, which is correct.
def sigmoid(z: ArrayLike) -> float | Array:
    """Return 1 / (1 + exp(-z)), which turns a logit z into a probability."""
    a = 1 / (1 + np.exp(-np.asarray(z, dtype=float)))
    return a if a.ndim else float(a)


@np.errstate(under="ignore")
def _compute_loss(z: Array, y: Array) -> float:
    """Return the mean cross-entropy. It uses the logits z, because a can round to 0 or 1."""
    return float(np.mean(np.maximum(z, 0) - y * z + np.log1p(np.exp(-abs(z)))))


def _run_epoch(
    X: Samples,
    y: list[float],
    order: Iterable[int],
    w: Vector,
    b: float,
    rate: float,
    dot: DotProduct,
) -> tuple[Vector, float]:
    """Apply the lesson's `step` to each sample. Return the new w and b."""
    for i in order:
        x = X[i]
        z = dot(w, x) + b
        a = 0.0 if z < -709.0 else 1.0 / (1.0 + math.exp(-z))  # exp(710) would overflow.
        step_size = rate * (a - y[i])
        w = w - step_size * x
        b = b - step_size
    return w, b


def _run_sgd(
    X: Array, y: Array, start: Array, rate: float, epochs: int, rng: np.random.Generator | None
) -> Array:
    """Return the history: a row of w1, w2, ..., b for the start and for each epoch.

    This is the lesson's `fit`, but it shuffles before each epoch, and `fit` shuffles once.
    """
    samples, w, dot = _pack_vectors(X, start[:-1])
    b = float(start[-1])
    labels = y.tolist()
    history = np.tile(start, (epochs + 1, 1))
    for epoch in _iterate_with_progress(epochs):
        order = rng.permutation(len(X)).tolist() if rng else range(len(X))
        w, b = _run_epoch(samples, labels, order, w, b, rate, dot)
        history[epoch] = _unpack_parameters(w, b, X.shape[1])
    return history


@np.errstate(all="ignore")  # An overflow gives one error, not many warnings.
def train(
    X: ArrayLike,
    y: ArrayLike,
    *,
    rate: float | Literal["auto"] = "auto",
    epochs: int | Literal["auto"] = "auto",
    start: ArrayLike | None = None,
    standardize: bool = True,
    shuffle: bool = True,
    seed: int | None = 0,
) -> Model:
    """Return a Model trained on X (a row for each sample) and y (any two labels).

    rate         The learning rate. "auto" is 0.3 / (features + 10).
    epochs       Passes through the data. "auto" is 20,000 / rows, clipped to 1-50,
                 or to 2-1,000 if `rate` is a number.
    start        The initial (w1, w2, ..., b), in the units of X. The default is zeros.
    standardize  Train on features with mean 0 and standard deviation 1.
    shuffle      Shuffle the samples before each epoch.
    seed         The random seed for shuffling. None gives a new order in each call.

    `start` and `standardize=False` need a number for `rate`. If `rate` and `epochs` are both
    "auto", b starts at the log-odds of the labels, and Newton's method refines the result of SGD,
    unless it could only overfit.
    """
    samples, labels, classes = _validate_dataset(X, y)
    _reject_label_leakage(X, y, samples, labels, classes)
    is_automatic = rate == epochs == "auto"
    rate, epochs, start = _resolve_hyperparameters(samples, rate, epochs, start, standardize)
    if is_automatic:  # With a rare class, a small learning rate would not move b this far.
        start[-1] = math.log(labels.sum() / (1 - labels).sum())

    X_std, mean, std = _standardize_features(samples, enabled=standardize)
    scaled_start = np.append(start[:-1] * std, _compute_logits(mean, start))
    rng = np.random.default_rng(seed) if shuffle else None
    history = _run_sgd(X_std, labels, scaled_start, rate, epochs, rng)
    status = _SGD_ONLY
    if is_automatic:
        history[-1], status = _refine_with_newton(X_std, labels, history[-1])

    history[:, :-1] /= std  # Back to the units of X.
    history[:, -1] -= history[:, :-1] @ mean
    history[0] = start  # Free of rounding error.
    summary = status + _format_metrics(_compute_logits(samples, history[-1]), labels, classes)
    return _build_model(history, classes, _get_feature_names(X), summary)


# ---- The model ----


class Model:
    """The rule "class 1 when sigmoid(w . x + b) >= 0.5". One sample in gives one value out.

    w, b     The weights and the bias, in the units of X.
    classes  The two labels, in order. The second is "class 1".
    history  A row of w1, w2, ..., b for each epoch. Row 0 is the start.

    >>> Model([1, 1], -100).predict([[55, 55], [10, 20]])
    array([1, 0])
    """

    def __init__(self, w: ArrayLike, b: float) -> None:
        self.w = _validate_floats("w", w).flatten()
        self.b: float = _validate_floats("b", b).item()
        self.classes: Classes = (0, 1)
        self.history = self._get_parameters()[None]
        self._feature_names: FeatureNames = ()
        self._training_summary = ""

    def probability(self, X: ArrayLike) -> float | Array:
        """Return the probability of class 1, which is the second of `classes`."""
        return sigmoid(_compute_logits(_validate_samples(X, self), self._get_parameters()))

    def predict(self, X: ArrayLike) -> Hashable | Array:
        """Return each sample's predicted label."""
        is_positive = _compute_logits(_validate_samples(X, self), self._get_parameters()) >= 0
        if is_positive.ndim == 0:
            return self.classes[int(is_positive)]
        types_differ = type(self.classes[0]) is not type(self.classes[1])  # 0 must not become "0".
        return np.array(self.classes, dtype=object if types_differ else None).take(is_positive)

    def accuracy(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the fraction of samples that are classified correctly, from 0 to 1."""
        samples, labels, _ = _validate_dataset(X, y, self)
        z = _compute_logits(samples, self._get_parameters())
        return _count_correct(z, labels) / len(labels)

    def loss(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the mean cross-entropy: 0 is perfect, and a constant 0.5 gives 0.693."""
        samples, labels, _ = _validate_dataset(X, y, self)
        return _compute_loss(_compute_logits(samples, self._get_parameters()), labels)

    def at(self, epoch: int) -> Model:
        """Return the model as it was after this many epochs. Epoch 0 is the start."""
        epoch = _validate_integer("epoch", epoch, 0, len(self.history) - 1)
        return _build_model(self.history[: epoch + 1], self.classes, self._feature_names)

    def _get_parameters(self) -> Array:
        return np.concatenate([self.w, [self.b]])

    def __repr__(self) -> str:
        names = _format_feature_names(self._feature_names, len(self.w))
        terms = [f"{w:.6g}*{name}" for w, name in zip(self.w, names)]
        z = " + ".join([*terms, f"{self.b:.6g}"]).replace("+ -", "- ")
        negative, positive = self.classes
        is_unchanged = np.array_equal(self._get_parameters(), self.history[-1])
        summary = self._training_summary if is_unchanged else ", then modified"
        return (
            f"Boundary: {z} = 0\n"
            f"Predicts {negative!r} where this sum is below 0, else {positive!r}\n"
            f"Gives the probability of {positive!r}\n"
            f"Epochs: {len(self.history) - 1:,}{summary}"
        )


def _build_model(
    history: Array, classes: Classes, feature_names: FeatureNames, training_summary: str = ""
) -> Model:
    model = Model(history[-1, :-1], history[-1, -1])
    model.history = history
    model.classes = classes
    model._feature_names = feature_names
    model._training_summary = training_summary
    return model


@np.errstate(all="ignore")
def _compute_logits(X: Array, parameters: Array) -> Array:
    """Return z = w . x + b for each row, where parameters is (w1, w2, ..., b)."""
    z: Array = X @ parameters[:-1] + parameters[-1]
    if not np.isfinite(z).all():
        raise ValueError("w . x + b overflowed. Use other units for X, or a smaller rate.")
    return z


def _count_correct(z: Array, y: Array) -> int:
    return int(np.sum((z >= 0) == y))


def _format_metrics(z: Array, y: Array, classes: Classes) -> str:
    """Return the lines of a printed model that give its training loss and accuracy."""
    loss = _compute_loss(z, y)
    correct_count = _count_correct(z, y)
    positive_rate = y.mean()
    negative_rate = 1 - positive_rate
    majority_class = classes[int(positive_rate > 0.5)]
    text = (
        f"\nTraining loss: {loss:.4g}"
        f"\nTraining accuracy: {correct_count / len(y):.1%} ({correct_count:,} of {len(y):,})"
        f"\nBaseline accuracy (always {majority_class!r}): {max(positive_rate, negative_rate):.1%}"
    )
    baseline_loss = -positive_rate * np.log(positive_rate) - negative_rate * np.log(negative_rate)
    if loss > baseline_loss + 0.1:
        text += "\nThe loss is worse than the baseline's. Try train(X, y) with no options."
    return text


# ---- Data sets ----


def example_data() -> tuple[Array, Array]:
    """Return X and y for the homework's 20 published points (the README has the credit)."""
    X = np.array([
        [23.56666375, 37.35435583], [25.09075631, 26.14989834], [47.12803743, 1.75216991],
        [5.8850233, 26.70968015], [39.49089641, 1.33685583], [16.8659462, 23.60078884],
        [9.44996442, 24.64790623], [10.05850374, 47.900654], [36.45182739, 30.20381661],
        [11.74453997, 22.00034265], [78.19518409, 75.20267327], [99.49470411, 57.68395067],
        [66.32145363, 65.05356895], [73.78367965, 59.25574098], [57.99214184, 86.86977068],
        [62.30056474, 94.68262277], [97.47532927, 68.93671045], [75.63052221, 89.87274462],
        [62.84388756, 78.86753854], [66.49887471, 65.03568956],
    ])  # fmt: skip
    return X, np.repeat([0, 1], 10)


def make_clusters(
    n_per_class: int = 10, *, gap: float = 4, seed: int | None = None
) -> tuple[Array, Array]:
    """Return X and y for two square clusters between 0 and 100, with n_per_class points each.

    A negative `gap` overlaps them. The same `seed` gives the same points; None gives new ones.
    """
    n = _validate_integer("n_per_class", n_per_class, 1, 10_000_000)
    if not -100 <= gap < 100:
        raise ValueError(f"gap must be at least -100 and below 100; got {gap}.")
    X = np.random.default_rng(seed).uniform(0, 50 - gap / 2, size=(2 * n, 2))
    X[n:] += 50 + gap / 2
    return X, np.repeat([0, 1], n)


# ---- Plots ----

_CLASS_STYLES = [("o", "#0072b2"), ("s", "#d55e00")]
_REGION_COLORS = "#a6cee4 #bcdaeb #d3e6f1 #eaf3f8 #fdf5e6 #fbebcc #f8e0b3 #f6d699".split()
_CHINESE_FONTS = "YaHei,SimHei,Sans GB,Arial Unicode,CJK SC,Sans CJK,Sans SC,WenQuanYi".split(",")


def plot_data(X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot class 0 as blue circles and class 1 as orange squares, on `ax` or a new figure."""
    return _add_legend(_draw_samples(X, y, None, ax))


def plot_boundary(
    model: Model,
    X: ArrayLike,
    y: ArrayLike,
    *,
    points: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the data, the decision boundary, and new `points` as triangles.

    A darker background means a more confident prediction.
    """
    ax = _draw_samples(X, y, model, ax)
    if points is not None:
        queries = np.atleast_2d(_validate_samples(points, model, "points"))
        y_values = queries[:, 1] if len(model.w) == 2 else model.probability(queries)
        ax.plot(queries[:, 0], y_values, "k^", ms=10, mec="white", zorder=4, label="new point")
    x1, x2 = _make_grid(ax)
    w1, w2 = np.append(model.w, 0)[:2]
    z = w1 * x1 + w2 * x2[:, None] + model.b
    levels = [min(z.min(), -4), -3, -2, -1, 0, 1, 2, 3, max(z.max(), 4)]
    data_limits = ax.dataLim.frozen()
    ax.contourf(x1, x2, z, levels, colors=_REGION_COLORS, zorder=0)
    ax.dataLim = data_limits  # Only the points may set the axis limits.
    if len(model.w) == 1:
        _add_curve(ax, x1, model.probability(x1), "#009e73")
    is_visible = _draw_boundary(ax, model, x1, x2, "black", label="boundary")
    return _add_legend(ax, note="" if is_visible else "The boundary is outside the view, or w = 0")


def plot_history(model: Model, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot the decision boundary at 20 evenly spaced epochs. Later ones are darker."""
    ax = _draw_samples(X, y, model, ax)
    x1, x2 = _make_grid(ax)
    epochs = _select_epochs(model, 20)[1:] or [0]
    color_scale = cm.ScalarMappable(colors.Normalize(0, max(epochs[-1], 1)), "viridis_r")
    hidden_count = 0
    for epoch, rgba in zip(epochs, color_scale.to_rgba(np.array(epochs))):
        color = colors.to_hex(rgba)
        if len(model.w) == 1:
            _add_curve(ax, x1, model.at(epoch).probability(x1), color)
        elif not _draw_boundary(ax, model.at(epoch), x1, x2, color):
            hidden_count += 1
    ax.figure.colorbar(color_scale, ax=ax, label="epoch", ticks=ticker.MaxNLocator(5, integer=True))
    note = f"{hidden_count} of {len(epochs)}: outside the view, or w = 0"
    return _add_legend(ax, note if hidden_count else "")


def plot_loss(model: Model, X: ArrayLike, y: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot the loss against the epoch, on a log scale if it changes a hundredfold."""
    samples, labels, _ = _validate_dataset(X, y, model)
    interval_count = min(max(2_000_000 // len(samples), 20), 1_000)  # Large data is slower.
    epochs = _select_epochs(model, interval_count)
    losses = [_compute_loss(_compute_logits(samples, row), labels) for row in model.history[epochs]]
    ax = _prepare_axes(ax, "epoch", "loss")
    ax.plot(epochs, losses, marker="." if len(epochs) <= 21 else "")
    ax.locator_params(axis="x", integer=True, nbins=5)
    if max(losses) > 100 * min(losses) > 0:
        ax.set(yscale="log", ylabel="loss (log scale)")
        ax.yaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()
    return ax


def _select_epochs(model: Model, interval_count: int) -> list[int]:
    """Return up to interval_count + 1 evenly spaced epochs, from the first to the last."""
    last_epoch = len(model.history) - 1
    return sorted({round(i * last_epoch / interval_count) for i in range(interval_count + 1)})


def _draw_samples(X: ArrayLike, y: ArrayLike, model: Model | None, ax: Axes | None) -> Axes:
    """Draw the rows of X. With one feature, the vertical axis is the probability."""
    samples, labels, classes = _validate_dataset(X, y, model)
    feature_count = samples.shape[1]
    if feature_count > 2:
        hint = "Select two of them, or use plot_loss."
        raise ValueError(f"X must have 1 or 2 features for this plot; got {feature_count}. {hint}")
    names = model._feature_names if model and model._feature_names else _get_feature_names(X)
    axis_labels = _format_feature_names(names, feature_count)
    if feature_count == 1:
        samples = np.column_stack([samples, labels])
        axis_labels.append(f"probability of class {classes[1]}")
    ax = _prepare_axes(ax, *axis_labels)
    size = min(1 + 70 / len(samples) ** 0.5, 7)  # Many points need small, transparent markers.
    alpha = min(0.1 + 10_000 / len(samples), 1)
    for class_index, (marker, color) in enumerate(_CLASS_STYLES):
        x1, x2 = samples[labels == class_index].T
        label = f"class {classes[class_index]}"
        ax.plot(x1, x2, marker, color=color, markersize=size, alpha=alpha, mew=0, label=label)
    ax.margins(0.05, 0.16, tight=False)  # Space for the legend.
    return ax


def _make_grid(ax: Axes) -> Iterator[Array]:
    """Yield x1 and x2 values within the axis limits. Quantiles of the data suit a log scale."""
    points = np.concatenate([line.get_xydata() for line in ax.lines])
    for column, (low, high) in zip(points.T, [ax.get_xbound(), ax.get_ybound()]):
        quantiles = np.sort(column)[:: len(column) // 50 + 1]
        visible_quantiles = quantiles[(low < quantiles) & (quantiles < high)]
        yield np.union1d(np.linspace(low, high, 100), visible_quantiles)


@np.errstate(all="ignore")  # A weight can be 0.
def _draw_boundary(
    ax: Axes, model: Model, x1: Array, x2: Array, color: str, label: str | None = None
) -> bool:
    """Connect the points where z = 0 intersects the grid. Return whether there are any."""
    w1, w2 = np.append(model.w, 0)[:2]
    x_values = np.append(x1, -(w2 * x2 + model.b) / w1)
    y_values = np.append(-(w1 * x1 + model.b) / w2, x2)
    is_visible = (x1[0] <= x_values) & (x_values <= x1[-1])
    is_visible &= (x2[0] <= y_values) & (y_values <= x2[-1])
    if not is_visible.any():
        return False
    x_values, y_values = x_values[is_visible], y_values[is_visible]
    order_along_line = np.argsort(w2 * x_values - w1 * y_values)
    _add_curve(ax, x_values[order_along_line], y_values[order_along_line], color, label)
    return True


def _add_curve(ax: Axes, x1: Array, x2: ArrayLike, color: str, label: str | None = None) -> None:
    """Draw a curve as ax.plot does, but keep the axis limits."""
    ax.add_artist(Line2D(x1, x2, color=color, label=label))


def _prepare_axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """Return `ax` or new axes, with labels that render literally, even with a $ or in Chinese."""
    if ax is None:
        _, ax = plt.subplots(gridspec_kw={"left": 0.16})  # Space for long tick labels.
    families = [*ax.title.get_fontfamily(), *_find_chinese_font()]
    ax.title.set_fontfamily(families)
    ax.set_xlabel(xlabel, parse_math=False, family=families)
    ax.set_ylabel(ylabel, parse_math=False, family=families)
    return ax


@functools.cache
def _find_chinese_font() -> list[str]:
    """Return a list of one font family that has Chinese glyphs, or an empty list."""
    installed = font_manager.fontManager.ttflist
    names = sorted({font.name for font in installed})
    families = [name for keyword in _CHINESE_FONTS for name in names if keyword in name][:1]
    fonts = [font for font in installed if font.name in families]
    regular = min(fonts, key=lambda font: abs(int(font.weight) - 400), default=None)
    if regular and regular.weight != 400:  # matplotlib logs a warning if this weight is missing.
        installed.append(dataclasses.replace(regular, weight=400))
    return families


def _add_legend(ax: Axes, note: str = "") -> Axes:
    handles, _ = ax.get_legend_handles_labels()
    unique_handles = {handle.get_label(): handle for handle in handles}.values()
    legend = ax.legend(
        handles=unique_handles,
        loc="upper center",
        ncols=4,
        fontsize="small",
        columnspacing=0.6,
        handlelength=0.8,
    )
    for text in legend.get_texts():
        text.set_fontfamily(ax.title.get_fontfamily())
        text.set_parse_math(not text.get_text().startswith("class "))  # A label may have a $.
    for line in legend.get_lines():
        line.set(markersize=7, alpha=1)
    if note:
        ax.text(0.5, 0.03, note, transform=ax.transAxes, ha="center", size=8, backgroundcolor="w")
    return ax


# ---- Standardization and Newton's method ----

_SGD_ONLY = " (SGD only)"
_CONVERGED = ", then Newton's method (converged)"
_STOPPED_EARLY = ", then Newton's method (stopped early)"


def _standardize_features(X: Array, enabled: bool) -> tuple[Array, Array, Array]:
    """Return (X - mean) / std, mean and std. A constant column becomes zeros."""
    if not enabled:
        return X, np.zeros_like(X[0]), np.ones_like(X[0])
    minimum = X.min(axis=0)
    span = X.max(axis=0) - minimum
    is_varying = span > 8 * np.spacing(abs(minimum))  # 0.3 and 0.1 + 0.2 differ only by rounding.
    X_std = np.subtract(X, minimum, order="C")
    X_std /= np.where(is_varying, span, np.inf)  # From 0 to 1, so that squares cannot overflow.
    scaled_mean = X_std.mean(axis=0)
    X_std -= scaled_mean
    sum_of_squares = np.einsum("ij,ij->j", X_std, X_std)  # einsum makes no copy of X_std.
    scaled_std = np.where(is_varying, np.sqrt(sum_of_squares / len(X)), 1)
    X_std /= scaled_std
    return X_std, minimum + span * scaled_mean, np.where(is_varying, span * scaled_std, 1)


def _refine_with_newton(X: Array, y: Array, parameters: Array) -> tuple[Array, str]:
    """Minimize the loss by Newton's method. Return the parameters and the convergence status."""
    row_count, feature_count = X.shape
    z = _compute_logits(X, parameters)
    total_loss = _compute_loss(z, y) * row_count
    would_overfit = total_loss <= 3 * (feature_count - 2)
    if would_overfit or _count_correct(z, y) == row_count:
        return parameters, _SGD_ONLY
    loss_at_zero = math.log(2) * row_count
    if total_loss > loss_at_zero:  # As on XOR.
        parameters, z, total_loss = np.zeros_like(parameters), np.zeros(row_count), loss_at_zero
    iterates = [(parameters, total_loss)]
    for _ in range(200):
        if _count_correct(z, y) == row_count:  # Linearly separable data has no minimum.
            return _shrink_weights(X, parameters), _STOPPED_EARLY
        step, predicted_decrease = _compute_newton_step(X, y, np.asarray(sigmoid(z)))
        while predicted_decrease > 1e-14:
            new_z = _compute_logits(X, parameters - step)
            new_total_loss = _compute_loss(new_z, y) * row_count
            if new_total_loss < total_loss:
                break
            step, predicted_decrease = step / 2, predicted_decrease / 2
        if not predicted_decrease > 1e-14:
            break
        parameters, z, total_loss = parameters - step, new_z, new_total_loss
        iterates.append((parameters, total_loss))
    # Near a minimum, Newton's method converges within a few steps. A longer plateau means that it
    # was only growing more confident about correct samples, so the plateau's first iterate is used.
    plateau = [iterate for iterate, loss in iterates if loss < total_loss + 0.02]
    if len(plateau) <= 5:
        return parameters, _CONVERGED
    return _shrink_weights(X, plateau[0]), _STOPPED_EARLY


def _shrink_weights(X: Array, parameters: Array) -> Array:
    """Keep the boundary, but limit the median sample's odds to about n to 1, for n samples."""
    max_logit = math.log(len(X) + 1)
    median_logit = float(np.median(abs(_compute_logits(X, parameters))))
    return parameters if median_logit <= max_logit else parameters * (max_logit / median_logit)


def _compute_newton_step(X: Array, y: Array, a: Array) -> tuple[Array, float]:
    """Return the Newton step (inverse Hessian times gradient) and the predicted loss decrease."""
    errors = a - y
    hessian_weights = a * (1 - a) + 1e-30
    weighted_mean = hessian_weights @ X / hessian_weights.sum()  # Centering decouples w from b.
    feature_count = X.shape[1]
    gradient = np.zeros(feature_count)
    hessian = np.zeros((feature_count, feature_count))
    for offset in range(0, len(X), 2_000):  # In chunks, to avoid a copy of X.
        chunk = slice(offset, offset + 2_000)
        centered = X[chunk] - weighted_mean
        gradient += errors[chunk] @ centered
        centered *= np.sqrt(hessian_weights[chunk, None])
        hessian += centered.T @ centered
    scale = np.sqrt(hessian.diagonal()) + 1e-8  # Keeps the precision of a column with outliers.
    hessian /= np.outer(scale, scale)
    hessian += 1e-13 * np.eye(feature_count)  # Otherwise duplicate columns make it singular.
    w_step = np.linalg.solve(hessian, gradient / scale) / scale
    b_step = errors.sum() / hessian_weights.sum()
    predicted_decrease = (w_step @ gradient + b_step * errors.sum()) / len(X)
    return np.append(w_step, b_step - w_step @ weighted_mean), predicted_decrease


# ---- Input validation ----


def _resolve_hyperparameters(
    X: Array, rate: float | str, epochs: int | str, start: ArrayLike | None, standardize: bool
) -> tuple[float, int, Array]:
    """Return the validated rate, epochs and start, with their defaults applied."""
    row_count, feature_count = X.shape
    parameter_count = feature_count + 1
    if epochs == "auto":
        # A limit of 50 is early stopping: more epochs make a small sample overconfident.
        min_epochs, max_epochs = (1, 50) if rate == "auto" else (2, 1_000)
        epochs = min(max(20_000 // row_count, min_epochs), max_epochs)
    if rate == "auto":
        if start is not None or not standardize:
            raise ValueError(
                "rate must be a number with start or standardize=False; got 'auto'. Add rate=0.01."
            )
        rate = 0.3 / (feature_count + 10)
    if not (isinstance(rate, Real) and 0 < float(rate) < math.inf):
        raise ValueError(f"rate must be a positive number or 'auto'; got {rate!r}.")
    epochs = _validate_integer("epochs", epochs, 1, 10**8 // parameter_count)  # 800 MB of history.
    start = np.zeros(parameter_count) if start is None else _validate_floats("start", start).ravel()
    if len(start) != parameter_count:
        raise ValueError(f"start must have {parameter_count} values (w, then b); got {len(start)}.")
    return float(rate), epochs, start


def _validate_integer(name: str, value: object, low: int, high: int) -> int:
    if not (isinstance(value, Real) and low <= float(value) <= high and value % 1 == 0):
        raise ValueError(f"{name} must be an integer from {low} to {high:,}; got {value!r}.")
    return int(float(value))


_TEXT_VALUE_HINT = (
    "If it is a number, write each like 1200.5, with no comma or unit. "
    "If it marks a missing value, remove that row. "
    "If the column holds categories, use dropna, then encode it with pd.get_dummies."
)


def _validate_floats(name: str, data: object) -> Array:
    """Return data as finite floats, in at most two dimensions."""
    values = _convert_to_array(name, data)
    if values.ndim > 2 or values.size == 0:
        requirement = "be non-empty, with at most 2 dimensions"
        raise ValueError(f"{name} must {requirement}; got shape {values.shape}.")
    try:
        floats = values.astype(float, copy=False)
    except TypeError, ValueError:
        floats = np.vectorize(_parse_float_or_nan)(values)
    if not np.isfinite(floats).all():
        row, column = np.argwhere(~np.isfinite(np.column_stack([floats])))[0]
        cell = np.column_stack([values]).item(row, column)
        value = reprlib.repr(cell)
        names = _get_feature_names(data)
        location = f"row {row}, column {repr(names[column]) if names else column} (0-based)"
        hint = _TEXT_VALUE_HINT if isinstance(cell, str) else "Fix or remove that row."
        raise ValueError(f"{name} must be numeric and finite; got {value} at {location}. {hint}")
    return floats


def _convert_to_array(name: str, data: object) -> Array:
    """Return data as an array of any dtype."""
    try:
        values = np.asarray(_fill_masked_with_nan(data))
    except ValueError:  # Ragged rows, or a list in place of one number.
        values = np.asarray(data, dtype=object)
        lengths = [len(np.array(row, dtype=object, ndmin=1)) for row in values]
        expected_length, _ = Counter(lengths).most_common(1)[0]
        for row, length in enumerate(lengths):
            if length != expected_length:
                raise ValueError(
                    f"{name} must have {expected_length} value(s) in each row; "
                    f"got {length} at row {row} (0-based)."
                ) from None
    if values.ndim == 0 and isinstance(data, Iterable) and values.dtype == object:
        requirement = "be a list, an array or a data frame"
        raise ValueError(f"{name} must {requirement}; got a {type(data).__name__}.")
    # Complex numbers and dates would convert to floats silently, but their strings do not.
    return values.astype(str) if values.dtype.kind in "cmM" else values


def _parse_float_or_nan(value: str) -> float:
    try:
        return float(value)
    except TypeError, ValueError:
        return math.nan


def _fill_masked_with_nan(data: object) -> object:
    """Return data with nan for each masked value. np.asarray would discard the mask."""
    if hasattr(data, "recordmask"):
        return np.ma.array(data, dtype=object).filled(np.nan)
    return data


def _get_feature_names(X: object) -> FeatureNames:
    """Return the column names of a pandas or polars frame or series. Other data has none."""
    if hasattr(X, "columns"):
        return tuple(X.columns)
    name = getattr(X, "name", None)
    return () if name in (None, "") else (name,)


def _format_feature_names(names: FeatureNames, feature_count: int) -> list[str]:
    formatted = [name if isinstance(name, str) else f"column {name}" for name in names]
    return formatted or [f"x{j + 1}" for j in range(feature_count)]


def _select_features(X: object, expected_names: FeatureNames, name: str) -> object:
    """Return the expected columns of X, in their order. Data with no names stays as it is."""
    is_row = _is_row_series(X, expected_names)
    actual_names = tuple(getattr(X, "index", [])) if is_row else _get_feature_names(X)
    if not expected_names or not actual_names or actual_names == expected_names:
        return X
    if missing := [*set(expected_names) - set(actual_names)]:
        raise ValueError(
            f"{name} must have the model's columns; got {reprlib.repr(actual_names)}, "
            f"missing {reprlib.repr(missing)}. For one row, use .iloc[[i]]."
        )
    return X[list(expected_names)]  # type: ignore[index]


def _validate_samples(X: object, model: Model | None, name: str = "X") -> Array:
    """Return X as a 2-D array, or as a 1-D array if it is a single sample."""
    expected_names = model._feature_names if model else ()
    is_row = _is_row_series(X, expected_names)
    X = _select_features(X, expected_names, name)
    columns = _get_feature_names(X)
    if len(set(columns)) < len(columns):
        duplicate, count = Counter(columns).most_common(1)[0]
        raise ValueError(f"{name} must have unique column names; got {duplicate!r} {count} times.")
    samples = _validate_floats(name, X)
    if samples.ndim < 2 and not is_row and (model is None or len(model.w) == 1):
        samples = samples[..., None]  # With one feature, a number is a sample and a list is many.
    feature_count = samples.shape[-1] if samples.ndim else 1
    if model and feature_count != len(model.w):
        raise ValueError(
            f"{name} must have the model's {len(model.w)} feature(s); got {feature_count}. "
            "Give one row for each sample."
        )
    return samples


def _is_row_series(X: object, feature_names: FeatureNames) -> bool:
    """Return whether X is a pandas row, which has the feature names in its index."""
    is_series = hasattr(X, "iloc") and not hasattr(X, "columns")
    if not is_series or not feature_names or _get_feature_names(X) == feature_names:
        return False
    index = set(getattr(X, "index", []))
    return index == set(feature_names) or any(isinstance(name, str) for name in index)


def _validate_dataset(
    X: object, y: object, model: Model | None = None
) -> tuple[Array, Array, Classes]:
    """Return X as a 2-D array, y encoded as 0 and 1, and the two classes."""
    samples = _validate_samples(X, model)
    has_indexes = samples.ndim == 2 and hasattr(X, "iloc") and hasattr(y, "iloc")
    samples = np.atleast_2d(samples)
    labels = np.asarray(_fill_masked_with_nan(y))
    if labels.dtype.kind not in "biufO":  # As a string, a missing label would become "nan".
        labels = np.asarray(y, dtype=object)
    if labels.size != len(samples) or labels.squeeze().ndim > 1:
        raise ValueError(
            f"y must have one label for each of the {len(samples)} rows of X; "
            f"got shape {labels.shape}."
        )
    if has_indexes and not X.index.equals(y.index):  # type: ignore[attr-defined]
        raise ValueError(
            "X and y must have the same index. If X was rebuilt (by a scaler or reset_index) "
            "and its rows are still in y's order, use y.to_numpy(). If X kept its own index "
            "through sorting or filtering, use y.loc[X.index]."
        )
    labels = labels.ravel()
    unique_labels = _find_unique_labels(labels, y)
    classes = model.classes if model else tuple(unique_labels)
    if len(classes) != 2 or not set(unique_labels) <= set(classes):
        expected = f"only the model's classes {classes}" if model else "exactly 2 classes"
        actual = f"{len(unique_labels)}: {reprlib.Repr(maxstring=100).repr(unique_labels)}"
        raise ValueError(f"y must have {expected}; got {actual}.")
    return samples, (labels == classes[1]).astype(float), classes


def _find_unique_labels(labels: Array, y: object) -> list[Hashable]:
    """Return the distinct labels, sorted or in the order of an ordered pandas categorical."""
    unique = [v.item() if isinstance(v, np.generic) else v for v in set(labels.tolist())]
    if any(map(_is_missing, unique)):
        row = [_is_missing(label) for label in labels].index(True)
        raise ValueError(
            f"y must have no missing labels; got one at row {row} (0-based). "
            "Fix or remove that row."
        )
    for dtype in np.ravel(getattr(y, "dtypes", getattr(y, "dtype", []))):
        if getattr(dtype, "ordered", False):
            return [label for label in dtype.categories if label in unique]
    return sorted(unique, key=lambda label: (isinstance(label, str), label))


def _is_missing(label: object) -> bool:
    if isinstance(label, str):
        return not label.strip()
    return str(label) in ("None", "nan", "NaN", "NaT", "<NA>", "inf", "-inf")


def _reject_label_leakage(
    X: object, y: object, samples: Array, labels: Array, classes: Classes
) -> None:
    """Raise a ValueError if a feature repeats the label, which would score a false 100%."""
    names, y_names = _get_feature_names(X), _get_feature_names(y)
    row_count, feature_count = samples.shape
    one_sample_per_class = samples[[labels.argmin(), labels.argmax()]]
    for j, (value_0, value_1) in enumerate(one_sample_per_class.T.tolist()):
        if names and y_names:
            # pandas.get_dummies turns the column "bought" into "bought_yes".
            is_suspect = str(names[j]).startswith(str(y_names[0])) and value_0 != value_1
        else:  # In a short table, such as a truth table, a real feature can equal y.
            is_suspect = (value_0, value_1) == classes and row_count >= 20 and feature_count > 1
        if is_suspect and np.array_equal(samples[:, j], np.where(labels, value_1, value_0)):
            raise ValueError(
                f"X must not contain the label y; got it in column {names[j] if names else j!r}. "
                "Drop that column. If it is a real feature, give it a pandas name unlike y's."
            )


# ---- Speed and progress ----


def _pack_vectors(X: Array, w: Array) -> tuple[Samples, Vector, DotProduct]:
    """Return the samples, w, and their dot product, in the form that Python handles fastest.

    One or two features fit in a complex number, which is five times faster than an array.
    """
    if X.shape[1] > 2:
        return X, w, lambda w, x: float(w.dot(x))
    basis = np.array([1, 1j])[: X.shape[1]]
    return (X @ basis).tolist(), complex(w @ basis), lambda w, x: (w.conjugate() * x).real


def _unpack_parameters(w: Vector, b: float, feature_count: int) -> Array | tuple[float, ...]:
    """Invert _pack_vectors, and return w1, w2, ..., b."""
    if isinstance(w, Array):
        return np.append(w, b)
    return (w.real, w.imag, b) if feature_count == 2 else (w.real, b)


def _iterate_with_progress(epochs: int) -> Iterator[int]:
    """Count the epochs from 1. On a terminal, show a long run's progress, and erase it at the end.

    A notebook or a log file would keep the text, so it gets none.
    """
    is_terminal = sys.stderr and sys.stderr.isatty()
    last_update, status = time.monotonic(), ""
    for epoch in range(1, epochs + 1):
        if is_terminal and time.monotonic() > last_update + 2:
            last_update, status = time.monotonic(), f"Epoch {epoch:,} of {epochs:,}"
            print(status, end="\r", file=sys.stderr, flush=True)
        yield epoch
    if status:
        print(" " * len(status), end="\r", file=sys.stderr, flush=True)


if __name__ == "__main__":  # The homework, with no browser: python linclf.py
    X, y = example_data()
    model = train(X, y, rate=0.01, epochs=20000, start=(1, 1, 40), standardize=False, shuffle=False)
    print(" epoch        w1        w2         b")
    for epoch in range(1_000, 20_001, 1_000):
        print(f"{epoch:6}" + "".join(f"{value:10.4f}" for value in model.history[epoch]))
    print(f"(55, 55): a = {model.probability([55, 55]):.4f}, so class {model.predict([55, 55])}")
    figure = plt.figure(figsize=(11, 9), layout="constrained")
    plot_data(X, y, ax=figure.add_subplot(221, title="The data"))
    plot_history(model, X, y, ax=figure.add_subplot(222, title="20 decision boundaries"))
    plot_boundary(model, X, y, ax=figure.add_subplot(223, title="The final decision boundary"))
    plot_boundary(model, X, y, points=[55, 55], ax=figure.add_subplot(224, title="A new point"))
    figure.savefig("homework.png")
    print("The plots are in homework.png")
