# format: perfmodel-profile 1
# device: NVIDIA A100 SXM4 80GB
# type: gpu
# source: data sheet
# reference: NVIDIA's figures as quoted at https://glennklockwood.com/garden/processors/A100
# reference: https://www.thundercompute.com/blog/nvidia-a100-specs-full-guide
metric,value,unit,at,spread,note
bandwidth,2039,GB/s,,,the bus's limit
flops_f32,19.5,TFLOP/s,,,without tensor cores
flops_f64,9.7,TFLOP/s,,,without tensor cores
memory,80,GB,,,
units,108,,,,
# end
