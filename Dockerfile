FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY crates crates
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/repute --shell /usr/sbin/nologin repute \
    && install --directory --owner repute --group repute --mode 750 /var/lib/repute
COPY --from=build /source/target/release/repute /usr/bin/repute
COPY deploy/docker/repute.toml /etc/repute/repute.toml

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/repute
VOLUME /var/lib/repute
EXPOSE 8080
HEALTHCHECK --start-period=15m CMD curl --fail --silent http://127.0.0.1:8080/readyz \
    || curl --fail --silent --insecure https://127.0.0.1:8080/readyz
ENTRYPOINT ["repute"]
CMD ["serve"]
