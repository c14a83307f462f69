-- The order of ids decides which sites are within an account's limit.
CREATE TABLE sites (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    host       TEXT NOT NULL,
    UNIQUE (account_id, host)
) STRICT;

-- A balance is the bundles that are not refunded, less what relay_usage has charged to bundles.
CREATE TABLE bundles (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id  INTEGER NOT NULL, -- no foreign key: what was paid for outlives the account
    channel     TEXT NOT NULL,
    messages    INTEGER NOT NULL,
    credited_at INTEGER NOT NULL,
    refunded_at INTEGER
) STRICT;
CREATE INDEX bundles_by_account ON bundles (account_id);

CREATE TABLE relay_usage (
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    channel    TEXT NOT NULL,
    month      INTEGER NOT NULL,
    included   INTEGER NOT NULL,
    bundled    INTEGER NOT NULL,
    sent       INTEGER NOT NULL,
    failed     INTEGER NOT NULL,
    PRIMARY KEY (account_id, channel, month)
) STRICT, WITHOUT ROWID;

-- A finished message loses its content, and its row stays for a few hours for the back-off.
CREATE TABLE outbox (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER REFERENCES accounts ON DELETE CASCADE, -- NULL for the service's own mail
    channel    TEXT NOT NULL,
    recipient  TEXT NOT NULL,    -- a digest
    message    TEXT,             -- JSON
    queued_at  INTEGER NOT NULL,
    due_at     INTEGER,          -- while claimed, when the claim expires; NULL once finished
    tries      INTEGER NOT NULL
) STRICT;
CREATE INDEX outbox_by_recipient ON outbox (account_id, recipient);
CREATE INDEX outbox_by_due_time ON outbox (due_at);
