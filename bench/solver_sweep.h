// Times another library's BiCGStab on the 5-point grid, at the sizes on the command line.
#ifndef PERFMODEL_BENCH_SOLVER_SWEEP_H
#define PERFMODEL_BENCH_SOLVER_SWEEP_H

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

using Vector = std::vector<double>;

// The Laplacian in CSR form, with a random right-hand side.
struct Grid {
    int side, rows;
    std::vector<int> starts, columns;
    Vector values, rhs;

    explicit Grid(int length) : side(length), rows(length * length), starts{0} {
        std::mt19937_64 random(1);
        std::uniform_real_distribution<double> uniform(-1, 1);
        columns.reserve(5 * static_cast<size_t>(rows));
        values.reserve(5 * static_cast<size_t>(rows));
        for (int row = 0; row < rows; row++) {
            add(row >= side, row - side, -1);
            add(row % side > 0, row - 1, -1);
            add(true, row, 4);
            add(row % side < side - 1, row + 1, -1);
            add(row + side < rows, row + side, -1);
            starts.push_back(static_cast<int>(columns.size()));
            rhs.push_back(uniform(random));
        }
    }

    // |b - A x| / |b|
    double residual(const Vector &x) const {
        double left = 0, whole = 0;
        for (int row = 0; row < rows; row++) {
            double difference = rhs[row];
            for (int at = starts[row]; at < starts[row + 1]; at++)
                difference -= values[at] * x[columns[at]];
            left += difference * difference;
            whole += rhs[row] * rhs[row];
        }
        return std::sqrt(left / whole);
    }

  private:
    void add(bool present, int column, double value) {
        if (!present)
            return;
        columns.push_back(column);
        values.push_back(value);
    }
};

// What a solver says of its own run.
struct Outcome {
    long iterations;
    double residual;
};

template <class Solver> double timed_solve(Solver &solver, int iterations, Outcome &outcome) {
    auto start = std::chrono::steady_clock::now();
    outcome = solver.solve(iterations);
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    if (outcome.iterations != iterations || !(outcome.residual > 1e-13))
        throw std::runtime_error("the solver converged or broke down before its last iteration");
    return seconds.count();
}

// The difference between a long and a short solve leaves out what a solve costs to start.
template <class Solver> double iteration_seconds(const Grid &grid) {
    const size_t least_repeats = 3, most_repeats = 31;
    const double budget_seconds = 0.3, long_solve_rows = 1e8;
    // Convergence takes more iterations than the grid has points on a side.
    int many =
        std::min({grid.side, 100, std::max(static_cast<int>(long_solve_rows / grid.rows), 12)});
    int few = std::max(many / 5, 1);
    Solver solver(grid);
    Outcome outcome{};
    timed_solve(solver, few, outcome);
    Vector samples;
    for (double spent = 0; samples.size() < least_repeats ||
                           (samples.size() < most_repeats && spent < budget_seconds);) {
        double shorter = timed_solve(solver, few, outcome);
        double longer = timed_solve(solver, many, outcome);
        samples.push_back((longer - shorter) / (many - few));
        spent += shorter + longer;
    }
    if (!(std::fabs(grid.residual(solver.solution()) / outcome.residual - 1) < 0.01))
        throw std::runtime_error("the solution does not have the residual that the solver claims");
    std::sort(samples.begin(), samples.end());
    if (samples[samples.size() / 2] <= 0)
        throw std::runtime_error("the machine is too noisy to time an iteration");
    return samples[samples.size() / 2];
}

// Solver has a static start(), a constructor from a Grid, Outcome solve(iterations), which starts
// from zero, and Vector solution().
template <class Solver> int sweep(int argc, char **argv) {
    std::vector<int> sides;
    for (int i = 1; i < argc; i++) {
        char *end = nullptr;
        double unknowns = std::strtod(argv[i], &end);
        if (!*end && unknowns >= 100 && unknowns <= 4e8)
            sides.push_back(static_cast<int>(std::lround(std::sqrt(unknowns))));
    }
    if (sides.empty() || sides.size() + 1 != static_cast<size_t>(argc)) {
        std::fprintf(
            stderr, "usage: %s UNKNOWNS...\nEach is from 100 to 4e8, and is rounded to a square.\n",
            argv[0]);
        return 2;
    }
    try {
        Solver::start();
        std::printf("n,nnz,seconds\n");
        for (int side : sides) {
            Grid grid(side);
            std::printf("%d,%zu,%.4g\n", grid.rows, grid.values.size(),
                        iteration_seconds<Solver>(grid));
            std::fflush(stdout);
        }
    } catch (const std::exception &fault) {
        std::fprintf(stderr, "%s: %s\n", argv[0], fault.what());
        return 1;
    }
    return 0;
}

#endif
