# shellcheck shell=bash
# What the WordPress suites and PHP linters need. Downloads and builds are kept in a cache that all
# checkouts share.

readonly WORDPRESS_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/repute
readonly MAGO_VERSION=1.29.0
readonly MAGO=$WORDPRESS_CACHE/mago-$MAGO_VERSION/bin/mago

# The Debian suite that holds each release of WordPress.
declare -rA WORDPRESS_SUITES=([oldest]=bookworm [newest]=sid)

need_php() {
    need php php-cli
    local extension
    for extension in mysqli:mysql dom:xml mbstring:mbstring curl:curl zip:zip; do
        php --ri "${extension%:*}" &>/dev/null || install_package "php-${extension#*:}"
    done
}

php_fpm() { php -r 'echo "php-fpm", PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION;'; }

need_wordpress_servers() {
    need_php
    need "$(php_fpm)" php-fpm
    need mariadbd mariadb-server
    need nginx nginx
    need chromium chromium
    need ip iproute2
    need oathtool oathtool
    need zbarimg zbar-tools
    need aiosmtpd python3-aiosmtpd
    need_node_tools
}

# An unoptimised build takes a fraction of the time to compile, and is quick enough to run.
need_mago() {
    [[ -x $MAGO ]] && return
    need_rust
    say "installing mago $MAGO_VERSION"
    CARGO_PROFILE_DEV_DEBUG=false \
        cargo install mago --version "$MAGO_VERSION" --locked --debug --root "${MAGO%/bin/mago}"
}

# need_wordpress RELEASE: unpacks Debian's WordPress into the cache, and installs nothing.
need_wordpress() {
    local suite=${WORDPRESS_SUITES[$1]:-} tree=$WORDPRESS_CACHE/wordpress-$1 work
    [[ -n $suite ]] || die "no WordPress release '$1'; choose from ${!WORDPRESS_SUITES[*]}"
    [[ -d $tree ]] && return
    say "downloading WordPress from Debian $suite"
    mkdir --parents "$WORDPRESS_CACHE"
    work=$(mktemp --directory "$tree.XXXXXX")
    on_exit rm -rf "$work"

    # Debian replaces the libraries that WordPress bundles with links into these packages.
    download_packages "$suite" "$work" wordpress wordpress-theme-twentytwentythree \
        libjs-cropper libjs-underscore libjs-lodash libjs-jquery-ui libphp-phpmailer php-getid3
    local package site=$work/root/usr/share/wordpress link target
    for package in "$work"/*.deb; do
        dpkg --extract "$package" "$work/root"
    done
    rm "$site/.htaccess" "$site/wp-config.php"
    find "$work/root" -type l -lname '/*' | while read -r link; do
        target=$work/root$(readlink "$link")
        [[ ! -e $target ]] || ln --symbolic --force --no-dereference "$target" "$link"
    done
    cp --recursive --dereference "$site" "$work/tree"
    mv --no-target-directory "$work/tree" "$tree" || [[ -d $tree ]]
}

# download_packages SUITE FOLDER PACKAGE...: uses package lists of its own, not the system's.
download_packages() {
    local suite=$1 folder=$2 mirror
    shift 2
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        grep --max-count 1 '/debian/$') || die "apt has no Debian mirror among its sources"
    mkdir --parents "$folder/lists/partial" "$folder/cache"
    touch "$folder/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
        >"$folder/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o "Dir::State::Status=$folder/status"
        -o "Dir::Cache=$folder/cache" -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    (cd "$folder" && "${apt[@]}" download "$@")
}
