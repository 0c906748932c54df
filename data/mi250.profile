# format: perfmodel-profile 1
# device: AMD Instinct MI250, one of its two dies
# type: gpu
# source: data sheet
# reference: AMD, "Instinct MI250 microarchitecture", in the ROCm documentation
metric,value,unit,at,spread,note
bandwidth,1.6,TB/s,,,the bus's limit
flops_f32,22.6,TFLOP/s,,,"vector units, not packed"
flops_f64,22.6,TFLOP/s,,,vector units
units,104,,,,
# end
