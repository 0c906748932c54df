#!/usr/bin/env bash
# The installed program stands alone: moved anywhere, without the source, and not as root.
. "$(dirname "$0")/harness.bash"

# Sets `program`, and `user` to a command that drops root.
install_in_stage() {
    MAKEFLAGS='' make -s -C "$build_dir" install DESTDIR="$PWD/stage" >log 2>&1 || fail "$(cat log)"
    program=$(find "$PWD/stage" -path '*/bin/perfmodel')
    pretend_probed host
    user=()
    if [ "$(id -u)" = 0 ] && command -v setpriv >/dev/null; then
        chmod -R a+rwX ..
        user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    fi
}

test_installed_program_does_its_job() {
    install_in_stage
    for file in perfmodel.1 perfmodel-model.5 perfmodel-files.5 bicgstab.model h100.profile NEWS; do
        [ -n "$(find stage -name $file)" ] || fail "$file is not installed"
    done
    expect 0 "${user[@]}" "$program" report -d host -n 1k:10k
    has perfmodel-report/index.html axpy
    expect 0 "${user[@]}" "$program" predict fft -d h100 -n 4096
}

test_installed_program_finds_its_tracer() {
    need_opencl
    install_in_stage
    POCL_CACHE_DIR=$PWD/cache expect 0 "${user[@]}" "$program" trace -d h100 -o trace.csv -- true
    has err "No OpenCL call was seen"
}

run_tests
