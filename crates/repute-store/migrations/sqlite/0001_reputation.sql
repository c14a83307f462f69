-- Times are seconds since 1970. An address is 16 bytes, IPv4 in its IPv4-mapped form.
-- Categories are a bit set: bit n stands for id n. The word "record" marks a postcard-encoded
-- value; src/sql/records.rs pins their formats.

-- One row. Every ordered transaction locks it first, which numbers the change log in commit order.
CREATE TABLE installation (
    position       INTEGER NOT NULL,
    last_report_id INTEGER NOT NULL,
    half_life      INTEGER NOT NULL, -- the one that testimonies and summaries are computed with
    sealed_before  INTEGER NOT NULL, -- the totals of earlier days are final; their reports are pruned
    pseudonyms     BLOB NOT NULL,    -- the secret behind reporters' public ids
    first_served   INTEGER,
    corrections    INTEGER NOT NULL  -- of totals, so that no two repairs make the same
) STRICT;
INSERT INTO installation VALUES (0, 0, 1209600, 0, randomblob(32), NULL, 0);

CREATE TABLE changes (
    position INTEGER PRIMARY KEY,
    changes  BLOB NOT NULL -- record
) STRICT;

CREATE TABLE jobs (
    name   TEXT PRIMARY KEY,
    task   TEXT NOT NULL,    -- JSON
    due_at INTEGER NOT NULL, -- while claimed, when the claim expires
    claim  INTEGER NOT NULL  -- counts up, so that a stale claim changes nothing
) STRICT;
CREATE INDEX jobs_by_due_time ON jobs (due_at);

CREATE TABLE accounts (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    email            TEXT NOT NULL UNIQUE,
    role             TEXT NOT NULL,
    granted_standing TEXT,
    earned           INTEGER NOT NULL,
    suspended        INTEGER NOT NULL,
    licences         INTEGER NOT NULL,
    self_registered  INTEGER NOT NULL,
    administrator    INTEGER NOT NULL,
    disabled         INTEGER NOT NULL,
    reweighing       INTEGER NOT NULL DEFAULT 0, -- some reports may still have an earlier standing
    created_at       INTEGER NOT NULL
) STRICT;

CREATE TABLE api_keys (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name       TEXT NOT NULL,
    hash       BLOB NOT NULL UNIQUE,
    hint       TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    revoked_at INTEGER
) STRICT;
CREATE INDEX api_keys_by_account ON api_keys (account_id);

CREATE TABLE usage (
    day     INTEGER NOT NULL,
    counter TEXT NOT NULL,
    subject TEXT NOT NULL, -- an account's id, or a caller's address
    used    INTEGER NOT NULL,
    PRIMARY KEY (day, counter, subject)
) STRICT, WITHOUT ROWID;
-- Finds the counters to forget among those of accounts, which stay much longer.
CREATE INDEX usage_of_callers ON usage (day) WHERE counter NOT IN ('checks', 'reports');

CREATE TABLE protected_ranges (
    network TEXT PRIMARY KEY,
    reason  TEXT NOT NULL
) STRICT;

-- The truth. A report outlives its account and key, so neither is a foreign key.
CREATE TABLE reports (
    id               INTEGER PRIMARY KEY,
    address          BLOB NOT NULL,
    account_id       INTEGER NOT NULL,
    key_id           INTEGER NOT NULL,
    standing         TEXT NOT NULL,
    echo             INTEGER NOT NULL,
    categories       INTEGER NOT NULL,
    comment          TEXT NOT NULL,
    reported_at      INTEGER NOT NULL,
    received_at      INTEGER NOT NULL,
    country          TEXT,
    reporter_country TEXT,
    is_first         INTEGER NOT NULL,
    novelty          TEXT NOT NULL,
    score            INTEGER NOT NULL,
    set_aside_at     INTEGER -- by a granted dispute; such a report is in no evidence
) STRICT;
CREATE INDEX reports_by_address ON reports (address, reported_at, account_id);
CREATE INDEX reports_by_account ON reports (account_id, id);
CREATE INDEX reports_of_groups ON reports (account_id, reported_at, id) WHERE NOT echo;
CREATE INDEX leads_of_new_accounts ON reports (account_id, received_at)
    WHERE novelty = 'lead' AND standing = 'new';
