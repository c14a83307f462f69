# shellcheck shell=bash
# A throwaway PostgreSQL that shares nothing with any cluster on the machine.

# Prints the folder of the server's programs, which Debian keeps off the path.
postgres_programs() {
    local initdb
    initdb=$(command -v initdb ||
        compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort --version-sort | tail -n 1) &&
        dirname "$(realpath "$initdb")"
}

# Sets POSTGRES_URL.
start_postgres() {
    postgres_programs >/dev/null || install_package postgresql
    local programs folder port run=(env)
    programs=$(postgres_programs)
    port=$(free_port)
    folder=$(mktemp --directory --tmpdir repute-postgres.XXXXXX)
    on_exit rm -rf "$folder"

    # PostgreSQL refuses to run as root. Unlike su, setpriv keeps the process id that stops it.
    if ((EUID == 0)); then
        chown postgres: "$folder"
        run=(setpriv --reuid postgres --regid postgres --init-groups env)
    fi
    run+=(--chdir "$folder")

    "${run[@]}" "$programs/initdb" --pgdata data --username postgres --auth trust \
        --encoding UTF8 --locale C.UTF-8 --no-sync >/dev/null
    # The suites kill Repute, never the machine, so they need no fsync.
    "${run[@]}" "$programs/postgres" -D data -p "$port" \
        -c listen_addresses=127.0.0.1 -c unix_socket_directories= \
        -c max_connections=400 -c fsync=off &>"$folder/log" &
    postgres_pid=$!
    on_exit stop_postgres

    local deadline=$((SECONDS + 60))
    until "$programs/pg_isready" --quiet --host 127.0.0.1 --port "$port" --username postgres; do
        if ! kill -0 "$postgres_pid" 2>/dev/null || ((SECONDS > deadline)); then
            cat "$folder/log" >&2
            die "PostgreSQL did not start"
        fi
        sleep 0.1
    done
    # shellcheck disable=SC2034 # for the caller
    POSTGRES_URL=postgres://postgres@127.0.0.1:$port/postgres
}

# SIGINT is the "fast" shutdown, which does not wait for clients to leave.
stop_postgres() {
    [[ -n ${postgres_pid:-} ]] || return 0
    kill -INT "$postgres_pid"
    wait "$postgres_pid"
    postgres_pid=
}
