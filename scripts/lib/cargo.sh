# shellcheck shell=bash

# cargo_test [HARNESS_ARGUMENT...]
#
# Cargo is content when a filter matches nothing, so a renamed suite would pass for ever.
cargo_test() {
    need_rust
    local log
    log=$(mktemp)
    on_exit rm -f "$log"
    cargo test --workspace --locked -- "$@" | tee "$log"
    grep --quiet --extended-regexp '^test result: .* [1-9][0-9]* passed' "$log" ||
        die "no test ran${*:+ for: $*}"
}
