#!/usr/bin/env bash
# On an NVIDIA card: the fused BiCGStab beside ViennaCL and NVIDIA's libraries, its share of the
# memory roof through both runtimes, and what a graph gains.
. "$(dirname "$0")/common.sh"

if ! have_cuda; then
    printf '\nThere is no CUDA device, so the solver is not timed through CUDA.\n'
    exit
fi
for device in cuda gpu; do need_profile $device; done

# timed FIELD DEV MODEL ARGUMENT...
timed() { perfmodel run "${@:3}" -d "$2" --format csv 2>>"$out/log" | pick "$1"; }

sizes=1024,4096,16384,65536,131044,262144,524176,1048576,4194304,16777216
tr , '\n' <<<$sizes >"$out/solver.0"
if have viennacl_bicgstab; then
    xargs viennacl_bicgstab <"$out/solver.0" | pick seconds
else
    sed 's/.*/0/' "$out/solver.0"
fi >"$out/solver.1"
timed seconds cuda bicgstab -n $sizes --set library=vendor >"$out/solver.2"
timed seconds cuda bicgstab-fused -n $sizes >"$out/solver.3"
timed seconds cuda bicgstab-fused -n $sizes --set wait_every=10 >"$out/solver.4"
timed seconds gpu bicgstab-fused -n $sizes >"$out/solver.5"
timed seconds gpu bicgstab-fused -n $sizes --set wait_every=10 >"$out/solver.6"
printf '\n## The fused solver\n\n'
echo '| unknowns | ViennaCL | cuSPARSE and cuBLAS | fused, CUDA | `wait_every=10` | fused, OpenCL | `wait_every=10` |'
echo '|---|---|---|---|---|---|---|'
paste "$out"/solver.[0-6] | awk '
    function rival(seconds) { return seconds > 0 ? sprintf("%.1f µs (%.2f×)", seconds * 1e6, seconds / $4) : "" }
    { printf "| %d | %s | %s |", $1, rival($2), rival($3)
      for (i = 4; i <= 7; i++) printf " %.1f µs |", $i * 1e6
      print "" }'

printf '\n| entries a row | CUDA | OpenCL |\n|---|---|---|\n'
for entries in 5 7 27; do
    printf '| %s |' $entries
    for device in cuda gpu; do
        timed bandwidth $device bicgstab-fused -n 11M --set wait_every=10 --set nnz_per_row=$entries |
            awk -v roof="$(figure "$out/$device.profile" bandwidth)" '{ printf " %.1f%% |", 100 * $1 / roof }'
    done
    echo
done

# gain MODEL SIZES WAIT_EVERY
gain() {
    local graph
    for graph in 0 1; do
        set -- "$1" "$2" "$3" "$1" -n "$2" --set wait_every="$3" --set graph=$graph
        perfmodel predict "${@:4}" -d "$out/cuda.profile" --format csv 2>>"$out/log" | pick n seconds |
            paste - <(timed seconds cuda "${@:4}") >"$out/graph.$graph"
    done
    paste "$out"/graph.[01] | awk -v name="$1 | $3" '{
        printf "| %s | %d | %.1f µs | %.1f µs | %.2f× | %.2f× |\n", name, $1, $3 * 1e6, $6 * 1e6, $3 / $6, $2 / $5 }'
}

printf '\n| model | `wait_every` | n | launched | replayed | gain | predicted gain |\n|---|---|---|---|---|---|---|\n'
for wait in 1 10 0; do gain axpy 1k,1M $wait; done
gain dot 1k,1M 1
gain spmv 10k,300k 10
gain fft 1024,65536 10
for wait in 1 10; do gain bicgstab-fused 10k,300k $wait; done
