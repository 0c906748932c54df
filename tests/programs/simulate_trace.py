"""usage: simulate_trace.py N STEP

Prints the trace of 24 steps in PyTorch's layout. STEP is Python, in which n is N, i counts the
steps, and the functions below are the program's calls. Times are in microseconds.
"""
import json
import sys
from collections import defaultdict

events = []
now = 1000.0
free = defaultdict(float)  # when each stream and engine is next idle


def emit(category, name, start, length, **args):
    events.append(dict(ph="X", cat=category, name=name, pid=1, tid=args.get("stream", 1),
                       ts=start, dur=length, args=args))


def call(name, until=0, **args):
    global now
    start, now = now + 1, max(now + 5, until + 3)
    emit("cuda_runtime", name, start, now - start, **args)


def queue(category, name, length, stream, engine, api, blocks=False, **args):
    start = max(now + 6, free[stream], free[engine])
    free[stream] = free[engine] = start + length
    number = len(events) + 1
    call(api, start + length if blocks else 0, correlation=number)
    emit(category, name, start, length, correlation=number, device=0, stream=stream, **args)


def kernel(name, length, stream=7, beside=False):
    queue("kernel", name, length, stream, stream if beside else "kernels", "cudaLaunchKernel",
          grid=[n // 256, 1, 1], block=[256, 1, 1])


def copy(way, size, gb_per_second, stream=7, memory="Pinned"):
    ends = f"{memory} -> Device" if way == "HtoD" else f"Device -> {memory}"
    queue("gpu_memcpy", f"Memcpy {way} ({ends})", size / gb_per_second / 1e3, stream, way,
          "cudaMemcpyAsync", memory == "Pageable", bytes=size)


def follow(stream, other):
    free[stream] = max(free[stream], free[other])


def wait(stream=None):
    call("cudaStreamSynchronize" if stream else "cudaDeviceSynchronize",
         free[stream] if stream else max(free.values()), correlation=len(events) + 1)


def host(length):
    global now
    now += length


def mark(name):
    """Marks the step so far."""
    emit("user_annotation", name, step_start, now - step_start)


n = int(sys.argv[1])
for i in range(24):
    step_start = now
    exec(sys.argv[2])
json.dump({"deviceProperties": [{"id": 0, "name": "NVIDIA H100 80GB HBM3"}],
           "traceEvents": events}, sys.stdout)
