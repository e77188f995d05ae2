"""The functions of the equation language, on expressions. `call` reaches those that have no name here."""

from collections.abc import Callable

from . import _expressions
from ._expressions import Expr, Value

call = _expressions.call


def _function(name: str, meaning: str) -> Callable[..., Expr]:
    def function(*arguments: Value) -> Expr:
        return call(name, *arguments)

    function.__name__, function.__doc__ = name, meaning
    return function


dx = _function("dx", "The derivative along x.")
dy = _function("dy", "The derivative along y.")
dz = _function("dz", "The derivative along z.")
lap = _function("lap", "The Laplacian.")
grad = _function("grad", "The gradient. For a vector u, grad(u).xy is the derivative of u.y along x.")
div = _function("div", "The divergence; of a tensor, over its first index.")
curl = _function("curl", "The curl. In 2-D a scalar stands for a vector along z.")
dot = _function("dot", "dot(a, b) contracts the adjacent indices, without conjugation.")
cross = _function("cross", "The cross product.")
advect = _function("advect", "advect(u, f) is (u·∇)f.")
inv_lap = _function(
    "inv_lap", 'Solves ∇²φ = f. Between Chebyshev walls it takes two conditions too, such as "slope(0)".'
)
inv_lap_free = _function(
    "inv_lap_free", "Solves ∇²φ = f in unbounded space, or unbounded along the coordinates that follow f."
)
project = _function("project", "Removes the gradient part of a vector.")
multiplier = _function("multiplier", "multiplier(symbol, f) multiplies each mode by an expression in the wavenumbers.")
solve = _function("solve", "solve(M, f) inverts a matrix, mode by mode or at each point.")
convolve = _function("convolve", "convolve(g, f), with f zero outside the box.")
periodic_convolve = _function("periodic_convolve", "periodic_convolve(g, f), with f periodic.")
outer = _function("outer", "The tensor of the products of two vectors' components.")
transpose = _function("transpose", "The transpose of a tensor.")
trace = _function("trace", "The trace of a tensor.")
det = _function("det", "The determinant of a tensor.")
inverse = _function("inverse", "The inverse of a tensor.")
mean = _function("mean", "The mean over the grid, or along the coordinates that follow: mean(f, problem.x).")
integral = _function("integral", "The integral over the box, or along the coordinates that follow.")
minimum = _function("min", "The least value over the grid or, of two arguments, at each point.")
maximum = _function("max", "The largest value over the grid or, of two arguments, at each point.")
where = _function("where", "where(c, a, b) is a where c is not 0, else b.")
re = _function("re", "The real part.")
im = _function("im", "The imaginary part.")
conj = _function("conj", "The complex conjugate.")
arg = _function("arg", "The phase.")
lower = _function("lower", "The values at the lower Chebyshev wall.")
upper = _function("upper", "The values at the upper Chebyshev wall.")
random = _function("random", "random(seed, E) is a Gaussian field whose variance is the integral of E(k).")
white_noise = _function("white_noise", "The same as random, drawn anew for each step: white in time.")
sin = _function("sin", "At each point.")
cos = _function("cos", "At each point.")
tan = _function("tan", "At each point.")
sinh = _function("sinh", "At each point.")
cosh = _function("cosh", "At each point.")
tanh = _function("tanh", "At each point.")
sech = _function("sech", "At each point.")
exp = _function("exp", "At each point.")
log = _function("log", "At each point.")
sqrt = _function("sqrt", "At each point.")
erf = _function("erf", "At each point.")
