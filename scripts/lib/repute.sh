# shellcheck shell=bash
# A throwaway Repute on loopback, for tools that test it from outside.

repute_binary=${CARGO_TARGET_DIR:-target}/debug/repute

repute() { "$repute_binary" "$@" --database "$REPUTE_FOLDER/repute.db"; }

# start_repute [ARGUMENT...]: sets REPUTE_URL, an Enterprise REPUTE_KEY and REPUTE_FOLDER. In the
# lab, `repute_host` can name another address to listen on.
start_repute() {
    REPUTE_FOLDER=$(mktemp --directory)
    on_exit rm -rf "$REPUTE_FOLDER"
    local socket
    socket=${repute_host:-127.0.0.1}:$(free_port)
    REPUTE_URL=http://$socket
    repute account add tester@example.org --role enterprise &>/dev/null
    # shellcheck disable=SC2034 # for the caller
    REPUTE_KEY=$(repute key create tester@example.org)

    "$repute_binary" serve --database "$REPUTE_FOLDER/repute.db" --listen "$socket" \
        --set log.level=error "$@" >/dev/null &
    repute_pid=$!
    on_exit stop_repute
    curl --silent --fail --retry 60 --retry-all-errors --retry-delay 1 --output /dev/null \
        "$REPUTE_URL/readyz" || die "Repute did not start"
}

stop_repute() {
    [[ -n ${repute_pid:-} ]] || return 0
    local pid=$repute_pid
    repute_pid=
    kill "$pid"
    wait "$pid"
}
