# format: perfmodel-profile 1
# device: NVIDIA H100 80GB HBM3
# type: gpu
# driver: 580.178.04
# source: probe
# host: vm
# date: 2027-01-04T18:11:54Z
# tool: perfmodel 2.0.0
# near_results: yes
# link: pcie5
# dram: hbm
# reference: stas00/ml-engineering 744d01e, compute/accelerator: the makers' peaks and power, and mamf-finder's products
# vkfft: 1.2.26
# vendor: nvidia
metric,value,unit,at,spread,note
bandwidth,3.1087e+12,B/s,,0.00097,"16-byte vectors, groups of 256, over 4.25 GB"
bandwidth_read,3.2291e+12,B/s,,0.00099,"16-byte vectors, groups of 256, over 4.25 GB"
bandwidth_write,3.3065e+12,B/s,,0.00085,"16-byte vectors, groups of 256, over 4.25 GB"
bandwidth_copy,3.0512e+12,B/s,,0.0014,"16-byte vectors, groups of 256, over 4.25 GB"
bandwidth_update,3.0464e+12,B/s,,0.0011,"16-byte vectors, groups of 256, over 4.25 GB"
cache_size,30438144,B,,,the triad's last knee
cache_bandwidth,7.7688e+12,B/s,,0.016,
unit_bandwidth,1.6946e+11,B/s,,0.0024,one group reading 2.1 MB
imbalance,7.9726e-03,,,,264 groups of 1024
flops_f32,6.6238e+13,FLOP/s,,0.00066,2 chains of float4
flops_f64,3.3438e+13,FLOP/s,,0.002,2 chains of double2
flops_f16,1.338e+14,FLOP/s,,,
sustained_flops_f16,1.29e+14,FLOP/s,,0.15,"not measured: the typical share of the limit, 0.93 to 1"
flops_scalar_f32,6.6144e+13,FLOP/s,,0.0015,12 chains of float
flops_scalar_f64,3.3397e+13,FLOP/s,,0.0013,12 chains of double
flops_local_f32,2.8074e+13,FLOP/s,,0.00013,"groups of 128, 7.5 flops for each real traded"
flops_local_f64,1.4464e+13,FLOP/s,,0.0023,"groups of 128, 7.5 flops for each real traded"
flops_matrix_f64,6.1859e+13,FLOP/s,,0.046,cuBLAS through CUDA on another such card
flops_matrix_tf32,4.0921e+14,FLOP/s,,0.0051,cuBLAS through CUDA on another such card
flops_matrix_f16,7.8486e+14,FLOP/s,,0.15,cuBLAS through CUDA on another such card
flops_matrix_bf16,8.3025e+14,FLOP/s,,0.19,cuBLAS through CUDA on another such card
flops_matrix_f8,1.979e+15,FLOP/s,,,
sustained_flops_matrix_f8,1.428e+15,FLOP/s,,0.08,"mamf-finder, on the H100 and H200: 1403 to 1453 TFLOP/s"
flops_matrix_i8,1.979e+15,FLOP/s,,,
sustained_flops_matrix_i8,1.428e+15,FLOP/s,,0.15,"not measured: as f8, which has the same limit"
flops_gemm_f32,5.1153e+13,FLOP/s,,0.0062,cuBLAS through CUDA on another such card
launch,1.0235e-05,s,,0.039,one buffer
launch_queued,4.568e-06,s,,0.049,one buffer
readback,8.0469e-06,s,,0.02,4 bytes
launch_readback,1.5195e-05,s,,0.03,4 bytes
readback_period,8.2953e-06,s,,,
readback_edge,2.3328e-06,s,,,
argument,2.9099e-07,s,,0.2,
group,6.0058e-10,s,,0.0029,
kernel_floor,1.9146e-06,s,,0.021,
reduction,3.0831e-07,s,,0.26,
exchange,1.3842e-07,s,,0.011,one group of 128
grid_barrier,1.1947e-06,s,,0.00056,"132 groups, each after a store"
latency,3.4788e-07,s,,0.0032,pointer chase over 2.15 GB
cache_latency,1.3988e-07,s,,0.005,pointer chase over 262 kB
gather,1.287e+11,B/s,,0.0012,over 1.07 GB
gather_near,1.0575e+12,/s,,0.0012,"a weight, an index and a value each"
upload,5.7898e+09,B/s,,0.2,67.1 MB
download,1.4487e+10,B/s,,0.022,67.1 MB
upload_pinned,4.7829e+10,B/s,,0.07,67.1 MB
download_pinned,5.5404e+10,B/s,,0.0065,67.1 MB
upload_latency,6.3118e-06,s,,0.01,8 bytes
download_latency,8.1487e-06,s,,0.011,8 bytes
upload_pinned_latency,6.3726e-06,s,,0.0054,8 bytes
download_pinned_latency,7.5647e-06,s,,0.027,8 bytes
memory,85017493504,B,,,as the device reports
units,132,,,,as the device reports
clock,1980000000,Hz,,,as the device reports
power,700,W,,,the data sheet's limit for the board
local_memory,49152,B,,,as the device reports
register_boost,4,,,,a setting of the FFT's planner
coalesce,32,B,,,a setting of the FFT's planner
fill_items,135168,,,,for 90% of the bandwidth
group_size,256,,,,
groups,0,,,,
reduce_group_size,1024,,,,
reduce_groups,264,,,,
curve_read,3.9502e+12,B/s,2074624,0.055,
curve_read,5.0712e+12,B/s,4149248,0.026,
curve_read,5.3123e+12,B/s,4523776,0.039,
curve_read,4.983e+12,B/s,4933376,0.027,
curve_read,5.4364e+12,B/s,5867264,0.015,
curve_read,5.826e+12,B/s,8298496,0.0027,
curve_read,6.2653e+12,B/s,16596992,0.0088,
curve_read,6.3929e+12,B/s,23471104,0.0032,
curve_read,5.7461e+12,B/s,27911936,0.0039,
curve_read,5.7658e+12,B/s,30438144,0.01,
curve_read,5.7111e+12,B/s,33193984,0.013,
curve_read,5.6558e+12,B/s,36197632,0.002,
curve_read,4.1808e+12,B/s,39473920,0.013,
curve_read,3.1111e+12,B/s,43046144,0.0031,
curve_read,3.0075e+12,B/s,46942976,0.0056,
curve_read,3.0564e+12,B/s,66387968,0.00079,
curve_read,3.1448e+12,B/s,132775936,0.0036,
curve_read,3.1873e+12,B/s,265551872,0.00088,
curve_read,3.1962e+12,B/s,531103744,0.0024,
curve_read,3.2187e+12,B/s,1062207488,0.0013,
curve_read,3.2266e+12,B/s,2124414976,0.0011,
curve_read,3.2291e+12,B/s,4248829952,0.00099,
curve_write,4.0958e+12,B/s,2074624,0.31,
curve_write,3.7488e+12,B/s,4149248,0.074,
curve_write,3.9448e+12,B/s,4523776,0.017,
curve_write,3.7375e+12,B/s,4933376,0.01,
curve_write,3.7643e+12,B/s,5867264,0.017,
curve_write,3.8503e+12,B/s,8298496,0.018,
curve_write,3.9021e+12,B/s,16596992,0.0093,
curve_write,3.9291e+12,B/s,23471104,0.011,
curve_write,3.8207e+12,B/s,27911936,0.0071,
curve_write,3.8388e+12,B/s,30438144,0.013,
curve_write,3.6911e+12,B/s,33193984,0.01,
curve_write,3.1622e+12,B/s,36197632,0.0028,
curve_write,3.1108e+12,B/s,39473920,0.00066,
curve_write,3.1392e+12,B/s,43046144,0.00094,
curve_write,3.1584e+12,B/s,46942976,0.003,
curve_write,3.1581e+12,B/s,66387968,0.0018,
curve_write,3.2647e+12,B/s,132775936,0.0052,
curve_write,3.2798e+12,B/s,265551872,0.0022,
curve_write,3.2951e+12,B/s,531103744,0.00054,
curve_write,3.3011e+12,B/s,1062207488,0.0018,
curve_write,3.3037e+12,B/s,2124414976,0.0011,
curve_write,3.3065e+12,B/s,4248829952,0.00048,
curve_copy,7.8373e+12,B/s,4149248,0.022,
curve_copy,6.4019e+12,B/s,4523520,0.032,
curve_copy,6.7788e+12,B/s,4933120,0.12,
curve_copy,7.0966e+12,B/s,5867008,0.034,
curve_copy,6.9572e+12,B/s,8298496,0.031,
curve_copy,6.4887e+12,B/s,16596992,0.017,
curve_copy,6.5395e+12,B/s,23471104,0.015,
curve_copy,6.1637e+12,B/s,27911680,0.017,
curve_copy,5.7451e+12,B/s,30437888,0.0064,
curve_copy,4.951e+12,B/s,33193984,0.013,
curve_copy,4.3564e+12,B/s,36197376,0.00092,
curve_copy,3.7968e+12,B/s,39473664,0.0046,
curve_copy,3.2761e+12,B/s,43045888,0.00081,
curve_copy,3.1846e+12,B/s,46942720,0.0003,
curve_copy,2.8485e+12,B/s,66387968,0.0044,
curve_copy,2.9423e+12,B/s,132775936,0.0024,
curve_copy,3.0037e+12,B/s,265551872,0.00084,
curve_copy,3.0215e+12,B/s,531103744,0.0016,
curve_copy,3.0499e+12,B/s,1062207488,0.00072,
curve_copy,3.0489e+12,B/s,2124414976,0.0027,
curve_copy,3.0512e+12,B/s,4248829952,0.0014,
curve_triad,6.7299e+12,B/s,4148736,0.094,
curve_triad,6.7555e+12,B/s,4523520,0.015,
curve_triad,6.8528e+12,B/s,4932864,0.022,
curve_triad,7.598e+12,B/s,5866752,0.063,
curve_triad,7.9938e+12,B/s,8298240,0.027,
curve_triad,8.0436e+12,B/s,16596480,0.015,
curve_triad,8.398e+12,B/s,23470848,0.015,
curve_triad,7.494e+12,B/s,27911424,0.002,
curve_triad,6.9875e+12,B/s,30438144,0.016,
curve_triad,5.9634e+12,B/s,33193728,0.011,
curve_triad,5.0035e+12,B/s,36197376,0.0041,
curve_triad,4.0748e+12,B/s,39473664,0.0056,
curve_triad,3.3597e+12,B/s,43045632,0.0044,
curve_triad,3.0653e+12,B/s,46942464,0.0033,
curve_triad,3.0901e+12,B/s,66387456,0.002,
curve_triad,2.9867e+12,B/s,132775680,0.00026,
curve_triad,3.0595e+12,B/s,265551360,0.0023,
curve_triad,3.0827e+12,B/s,531103488,0.0019,
curve_triad,3.1018e+12,B/s,1062206976,0.0026,
curve_triad,3.1057e+12,B/s,2124414720,0.0019,
curve_triad,3.1087e+12,B/s,4248829440,0.00075,
curve_update,7.9155e+12,B/s,2074624,0.043,
curve_update,7.6989e+12,B/s,4149248,0.031,
curve_update,5.3909e+12,B/s,4523776,0.065,
curve_update,5.1222e+12,B/s,4933376,0.017,
curve_update,5.005e+12,B/s,5867264,0.0097,
curve_update,5.3283e+12,B/s,8298496,0.019,
curve_update,5.3352e+12,B/s,16596992,0.011,
curve_update,5.3645e+12,B/s,23471104,0.0099,
curve_update,5.2394e+12,B/s,27911936,0.012,
curve_update,4.9755e+12,B/s,30438144,0.0069,
curve_update,4.616e+12,B/s,33193984,0.0042,
curve_update,3.9031e+12,B/s,36197632,0.0034,
curve_update,3.2333e+12,B/s,39473920,0.0019,
curve_update,2.9707e+12,B/s,43046144,0.0014,
curve_update,2.9183e+12,B/s,46942976,0.0012,
curve_update,2.9408e+12,B/s,66387968,0.00045,
curve_update,2.9998e+12,B/s,132775936,0.0024,
curve_update,3.0298e+12,B/s,265551872,0.0023,
curve_update,3.0435e+12,B/s,531103744,0.0017,
curve_update,3.0424e+12,B/s,1062207488,0.00098,
curve_update,3.043e+12,B/s,2124414976,0.0014,
curve_update,3.0464e+12,B/s,4248829952,0.00019,
cache_level,7.7688e+12,B/s,30438144,0.016,
curve_items,2.0699e+10,B/s,256,0.14,
curve_items,3.7771e+10,B/s,512,0.001,
curve_items,7.6012e+10,B/s,1024,0.0034,
curve_items,1.509e+11,B/s,2048,0.00099,
curve_items,2.9363e+11,B/s,4096,0.00079,
curve_items,5.6767e+11,B/s,8448,0.0022,
curve_items,9.9123e+11,B/s,16896,0.0014,
curve_items,1.7075e+12,B/s,33792,0.00073,
curve_items,2.4457e+12,B/s,67584,0.0031,
curve_items,2.8732e+12,B/s,135168,0.0025,
curve_items,2.8871e+12,B/s,270336,0.0016,
curve_gather,7.6255e+11,/s,16384,0.0023,
curve_gather,6.6225e+11,/s,65536,0.0015,
curve_gather,3.1551e+11,/s,262144,0.0028,
curve_gather,1.45e+11,/s,1048576,0.0017,
curve_gather,1.3471e+11,/s,4194304,0.0012,
curve_gather,1.335e+11,/s,16777216,0.004,
curve_gather,5.2991e+10,/s,67108864,0.001,
curve_gather,3.5062e+10,/s,268435456,0.0018,
curve_gather,3.2176e+10,/s,1073741824,0.0012,
curve_upload,2.1268e+09,B/s,4096,0.036,
curve_upload,2.9904e+09,B/s,16384,0.045,
curve_upload,2.7144e+09,B/s,65536,0.12,
curve_upload,3.8106e+09,B/s,262144,0.13,
curve_upload,5.1725e+09,B/s,1048576,0.18,
curve_upload,5.2729e+09,B/s,4194304,0.18,
curve_upload,4.9877e+09,B/s,16777216,0.16,
curve_upload,5.7898e+09,B/s,67108864,0.2,
curve_download,6.6721e+09,B/s,16384,0.025,
curve_download,5.6402e+09,B/s,65536,0.033,
curve_download,5.9923e+09,B/s,262144,0.0091,
curve_download,4.8376e+09,B/s,1048576,0.006,
curve_download,7.8689e+09,B/s,4194304,0.026,
curve_download,1.1956e+10,B/s,16777216,0.013,
curve_download,1.4487e+10,B/s,67108864,0.022,
# end
