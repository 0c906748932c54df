#!/usr/bin/env bash
# The probe beside clpeak and likwid-bench: the roofs found, their repeatability, and its time.
. "$(dirname "$0")/common.sh"

probes=${BENCH_PROBES:-5}
metrics=(flops_f32 flops_f64 bandwidth_read bandwidth_write bandwidth launch launch_queued)
# likwid-bench has a kernel for each width, and the probe uses the widest.
vectors=avx
! grep -qw avx512f /proc/cpuinfo || vectors=avx512

# likwid TEST SIZE THREADS FIELD
likwid() {
    likwid-bench -t "$1" -W "N:$2:$3" 2>/dev/null | awk -v field="$4" '$1 == field { print $2 * 1e6 }'
}

# Run between the probes, so that both meet the same disturbances.
likwid_round() {
    local threads=$1 slab=$2
    echo "flops_f32 $(likwid "peakflops_sp_${vectors}_fma" "$((threads * 16))kB" "$threads" MFlops/s:)"
    echo "flops_f64 $(likwid "peakflops_${vectors}_fma" "$((threads * 16))kB" "$threads" MFlops/s:)"
    echo "bandwidth $(likwid "stream_${vectors}_fma" "${slab}MB" "$threads" MByte/s:)"
}

run_clpeak() {
    local start name
    name=$(sed -n 's/^# device: //p' "$out/$1.profile")
    if [ ! -e "$out/clpeak.log" ]; then
        start=$(now)
        clpeak >"$out/clpeak.log" 2>&1 || true
        echo "clpeak took $(since "$start") s for all OpenCL devices."
    fi
    awk -v name="$name" '
        /Device:/ { mine = index($0, name) }
        !/:/ { metric = /Global memory/ ? "bandwidth_read" : /Single/ ? "flops_f32" : /Double/ ? "flops_f64" : "" }
        mine && metric && /:/ && $NF > best[metric] { best[metric] = $NF }
        END { for (metric in best) print metric, best[metric] * 1e9 }' "$out/clpeak.log" >"$out/$1.clpeak"
}

peer() { awk -v metric="$2" '$1 == metric && $2 { print $2 }' "$1" | median; }

for device in "${devices[@]}"; do
    printf '\n## Roofs of %s\n\n' "$device"
    : | tee "$out/$device".{likwid,clpeak,times}
    cold=$(mktemp -d)
    start=$(now)
    POCL_CACHE_DIR=$cold CUDA_CACHE_PATH=$cold probe_fresh "$device"
    cold_seconds=$(since "$start")
    for round in $(seq "$probes"); do
        start=$(now)
        POCL_CACHE_DIR=$cold CUDA_CACHE_PATH=$cold probe_fresh "$device"
        { since "$start" && echo; } >>"$out/$device.times"
        cp "$out/$device.profile" "$out/$device.$round.profile"
        if grep -qE '^# type: (cpu|host)$' "$out/$device.profile" && have likwid-bench; then
            slab=$(pick metric at <"$out/$device.profile" | awk '$1 == "curve_triad" { at = $2 } END { printf "%d", at / 1e6 }')
            likwid_round "$(figure "$out/$device.profile" units)" "$slab" >>"$out/$device.likwid"
        fi
    done
    rm -r "$cold"
    echo "A probe took $(median <"$out/$device.times") s, and $cold_seconds s with a cold kernel cache."
    [[ $device == host* ]] || ! have clpeak || run_clpeak "$device"
    printf '\n| metric | median of %s probes | largest gap from it | clpeak | likwid-bench |\n|---|---|---|---|---|\n' "$probes"
    for metric in "${metrics[@]}"; do
        values=$(for round in $(seq "$probes"); do figure "$out/$device.$round.profile" "$metric"; done)
        awk -v metric="$metric" -v middle="$(median <<<"$values")" \
            -v clpeak="$(peer "$out/$device.clpeak" "$metric")" -v likwid="$(peer "$out/$device.likwid" "$metric")" '
            function shown(x) { return metric ~ /launch/ ? sprintf("%.3g µs", x * 1e6) : sprintf("%.5g G%s/s", x / 1e9, metric ~ /flops/ ? "FLOP" : "B") }
            function beside(x) { return x > 0 ? sprintf("%s (ours %.2f×)", shown(x), middle / x) : "" }
            middle > 0 { gap = $1 / middle - 1; if (gap < 0) gap = -gap; if (gap > most) most = gap }
            END { printf "| %s | %s | %.2f%% | %s | %s |\n", metric, shown(middle), 100 * most, beside(clpeak), beside(likwid) }' <<<"$values"
    done
done
