KERNELS = \
	kernels/prelude.cl \
	kernels/cuda_prelude.cuh \
	kernels/common.cl \
	kernels/vector.cl \
	kernels/gemm.cl \
	kernels/cycle_layout.h \
	kernels/tile_layout.h \
	kernels/sparse.cl \
	kernels/triangular.cl \
	kernels/flow.cl \
	kernels/cycle.cl \
	kernels/fused_layout.h \
	kernels/fused.cl \
	kernels/grid.cl \
	kernels/whole.cl \
	kernels/stream.cl \
	kernels/delay.cl \
	kernels/peak.cl \
	kernels/patches_layout.h \
	kernels/patches.cuh \
	kernels/tally_layout.h \
	kernels/tally.cl
EXTRA_DIST += $(KERNELS)
