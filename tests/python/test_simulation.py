"""Problems that are stated in Python reach their exact solutions."""

import gc
import threading

import nablacl
import numpy as np
import pytest
from nablacl import Grid, InputError, Problem, Simulation, ops
from numpy.testing import assert_allclose

PLANE = Grid([16, 12], 2 * np.pi)
X, Y = PLANE.coordinates
VORTICES = np.array([np.sin(X) * np.cos(Y), -np.cos(X) * np.sin(Y)])


def flow():
    problem = Problem(PLANE)
    nu, u = problem.parameter("nu", 0.1), problem.field("u", VORTICES)
    problem.evolve(u, ops.project(ops.cross(u, ops.curl(u))) + nu * ops.lap(u))
    return Simulation(problem, step=0.1), u


def test_parameters_and_fields_change_between_steps():
    simulation, u = flow()
    simulation.advance_to(1)
    simulation.set_parameter("nu", 0.3)
    simulation.step(10)
    assert (simulation.steps, simulation.time) == (20, pytest.approx(2))
    assert_allclose(simulation["u"], np.exp(-0.8) * VORTICES, atol=1e-14)
    assert simulation.measure("mean(u.x^2)", ops.mean(u @ u)) == pytest.approx(np.exp(-1.6) * np.array([0.25, 0.5]))
    k, energy = simulation.spectrum(u, along="x")
    assert_allclose(energy, (k == 1) * np.exp(-1.6) / 4, atol=1e-15)

    simulation["u"] = np.asfortranarray(2 * VORTICES + [np.sin(X) + 0 * Y, 0 * X * Y])  # the projection removes sin x
    simulation.advance_to(3)
    assert_allclose(simulation[u], 2 * np.exp(-0.6) * VORTICES, atol=1e-14)


def test_operators_are_those_of_the_text():
    problem = Problem(PLANE)
    x, y = problem.x, problem.y
    typed = np.float64(2) ** np.sin(x) / (3 - np.arctan(y)) * (1 < x) + abs(-y) * np.greater(y, x) - "x^2"
    assert_allclose(Simulation(problem)[typed], 2 ** np.sin(X) / (3 - np.arctan(Y)) * (1 < X) + Y * (Y > X) - X**2)
    with pytest.raises(TypeError, match="neither true nor false"):
        _ = 0 < x < 1


def test_a_complex_ensemble_in_single_precision():
    line = Grid(16, "2*pi")
    waves = np.exp(1j * np.arange(1, 4)[:, None] * line.axes[0])
    problem = Problem(line, members=3, precision=np.float32)
    problem.parameter("growth", [0, 0.5, 1000])
    problem.field("psi", waves)
    problem.evolve("psi", "i*lap(psi) + growth*psi")
    simulation = Simulation(problem, step=0.1, stepper="etdab2")
    simulation.advance_to(1)
    assert list(simulation.stopped_members) == [2]
    assert simulation["psi"].dtype == np.complex64
    assert_allclose(simulation["psi"][:2], waves[:2] * np.exp([[-1j], [0.5 - 4j]]), atol=1e-5)
    simulation.set_parameter("growth", 0)
    simulation["psi"] = waves[1]
    simulation.advance_to(2)
    assert_allclose(simulation["psi"], [waves[1] * np.exp(-4j)] * 3, atol=1e-5)


def test_walls():
    problem = Problem(Grid(16, 1, basis="chebyshev"))
    temperature = problem.field("T", 0)
    problem.evolve(temperature, ops.lap(temperature))
    problem.walls(lower=[(temperature, 1)], upper="dx(T) + T = 0")
    simulation = Simulation(problem, step=0.1)
    simulation["T"] = 5
    simulation.advance_to(10)
    assert_allclose(simulation["T"], 1 - problem.grid.axes[0] / 2, atol=1e-12)


def test_a_blow_up_is_an_exception():
    problem = Problem(Grid(8, 1))
    problem.evolve(problem.field("u", 1), "u^2")
    with pytest.raises(nablacl.BlowUpError, match="'u' is no longer finite"):
        Simulation(problem, step=0.1).advance_to(5)


def test_mistakes_are_named():
    simulation, u = flow()
    other = Problem(PLANE)
    other.field("A", [[1, 0], [0, 1]])
    other.field("v", [0, 0])
    with pytest.raises(InputError, match="2 values"):
        other.parameter("c", [1, 2])
    assert Simulation(other).measure(other.parameter("c", 3)) == 3
    for message, call in [
        ("did you mean 'lap'", lambda: simulation["lapp(u)"]),
        ("another problem", lambda: u * other.x),
        (r"shape \(12, 16\), not \(16, 12\)", lambda: other.field("a", VORTICES[0].T)),
        (r"shape \(2, 12, 16\)", lambda: simulation.__setitem__("u", VORTICES[0])),
        ("complex values", lambda: simulation.__setitem__("u", 1j * VORTICES)),
        ("not finite", lambda: simulation.__setitem__(u, np.nan)),
        ("not a field", lambda: simulation.__setitem__("nu", 1)),
        ("symmetric", lambda: Simulation(other).__setitem__("A", np.arange(4.0).reshape(2, 2, 1, 1))),
        ("start it from an array", lambda: Simulation(other).__setitem__("v", VORTICES)),
        ("masked", lambda: other.field("a", np.ma.masked_less(VORTICES[0], 0))),
        ("component", lambda: u.z),
        ("cannot step", lambda: simulation.advance_to(-1)),
        ("2 values", lambda: simulation.set_parameter("nu", [1, 2])),
        ("chebyshev", lambda: Grid(8, 1, basis="chebychev")),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_threads_share_a_simulation_that_outlives_its_parts():
    simulation, u = flow()
    del u
    gc.collect()

    def work():
        for _ in range(20):
            simulation.step()
            simulation["u"]

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert simulation.steps == 60
    assert_allclose(simulation["u"], np.exp(-1.2) * VORTICES, atol=1e-14)
