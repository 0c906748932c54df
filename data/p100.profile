# format: perfmodel-profile 1
# device: NVIDIA Tesla P100 PCIe 16GB
# type: gpu
# vendor: nvidia
# source: data sheet
# link: pcie3
# dram: hbm
# reference: https://cputronic.com/gpu/compare/nvidia-tesla-t4-vs-nvidia-tesla-p100-pcie-16-gb
# reference: https://sysrqmts.com/gpus/compare/nvidia-tesla-p100-sxm2-vs-nvidia-tesla-p40 for the chip
# reference: the makers' figures in the benchmark table of https://github.com/ProjectPhysX/FluidX3D
# reference: UoB-HPC/performance-portability 7b17970: BabelStream's triad
# reference: zzc0721/torch-performance-test-data 9d82827, database.md: PyTorch's large matrix products, the best of five sizes
# reference: TechPowerUp's table as kept in reox007/RightNow-GPU-Database 77fae38, for the power
metric,value,unit,at,spread,note
bandwidth,732,GB/s,,,the bus's limit
cache_size,4,MiB,,,L2
flops_f32,9.52,TFLOP/s,,,without tensor cores
flops_f64,4.76,TFLOP/s,,,without tensor cores
flops_f16,19.05,TFLOP/s,,,without tensor cores
grid_barrier,,s,,,unsupported
flops_matrix_f64,,FLOP/s,,,unsupported
flops_matrix_f32,,FLOP/s,,,unsupported
flops_matrix_tf32,,FLOP/s,,,unsupported
flops_matrix_f16,,FLOP/s,,,unsupported
flops_matrix_bf16,,FLOP/s,,,unsupported
flops_matrix_f8,,FLOP/s,,,unsupported
flops_matrix_i8,,FLOP/s,,,unsupported
memory,16,GiB,,,
units,56,,,,
clock,1329,MHz,,,boost
power,250,W,,,the board's limit
sustained_bandwidth,558.6,GB/s,,0.03,BabelStream
sustained_flops_gemm_f32,8.63,TFLOP/s,,0.08,PyTorch
# end