CREATE INDEX reports_by_time ON reports (reported_at);

-- What was merged into a report, as it was sent. Only a withdrawal reads it.
CREATE TABLE repeats (
    id               INTEGER PRIMARY KEY, -- from the same series as the ids of reports
    report_id        INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE,
    account_id       INTEGER NOT NULL,
    key_id           INTEGER NOT NULL,
    categories       INTEGER NOT NULL,
    added            INTEGER NOT NULL,    -- the categories that the report gained
    comment          TEXT NOT NULL,
    reported_at      INTEGER NOT NULL,
    received_at      INTEGER NOT NULL,
    reporter_country TEXT
) STRICT;
CREATE INDEX repeats_by_report ON repeats (report_id);
CREATE INDEX repeats_by_key ON repeats (account_id, key_id, id);

-- Derived from reports: a testimony for each witness of an address and, under account 0, the
-- summary of them all, which is what a server loads. They share a table so that they share a
-- page: scattered pages are what a report costs.
CREATE TABLE evidence (
    address    BLOB NOT NULL,
    account_id INTEGER NOT NULL,
    sensor_key INTEGER NOT NULL, -- 0 unless the witness is one key of a sensor
    standing   TEXT NOT NULL,
    echo       INTEGER NOT NULL,
    record     BLOB NOT NULL,
    PRIMARY KEY (address, account_id, sensor_key, standing, echo)
) STRICT, WITHOUT ROWID;

-- Derived from evidence, for each IPv6 /64 with three reported hosts, under its first address.
CREATE TABLE networks (
    address BLOB PRIMARY KEY,
    record  BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE network_testimonies (
    address    BLOB NOT NULL REFERENCES networks ON DELETE CASCADE,
    account_id INTEGER NOT NULL,
    sensor_key INTEGER NOT NULL,
    standing   TEXT NOT NULL,
    echo       INTEGER NOT NULL,
    record     BLOB NOT NULL,
    PRIMARY KEY (address, account_id, sensor_key, standing, echo)
) STRICT, WITHOUT ROWID;

-- Derived from reports. A total is its row here plus its share of unsettled_totals.
CREATE TABLE totals (
    grain         TEXT NOT NULL,
    category      INTEGER NOT NULL, -- 0 for any
    country       TEXT NOT NULL,    -- empty for any
    starts_at     INTEGER NOT NULL,
    reports       INTEGER NOT NULL,
    new_addresses INTEGER NOT NULL,
    score_sum     INTEGER NOT NULL,
    PRIMARY KEY (grain, category, country, starts_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE routes (
    starts_at     INTEGER NOT NULL,
    source        TEXT NOT NULL,
    target        TEXT NOT NULL,
    reports       INTEGER NOT NULL,
    new_addresses INTEGER NOT NULL,
    score_sum     INTEGER NOT NULL,
    PRIMARY KEY (starts_at, source, target)
) STRICT, WITHOUT ROWID;

CREATE TABLE unsettled_totals (
    id            INTEGER PRIMARY KEY,
    contributions BLOB NOT NULL -- record
) STRICT;

-- An import is staged here, and takes effect when a source points to it.
CREATE TABLE imports (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at INTEGER NOT NULL
) STRICT;

CREATE TABLE import_chunks (
    import_id INTEGER NOT NULL REFERENCES imports,
    number    INTEGER NOT NULL,
    entries   BLOB NOT NULL, -- record
    PRIMARY KEY (import_id, number)
) STRICT;

CREATE TABLE sources (
    name        TEXT PRIMARY KEY,
    label       TEXT, -- null unless the source labels its addresses instead of accusing them
    import_id   INTEGER NOT NULL REFERENCES imports,
    entries     INTEGER NOT NULL,
    imported_at INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;
