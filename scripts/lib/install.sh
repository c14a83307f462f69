# shellcheck shell=bash
# Installs what a step lacks, and nothing that is already there.

readonly VENV=target/venv
readonly SERVICE_POLICY=/usr/sbin/policy-rc.d

have() { command -v "$1" >/dev/null; }

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need PROGRAM PACKAGE
need() { have "$1" || install_package "$2"; }

# Debian starts a server on installing it, and again at every boot. The tests want only its program.
install_package() {
    have apt-get || die "please install the equivalent of Debian's package '$1'"
    say "installing $1"
    if [[ -z ${apt_updated:-} ]]; then
        as_root apt-get update --quiet
        apt_updated=yes
    fi

    hold_services
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install --quiet --yes --no-install-recommends "$1"
    release_services
    if systemctl is-enabled --quiet "$1" 2>/dev/null; then
        as_root systemctl disable "$1"
    fi
}

# A policy that the machine already has is its owner's, and stays.
hold_services() {
    [[ -e $SERVICE_POLICY ]] && return
    services_held=yes
    on_exit release_services
    printf '#!/bin/sh\nexit 101\n' | as_root tee "$SERVICE_POLICY" >/dev/null
    as_root chmod 755 "$SERVICE_POLICY"
}

release_services() {
    [[ -n ${services_held:-} ]] || return 0
    as_root rm -f "$SERVICE_POLICY"
    services_held=
}

# need_rust [COMPONENT...]
need_rust() {
    have cargo || die "please install Rust, for instance with rustup"
    need cc build-essential
    local component
    for component; do
        cargo "${component#rust}" --version &>/dev/null || rustup component add "$component"
    done
}

# The copy of the requirements marks a finished installation of exactly those versions.
need_python_tools() {
    cmp --silent scripts/requirements.txt "$VENV/requirements.txt" && return
    python3 -c 'import ensurepip' 2>/dev/null || install_package python3-venv
    say "installing the Python tools in $VENV"
    python3 -m venv --clear "$VENV"
    "$VENV/bin/pip" install --quiet --requirement scripts/requirements.txt
    cp scripts/requirements.txt "$VENV/"
}

need_node_tools() {
    cmp --silent package-lock.json node_modules/installed-lock.json && return
    need npm npm
    say "installing the JavaScript tools in node_modules"
    npm ci --ignore-scripts --no-audit --no-fund
    cp package-lock.json node_modules/installed-lock.json
}
