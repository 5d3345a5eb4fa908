"""Other correct implementations of the functions that students write."""

import re
import textwrap

CORRECT_FORMS = {
    "in place": {
        "probability": "return sigmoid(np.sum(w * x) + b)",
        "loss": "a = sigmoid(X @ w + b); return -np.mean(y * np.log(a) + (1 - y) * np.log(1 - a))",
        "step": "e = y - probability(w, b, x); x *= rate * e; w += x; return [w, b + rate * e]",
    },
    "loops": {
        "probability": "import math\nreturn 1 / (1 + math.exp(-(w[0] * x[0] + w[1] * x[1] + b)))",
        "loss": """total = 0
for i in range(len(y)):
    a = probability(w, b, X[i])
    total -= np.log(a if y[i] == 1 else 1 - a)
return total / len(X)""",
        "step": """e = probability(w, b, x) - y
return [w[j] - rate * e * x[j] for j in range(2)], b - rate * e""",
    },
}


def replace_bodies(code, **bodies):
    """Return the code with another body for each of these functions."""
    for name, body in bodies.items():
        indented = textwrap.indent(body, "    ")
        code = re.sub(rf"(?m)(^def {name}\(.*\n)(    .*\n?)+", rf"\1{indented}\n", code)
    return code


def define_function(namespace, signature, body):
    exec(f"def {signature}:\n{textwrap.indent(body, '    ')}", namespace)
