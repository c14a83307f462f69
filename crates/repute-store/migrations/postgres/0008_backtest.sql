CREATE TABLE former_standings (
    account_id BIGINT NOT NULL,
    ended_at   BIGINT NOT NULL,
    standing   TEXT NOT NULL,
    PRIMARY KEY (account_id, ended_at)
);

CREATE TABLE former_protection (
    network       TEXT NOT NULL,
    ended_at      BIGINT NOT NULL,
    was_protected BOOLEAN NOT NULL,
    PRIMARY KEY (network, ended_at)
);

CREATE TABLE former_imports (
    source      TEXT NOT NULL,
    import_id   BIGINT NOT NULL,
    imported_at BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    ended_at    BIGINT NOT NULL,
    difference  BIGINT REFERENCES imports,
    PRIMARY KEY (source, import_id)
);

CREATE TABLE backtests (
    as_of         BIGINT PRIMARY KEY,
    claimed_until BIGINT NOT NULL,
    figures       TEXT
);
