#!/usr/bin/env bash
# How near the workloads come to the roof, and the fused solver beside ViennaCL and Eigen.
. "$(dirname "$0")/common.sh"

measured() { perfmodel run "$@" -d "$device" --format csv 2>>"$out/log"; }

# share MODEL ROOF N [ARGUMENT]...
share() {
    measured "$1" -n "$3" --set wait_every=10 "${@:4}" | pick bandwidth |
        awk -v name="$1 ${5:-}" -v metric="$2" -v roof="$(figure "$out/$device.profile" "$2")" \
            '{ printf "| %s | %.4g GB/s | %.1f%% of %s |\n", name, $1 / 1e9, 100 * $1 / roof, metric }'
}

shares() {
    local model entries
    printf '| workload | by its own counts | share of the roof |\n|---|---|---|\n'
    for model in copy scale; do share $model bandwidth_copy "$1"; done
    for model in add axpy triad; do share $model bandwidth "$1"; done
    for model in dot nrm2; do share $model bandwidth_read "$1"; done
    share increment bandwidth_update "$1"
    for model in spmv cg cg-fused bicgstab bicgstab-fused; do share $model bandwidth "$2"; done
    for entries in 7 27; do share spmv bandwidth $(($2 * 5 / entries)) --set nnz_per_row=$entries; done
}

# rival NAME PROGRAM SIZE...
rival() {
    local name=$1 program=$2 list
    shift 2
    have "$program" || { echo "$name is not installed." && return; }
    list=$(tr ' ' , <<<"$*")
    printf '\n| unknowns | %s | bicgstab-fused, wait_every=10 | wait_every=1 |\n|---|---|---|---|\n' "$name"
    "$program" "$@" | pick n seconds >"$out/$device.rival"
    for wait in 10 1; do
        measured bicgstab-fused -n "$list" --set wait_every=$wait | pick seconds >"$out/$device.fused$wait"
    done
    paste "$out/$device".{rival,fused10,fused1} | awk '{
        printf "| %d | %.1f µs | %.1f µs (%.2f×) | %.1f µs (%.2f×) |\n", $1, $2 * 1e6, $3 * 1e6, $3 / $2, $4 * 1e6, $4 / $2 }'
}

for device in "${devices[@]}"; do
    need_profile "$device"
    printf '\n## Speed on %s\n\n' "$device"
    case $device in
    gpu)
        shares 268435456 16777216
        # An NVIDIA card's rivals are in solver.sh.
        have_cuda ||
            rival ViennaCL viennacl_bicgstab 1024 16384 65536 262144 1048576 4194304 16777216
        ;;
    *) shares 33554432 4194304 ;;&
    cpu) [[ " ${devices[*]} " == *" gpu "* ]] || rival ViennaCL viennacl_bicgstab 1024 16384 262144 1048576 ;;
    host) rival Eigen eigen_bicgstab 1024 16384 262144 1048576 ;;
    esac
done
