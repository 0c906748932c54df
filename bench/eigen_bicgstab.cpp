// Eigen's BiCGStab on one thread: f64, row-major, no preconditioner. Prints seconds per iteration.
#define EIGEN_DONT_PARALLELIZE
#include "solver_sweep.h"

#include <Eigen/IterativeLinearSolvers>

namespace {

class EigenSolver {
  public:
    static void start() {
        std::printf(
            "# Eigen's BiCGStab on one thread: f64 CSR, 5-point grid; seconds per iteration\n");
    }

    explicit EigenSolver(const Grid &grid)
        : matrix(grid.rows, grid.rows, grid.starts.back(), grid.starts.data(), grid.columns.data(),
                 grid.values.data()),
          rhs(grid.rhs.data(), grid.rows) {
        solver.compute(matrix);
        solver.setTolerance(0);
    }

    Outcome solve(int iterations) {
        solver.setMaxIterations(iterations);
        x = solver.solve(rhs);
        return {solver.iterations(), solver.error()};
    }

    Vector solution() const {
        return {x.data(), x.data() + x.size()};
    }

  private:
    using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
    Eigen::Map<const Matrix> matrix;
    Eigen::Map<const Eigen::VectorXd> rhs;
    Eigen::BiCGSTAB<Matrix, Eigen::IdentityPreconditioner> solver;
    Eigen::VectorXd x;
};

} // namespace

int main(int argc, char **argv) {
    return sweep<EigenSolver>(argc, argv);
}
