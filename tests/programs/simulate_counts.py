"""usage: simulate_counts.py N SOURCE STEP

Prints the saved trace of 50 steps on a made-up GPU like an H100, with work counted by SOURCE:
counters, code or none. STEP is Python, in which n is N and the functions below are the program's
calls. Its true time in seconds goes to standard error. Other times are in microseconds.
"""
import sys

MEMORY, CACHE, CACHE_SIZE, START, LAG, SUBMIT = 3.06e6, 7.8e6, 30e6, 1.2, 1, 4  # bytes in a microsecond
PEAKS = dict(flops_f32=66e6, flops_f64=33e6, tensor_bf16=800e6)
n, source = int(sys.argv[1]), sys.argv[2]
kernels, gap, pool = [], 0, 0


def host(length):
    global gap
    gap += length


def kernel(name, reads, writes, flops=0, kind="flops_f32", share=0.8, loads=None, chain=0, items=None):
    """It touches `reads` and `writes` bytes, and asks for `loads`. Its flops reach `share` of their
    roof, and `chain` is the time of its dependent steps."""
    global gap
    kernels.append(dict(locals(), gap=gap, loads=loads or reads, items=items or writes // 4))
    gap = 0


exec(sys.argv[3])
data = max(k["reads"] + k["writes"] for k in kernels)
cached = data < CACHE_SIZE
lines, times = [], {}
for k in kernels:
    touched, asked = k["reads"] + k["writes"], k["loads"] + k["writes"]
    through = touched + 0.2 * (asked - touched)
    computing = k["flops"] / PEAKS[k["kind"]]
    time = START + k["chain"] + max(computing / k["share"], through / CACHE, 0 if cached else touched / MEMORY)
    times[k["name"]] = times.get(k["name"], 0) + time
    counts = {k["kind"]: k["flops"], "requested_bytes": asked, "stored_bytes": k["writes"], "memory_bytes": touched}
    if source == "counters":
        counts.update(memory_bytes=0.001 * touched if cached else touched, cache_bytes=through, sector_bytes=asked,
                      cache_seconds=through / CACHE / 1e6, compute_seconds=computing / 1e6)
    counted = "" if source == "none" else f" counted_by={source}" + "".join(f" {a}={b}" for a, b in counts.items())
    lines.append(f"# step: kernel{counted} times=1 gap_seconds={k['gap'] / 1e6} call_seconds={SUBMIT / 1e6}"
                 f" device_seconds={time / 1e6} lag_seconds={LAG / 1e6} work_items={k['items']} group_size=128"
                 f" bytes={pool or touched} name={k['name']}")
step = max(sum(times.values()) + LAG * len(kernels), sum(k["gap"] + SUBMIT for k in kernels)) / 1e6
print(step, file=sys.stderr)
print(f"""# format: perfmodel-trace 1
# device: NVIDIA H100 80GB HBM3 (CUDA)
# runtime: CUDA
# wall_seconds: {50 * step}
# launches: {50 * len(kernels)}
# peak_bytes: {pool or data}
# loop_turns: 50
# loop_length: {len(kernels)}""", *lines, "kernel,launches,device_seconds",
      *(f"{name},50,{50 * time / 1e6}" for name, time in times.items()), "# end", sep="\n")
