# shellcheck shell=bash

# cargo_test [HARNESS_ARGUMENT...]
cargo_test() {
    need_rust
    expect_tests cargo test --workspace --locked -- "$@"
}

# expect_tests COMMAND [ARGUMENT...]
#
# Cargo is content when a filter matches nothing, so a renamed suite would pass for ever.
expect_tests() {
    local log
    log=$(mktemp)
    on_exit rm -f "$log"
    "$@" | tee "$log"
    grep --quiet --extended-regexp '^test result: .* [1-9][0-9]* passed' "$log" ||
        die "no test ran for: $*"
}
