# shellcheck shell=bash
# Messages, and clean-up that happens however the script ends.

say() { printf '\n==> %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

cleanups=()

# on_exit COMMAND [ARGUMENT...]: the last one registered runs first.
on_exit() { cleanups=("${*@Q}" "${cleanups[@]}"); }

run_cleanups() {
    local cleanup
    for cleanup in "${cleanups[@]}"; do
        eval "$cleanup" || true
    done
}
trap run_cleanups EXIT

# Prints a loopback port that nothing listens on. It lies below the kernel's ephemeral range, so no
# outgoing connection takes it before the server does.
free_port() {
    local port
    for port in $(shuf --input-range 20000-29999 --head-count 50); do
        if ! (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then
            echo "$port"
            return
        fi
    done
    die "found no free port"
}
