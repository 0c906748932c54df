# format: perfmodel-profile 1
# device: NVIDIA H100 80GB HBM3
# type: gpu
# driver: 580.178.04
# source: probe
# host: vm
# date: 2026-12-25T13:33:21Z
# tool: perfmodel 1.0.0
metric,value,unit,at,spread,note
bandwidth,3.1068e+12,B/s,,0.0017,"16-byte vectors, groups of 256, over 4.25 GB"
bandwidth_read,3.2281e+12,B/s,,0.0011,"16-byte vectors, groups of 256, over 4.25 GB"
bandwidth_write,3.3043e+12,B/s,,0.0026,"16-byte vectors, groups of 256, over 4.25 GB"
bandwidth_copy,3.0517e+12,B/s,,0.0011,"16-byte vectors, groups of 256, over 4.25 GB"
bandwidth_update,3.0449e+12,B/s,,0.0012,"16-byte vectors, groups of 256, over 4.25 GB"
cache_size,30438144,B,,,the triad's last knee
cache_bandwidth,7.9847e+12,B/s,,0.0063,
unit_bandwidth,1.644e+11,B/s,,0.0037,one group reading 2.1 MB
imbalance,8.817e-03,,,,264 groups of 1024
flops_f32,6.6248e+13,FLOP/s,,0.0002,4 chains of float4
flops_f64,3.3437e+13,FLOP/s,,0.00079,2 chains of double2
flops_f16,,FLOP/s,,,unsupported
flops_scalar_f32,6.6138e+13,FLOP/s,,0.00043,12 chains of float
flops_scalar_f64,3.3392e+13,FLOP/s,,0.0011,12 chains of double
flops_local_f32,2.8025e+13,FLOP/s,,0.0044,"groups of 128, 7.5 flops for each real traded"
flops_local_f64,1.4435e+13,FLOP/s,,0.0034,"groups of 128, 7.5 flops for each real traded"
launch,9.372e-06,s,,0.039,one buffer
launch_queued,3.9963e-06,s,,0.055,one buffer
readback,7.7402e-06,s,,0.029,4 bytes
launch_readback,1.4367e-05,s,,0.027,4 bytes
readback_period,7.8e-06,s,,,
readback_edge,2.5049e-06,s,,,
argument,2.5716e-07,s,,0.15,
group,6.0234e-10,s,,0.0025,
kernel_floor,1.8358e-06,s,,0.019,
reduction,2.2066e-07,s,,0.29,
exchange,1.4073e-07,s,,0.0026,one group of 128
latency,3.5232e-07,s,,0.0025,pointer chase over 2.15 GB
cache_latency,1.4537e-07,s,,0.002,pointer chase over 262 kB
gather,1.2883e+11,B/s,,0.0016,over 1.07 GB
gather_near,1.0524e+12,/s,,0.0024,"a weight, an index and a value each"
upload,8.1845e+09,B/s,,0.031,67.1 MB
download,1.4034e+10,B/s,,0.054,67.1 MB
upload_pinned,5.5441e+10,B/s,,0.0013,67.1 MB
download_pinned,5.4986e+10,B/s,,0.0056,67.1 MB
upload_latency,6.2591e-06,s,,0.032,8 bytes
download_latency,7.8742e-06,s,,0.0086,8 bytes
upload_pinned_latency,6.1785e-06,s,,0.0033,8 bytes
download_pinned_latency,7.402e-06,s,,0.012,8 bytes
memory,85017493504,B,,,as the device reports
units,132,,,,as the device reports
local_memory,49152,B,,,as the device reports
register_boost,4,,,,a setting of the FFT's planner
coalesce,32,B,,,a setting of the FFT's planner
fill_items,135168,,,,for 90% of the bandwidth
group_size,256,,,,
groups,0,,,,
reduce_group_size,1024,,,,
reduce_groups,264,,,,
curve_read,4.0645e+12,B/s,2074624,0.098,
curve_read,4.6821e+12,B/s,4149248,0.047,
curve_read,5.3001e+12,B/s,4523776,0.034,
curve_read,5.4069e+12,B/s,4933376,0.082,
curve_read,5.4107e+12,B/s,5867264,0.021,
curve_read,5.6964e+12,B/s,8298496,0.051,
curve_read,6.0229e+12,B/s,16596992,0.013,
curve_read,6.4507e+12,B/s,23471104,0.014,
curve_read,5.8424e+12,B/s,27911936,0.0065,
curve_read,5.7115e+12,B/s,30438144,0.0047,
curve_read,5.7059e+12,B/s,33193984,0.0073,
curve_read,5.6531e+12,B/s,36197632,0.0023,
curve_read,4.1997e+12,B/s,39473920,0.017,
curve_read,3.1036e+12,B/s,43046144,0.0073,
curve_read,2.9875e+12,B/s,46942976,0.00074,
curve_read,3.0543e+12,B/s,66387968,0.0031,
curve_read,3.1409e+12,B/s,132775936,0.002,
curve_read,3.1883e+12,B/s,265551872,0.00095,
curve_read,3.2084e+12,B/s,531103744,0.0021,
curve_read,3.218e+12,B/s,1062207488,0.0018,
curve_read,3.2263e+12,B/s,2124414976,0.001,
curve_read,3.2281e+12,B/s,4248829952,0.0011,
curve_write,4.4349e+12,B/s,2074624,0.035,
curve_write,4.2568e+12,B/s,4149248,0.041,
curve_write,3.8811e+12,B/s,4523776,0.015,
curve_write,3.8279e+12,B/s,4933376,0.039,
curve_write,3.9055e+12,B/s,5867264,0.054,
curve_write,3.9123e+12,B/s,8298496,0.011,
curve_write,3.9324e+12,B/s,16596992,0.0033,
curve_write,3.9426e+12,B/s,23471104,0.015,
curve_write,3.8573e+12,B/s,27911936,0.0017,
curve_write,3.8348e+12,B/s,30438144,0.011,
curve_write,3.7066e+12,B/s,33193984,0.0061,
curve_write,3.1588e+12,B/s,36197632,0.0036,
curve_write,3.1351e+12,B/s,39473920,0.0043,
curve_write,3.1528e+12,B/s,43046144,0.0058,
curve_write,3.1608e+12,B/s,46942976,0.0017,
curve_write,3.1642e+12,B/s,66387968,0.0051,
curve_write,3.2592e+12,B/s,132775936,0.0014,
curve_write,3.2892e+12,B/s,265551872,0.0012,
curve_write,3.3003e+12,B/s,531103744,0.0011,
curve_write,3.2995e+12,B/s,1062207488,0.002,
curve_write,3.3025e+12,B/s,2124414976,0.00097,
curve_write,3.3043e+12,B/s,4248829952,0.0026,
curve_copy,6.6902e+12,B/s,4149248,0.053,
curve_copy,6.1836e+12,B/s,4523520,0.052,
curve_copy,7.3229e+12,B/s,4933120,0.023,
curve_copy,6.7509e+12,B/s,5867008,0.062,
curve_copy,6.6846e+12,B/s,8298496,0.044,
curve_copy,6.4102e+12,B/s,16596992,0.021,
curve_copy,6.4526e+12,B/s,23471104,0.0099,
curve_copy,6.1188e+12,B/s,27911680,0.0035,
curve_copy,5.7801e+12,B/s,30437888,0.015,
curve_copy,5.0368e+12,B/s,33193984,0.0093,
curve_copy,4.393e+12,B/s,36197376,0.0066,
curve_copy,3.8166e+12,B/s,39473664,0.0051,
curve_copy,3.2879e+12,B/s,43045888,0.0072,
curve_copy,3.1795e+12,B/s,46942720,0.0051,
curve_copy,2.8502e+12,B/s,66387968,0.00092,
curve_copy,2.951e+12,B/s,132775936,0.003,
curve_copy,3.0008e+12,B/s,265551872,0.001,
curve_copy,3.0254e+12,B/s,531103744,0.00029,
curve_copy,3.0437e+12,B/s,1062207488,0.0016,
curve_copy,3.0489e+12,B/s,2124414976,0.0029,
curve_copy,3.0517e+12,B/s,4248829952,0.0011,
curve_triad,6.9233e+12,B/s,4148736,0.046,
curve_triad,6.5275e+12,B/s,4523520,0.013,
curve_triad,6.8618e+12,B/s,4932864,0.085,
curve_triad,8.2233e+12,B/s,5866752,0.021,
curve_triad,8.4101e+12,B/s,8298240,0.082,
curve_triad,8.2137e+12,B/s,16596480,0.04,
curve_triad,8.3306e+12,B/s,23470848,0.024,
curve_triad,7.7557e+12,B/s,27911424,0.027,
curve_triad,7.0165e+12,B/s,30438144,0.0063,
curve_triad,5.9136e+12,B/s,33193728,0.0095,
curve_triad,5.0399e+12,B/s,36197376,0.043,
curve_triad,4.0767e+12,B/s,39473664,0.014,
curve_triad,3.3596e+12,B/s,43045632,0.0039,
curve_triad,3.0519e+12,B/s,46942464,0.0036,
curve_triad,3.0857e+12,B/s,66387456,0.0019,
curve_triad,2.9846e+12,B/s,132775680,0.0025,
curve_triad,3.0577e+12,B/s,265551360,0.00064,
curve_triad,3.0829e+12,B/s,531103488,0.00077,
curve_triad,3.1006e+12,B/s,1062206976,0.001,
curve_triad,3.1056e+12,B/s,2124414720,0.00033,
curve_triad,3.1068e+12,B/s,4248829440,0.0017,
curve_update,7.641e+12,B/s,4149248,0.085,
curve_update,5.3152e+12,B/s,4523776,0.016,
curve_update,5.1282e+12,B/s,4933376,0.047,
curve_update,5.0599e+12,B/s,5867264,0.012,
curve_update,5.3441e+12,B/s,8298496,0.0084,
curve_update,5.3701e+12,B/s,16596992,0.013,
curve_update,5.3962e+12,B/s,23471104,0.0015,
curve_update,5.2742e+12,B/s,27911936,0.0087,
curve_update,4.9829e+12,B/s,30438144,0.0084,
curve_update,4.6337e+12,B/s,33193984,0.0073,
curve_update,3.8924e+12,B/s,36197632,0.0014,
curve_update,3.2304e+12,B/s,39473920,0.0038,
curve_update,2.9736e+12,B/s,43046144,0.0016,
curve_update,2.9153e+12,B/s,46942976,0.0022,
curve_update,2.9377e+12,B/s,66387968,0.0016,
curve_update,2.9987e+12,B/s,132775936,0.003,
curve_update,3.0298e+12,B/s,265551872,0.0018,
curve_update,3.0388e+12,B/s,531103744,0.00099,
curve_update,3.0419e+12,B/s,1062207488,0.00096,
curve_update,3.0412e+12,B/s,2124414976,0.0014,
curve_update,3.0449e+12,B/s,4248829952,0.00071,
cache_level,7.9847e+12,B/s,30438144,0.0063,
curve_items,1.9671e+10,B/s,256,0.13,
curve_items,3.7868e+10,B/s,512,0.0017,
curve_items,7.6011e+10,B/s,1024,0.0034,
curve_items,1.509e+11,B/s,2048,0.0023,
curve_items,2.9441e+11,B/s,4096,0.0018,
curve_items,5.6707e+11,B/s,8448,0.0011,
curve_items,9.9039e+11,B/s,16896,0.0029,
curve_items,1.7015e+12,B/s,33792,0.0027,
curve_items,2.4444e+12,B/s,67584,0.0017,
curve_items,2.8844e+12,B/s,135168,0.0016,
curve_items,2.8941e+12,B/s,270336,0.00022,
curve_gather,7.591e+11,/s,16384,0.0083,
curve_gather,6.5808e+11,/s,65536,0.0029,
curve_gather,3.1631e+11,/s,262144,0.0011,
curve_gather,1.4503e+11,/s,1048576,0.0012,
curve_gather,1.348e+11,/s,4194304,0.00071,
curve_gather,1.3372e+11,/s,16777216,0.0016,
curve_gather,5.3108e+10,/s,67108864,0.00064,
curve_gather,3.5067e+10,/s,268435456,0.001,
curve_gather,3.2208e+10,/s,1073741824,0.0016,
curve_upload,2.8563e+09,B/s,4096,0.0094,
curve_upload,5.3452e+09,B/s,16384,0.02,
curve_upload,5.9252e+09,B/s,65536,0.0088,
curve_upload,8.3587e+09,B/s,262144,0.03,
curve_upload,1.1358e+10,B/s,1048576,0.0074,
curve_upload,1.2432e+10,B/s,4194304,0.0048,
curve_upload,1.311e+10,B/s,16777216,0.0031,
curve_upload,8.1845e+09,B/s,67108864,0.031,
curve_download,7.8372e+09,B/s,16384,0.015,
curve_download,7.6745e+09,B/s,65536,0.024,
curve_download,8.8144e+09,B/s,262144,0.011,
curve_download,9.4521e+09,B/s,1048576,0.0074,
curve_download,1.2347e+10,B/s,4194304,0.035,
curve_download,1.3649e+10,B/s,16777216,0.018,
curve_download,1.4034e+10,B/s,67108864,0.054,
# end
