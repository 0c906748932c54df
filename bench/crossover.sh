#!/usr/bin/env bash
# From what size a device beats one host thread: predicted, and measured.
. "$(dirname "$0")/common.sh"

# The last size at which the second column's times fall below the first's, on a log scale.
crossing() {
    awk '{ ratio = log($2 / $4)
           if (NR > 1 && before <= 0 && ratio > 0) found = n * ($1 / n) ^ (before / (before - ratio))
           before = ratio; n = $1 }
         END { print (before > 0 && found ? sprintf("%.0f", found) : "none") }'
}

seconds_of() { perfmodel "$@" --format csv 2>>"$out/log" | pick n seconds; }

device=${devices[0]}
[ "$device" = gpu ] || exit 0
need_profile host
need_profile "$device"
printf '\n## Crossover from host to %s\n\n| model | predicted n | measured n |\n|---|---|---|\n' "$device"
for model in axpy bicgstab; do
    sizes=1k:1M:x1.25
    [ $model = axpy ] || sizes=500:100k:x1.25
    printf '| %s |' $model
    for command in predict run; do
        seconds_of $command $model -d host -n $sizes >"$out/host.times"
        printf ' %s |' "$(seconds_of $command $model -d "$device" -n $sizes | paste "$out/host.times" - | crossing)"
    done
    echo
done
