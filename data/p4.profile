# format: perfmodel-profile 1
# device: NVIDIA Tesla P4
# type: gpu
# vendor: nvidia
# source: data sheet
# link: pcie3
# dram: gddr-ecc
# reference: https://hmc-tech.com/gpu/nvidia-tesla-p6-vs-nvidia-tesla-p4
# reference: zzc0721/torch-performance-test-data 9d82827, database.md: PyTorch's large matrix products, the best of five sizes
# reference: TechPowerUp's table as kept in reox007/RightNow-GPU-Database 77fae38, for the cache
metric,value,unit,at,spread,note
bandwidth,192,GB/s,,,the bus's limit
cache_size,2,MiB,,,L2
flops_f32,5.44,TFLOP/s,,,without tensor cores
flops_f64,0.17,TFLOP/s,,,without tensor cores
flops_f16,0.085,TFLOP/s,,,1/64 of f32: libraries compute in f32 instead
grid_barrier,,s,,,unsupported
flops_matrix_f64,,FLOP/s,,,unsupported
flops_matrix_f32,,FLOP/s,,,unsupported
flops_matrix_tf32,,FLOP/s,,,unsupported
flops_matrix_f16,,FLOP/s,,,unsupported
flops_matrix_bf16,,FLOP/s,,,unsupported
flops_matrix_f8,,FLOP/s,,,unsupported
flops_matrix_i8,,FLOP/s,,,unsupported
memory,8,GiB,,,
units,20,,,,
clock,1063,MHz,,,boost
power,75,W,,,the board's limit
sustained_flops_gemm_f32,4.96,TFLOP/s,,0.08,PyTorch
# end
