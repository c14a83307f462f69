# shellcheck shell=bash
# MariaDB, PHP-FPM and nginx on sockets and a port of their own. The suites put sites into the rig's
# folder `sites`, and each is served as NAME.localhost.

# start_rig FOLDER
start_rig() {
    local rig=$1 port
    port=$(free_port)
    echo "$port" >"$rig/port"
    mkdir "$rig/sites"
    start_mariadb "$rig"
    start_php_fpm "$rig"
    start_nginx "$rig" "$port"

    local deadline=$((SECONDS + 120))
    until mariadb-admin --no-defaults --socket "$rig/mariadb.sock" ping &>/dev/null; do
        ((SECONDS < deadline)) || die "MariaDB did not start: $(cat "$rig/mariadb.log")"
        sleep 0.1
    done
}

# stop_rig FOLDER
stop_rig() {
    local file pid
    for file in "$1"/*.pid; do
        pid=$(cat "$file" 2>/dev/null) || continue
        # The number may be another program's by now.
        if grep --quiet --fixed-strings "$1" "/proc/$pid/cmdline" 2>/dev/null; then
            kill "$pid"
            while [[ -e $file ]] && kill -0 "$pid" 2>/dev/null; do sleep 0.1; done
        fi
    done
    rm -rf "$1"
}

# Its time zone is far from UTC, to expose any use of the database's clock.
start_mariadb() {
    local options=(--no-defaults "--datadir=$1/mariadb" --innodb-flush-method=nosync
        --innodb-flush-log-at-trx-commit=0 --innodb-file-per-table=0 --innodb-log-file-size=32M)
    mariadb-install-db "${options[@]}" --skip-test-db &>"$1/mariadb.log" ||
        die "MariaDB could not be set up: $(cat "$1/mariadb.log")"
    mariadbd "${options[@]}" "--user=$(id -un)" "--socket=$1/mariadb.sock" "--pid-file=$1/mariadb.pid" \
        --skip-networking --skip-grant-tables --default-time-zone=+11:00 &>>"$1/mariadb.log" &
}

start_php_fpm() {
    cat >"$1/php-fpm.conf" <<END
[global]
pid = $1/php-fpm.pid
error_log = $1/php-fpm.log
[sites]
listen = $1/php-fpm.sock
pm = static
pm.max_children = 10
END
    "$(php_fpm)" --fpm-config "$1/php-fpm.conf" --allow-to-run-as-root \
        -d opcache.memory_consumption=512 -d opcache.max_accelerated_files=30000 \
        -d opcache.interned_strings_buffer=32 -d user_ini.cache_ttl=-1 -d memory_limit=256M
}

# Loopback is exempt from blocks, so a test names the peer that PHP sees in X-Test-Address.
start_nginx() {
    cp wordpress/tests/rig/php/run.php "$1/"
    cat >"$1/fastcgi.conf" <<END
$(grep --invert-match --extended-regexp 'REMOTE_ADDR|HTTP_HOST' /etc/nginx/fastcgi_params)
fastcgi_param REMOTE_ADDR \$peer;
fastcgi_param HTTP_HOST \$http_host;
fastcgi_param PHP_VALUE "error_log=$1/sites/\$site/errors.log";
fastcgi_read_timeout 300;
fastcgi_buffer_size 32k;
fastcgi_buffers 16 32k;
fastcgi_pass unix:$1/php-fpm.sock;
END
    cat >"$1/nginx.conf" <<END
$( ((EUID == 0)) && echo 'user root;')
pid $1/nginx.pid;
events {}
http {
    include /etc/nginx/mime.types;
    access_log off;
    client_max_body_size 32m;
    $(printf "%s_temp_path $1/nginx-temp;\n" client_body fastcgi proxy scgi uwsgi)
    map \$http_x_test_address \$peer { "" \$remote_addr; default \$http_x_test_address; }
    server {
        listen 127.0.0.1:$2;
        server_name ~^(?<site>[a-z0-9-]+)\.localhost\$;
        root $1/sites/\$site/public;
        index index.php;
        if (!-e \$request_filename) { rewrite ^/[\w-]+(/wp-(admin|content|includes)/.*|/(wp-[\w-]+|xmlrpc)\.php)\$ \$1 last; }
        location / { try_files \$uri \$uri/ /index.php?\$args; }
        location ~ /rig-run\$ { include $1/fastcgi.conf; fastcgi_param SCRIPT_FILENAME $1/run.php; }
        location ~ \.php\$ {
            try_files \$uri /index.php?\$args;
            include $1/fastcgi.conf;
            fastcgi_param SCRIPT_FILENAME \$document_root\$fastcgi_script_name;
        }
    }
}
END
    nginx -c "$1/nginx.conf" -e "$1/nginx.log"
}
