# One node on SQLite, for a proxy on the same machine. See docs/install.md.
name: repute

services:
  repute:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:8080:8080"
    environment:
      REPUTE_PUBLIC_URL: ${REPUTE_PUBLIC_URL:-http://127.0.0.1:8080}
      REPUTE_TRUSTED_PROXIES: ${REPUTE_TRUSTED_PROXIES:-}
    volumes:
      - data:/var/lib/repute
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    ulimits:
      nofile: 65536
    # Longer than the setting http.shutdown_timeout, after which the counters are saved.
    stop_grace_period: 30s

volumes:
  data:
