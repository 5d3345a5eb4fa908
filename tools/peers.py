"""scikit-learn's results, which the tests, the benchmark and the survey compare linclf with."""

import warnings

from numpy import ndarray as Array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from tools.oracles import Parameters, compute_log_loss


def compute_sklearn_minimum_loss(X: Array, y: Array) -> float:
    """Return the lowest loss that two solvers reach with no regularization."""
    losses = []
    for solver in ("lbfgs", "newton-cg"):
        peer = LogisticRegression(alpha=0, solver=solver, tol=1e-10, max_iter=300)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            warnings.filterwarnings("ignore", "(?i).*line search")
            peer.fit(X, y)
        losses.append(compute_log_loss(X, y, peer.coef_[0], peer.intercept_[0]))
    return min(losses)


def fit_sklearn_default(X: Array, y: Array) -> Parameters:
    """Return w and b from StandardScaler and a default LogisticRegression, in the units of X."""
    scaler = StandardScaler()
    peer = LogisticRegression().fit(scaler.fit_transform(X), y)
    w = peer.coef_[0] / scaler.scale_
    return w, peer.intercept_[0] - w @ scaler.mean_
