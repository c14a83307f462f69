ALTER TABLE api_keys ADD COLUMN policy TEXT; -- JSON; null for the default

CREATE TABLE allowlist (
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    network    TEXT NOT NULL,
    note       TEXT,
    expires_at INTEGER,
    PRIMARY KEY (account_id, network)
) STRICT;

-- What an account's bouncers were told to ban. A bouncer never says what it holds, so this is how
-- a server that has not met it knows what to take back.
CREATE TABLE handouts (
    id         INTEGER PRIMARY KEY,
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    day        INTEGER NOT NULL,
    networks   BLOB NOT NULL -- record
) STRICT;
CREATE INDEX handouts_by_account ON handouts (account_id, day);
