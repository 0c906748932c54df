// ViennaCL's BiCGStab on OpenCL: f64, CSR, no preconditioner. Prints seconds per iteration.
#define VIENNACL_WITH_OPENCL
#include "plain_opencl.h"
#include "solver_sweep.h"

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/vector.hpp>

namespace {

class ViennaSolver {
  public:
    static void start() {
        cl_device_id device = first_device();
        cl_context context = create_context(device);
        viennacl::ocl::setup_context(0, context, device, create_queue(context, device, 0));
        std::printf("# ViennaCL's BiCGStab on %s: f64 CSR, 5-point grid; seconds per iteration\n",
                    viennacl::ocl::current_device().name().c_str());
    }

    explicit ViennaSolver(const Grid &grid) : rhs(grid.rhs.size()), x(grid.rhs.size()) {
        matrix.set(grid.starts.data(), grid.columns.data(), grid.values.data(), rhs.size(),
                   rhs.size(), grid.values.size());
        viennacl::fast_copy(grid.rhs, rhs);
    }

    Outcome solve(int iterations) {
        viennacl::linalg::bicgstab_tag tag(0, iterations, iterations);
        x = viennacl::linalg::solve(matrix, rhs, tag);
        viennacl::backend::finish();
        return {static_cast<long>(tag.iters()), tag.error()};
    }

    Vector solution() const {
        Vector result(x.size());
        viennacl::fast_copy(x, result);
        return result;
    }

  private:
    viennacl::compressed_matrix<double> matrix;
    viennacl::vector<double> rhs, x;
};

} // namespace

int main(int argc, char **argv) {
    return sweep<ViennaSolver>(argc, argv);
}
