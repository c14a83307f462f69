CREATE TABLE subscriptions (
    name          TEXT PRIMARY KEY,
    url           TEXT NOT NULL,
    content       TEXT NOT NULL,
    every         BIGINT NOT NULL,
    lifetime      BIGINT NOT NULL,
    confidence    BIGINT NOT NULL,
    categories    BIGINT NOT NULL,
    due_at        BIGINT NOT NULL,
    claim         BIGINT,
    checked_at    BIGINT,
    changed_at    BIGINT,
    entries       BIGINT NOT NULL,
    digest        BIGINT,
    etag          TEXT,
    last_modified TEXT,
    failures      BIGINT NOT NULL,
    problem       TEXT,
    held          BOOLEAN NOT NULL
);

CREATE TABLE subscribed_ranges (
    subscription TEXT NOT NULL REFERENCES subscriptions,
    network      TEXT NOT NULL,
    PRIMARY KEY (subscription, network)
);
