CREATE TABLE watches (
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    network    TEXT NOT NULL,
    note       TEXT,
    mail       INTEGER NOT NULL,
    listing    TEXT NOT NULL,    -- JSON: what the account has been told is listed
    scored_at  INTEGER NOT NULL, -- a node whose scores are older leaves the listing alone
    PRIMARY KEY (account_id, network)
) STRICT;

CREATE TABLE notices (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id     INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    noticed_at     INTEGER NOT NULL,
    notice         TEXT NOT NULL, -- JSON
    awaits_webhook INTEGER NOT NULL,
    awaits_mail    INTEGER NOT NULL,
    mailed_at      INTEGER
) STRICT;
CREATE INDEX notices_by_account ON notices (account_id, id);
CREATE INDEX notices_by_age ON notices (noticed_at);
CREATE INDEX notices_to_post ON notices (account_id, id) WHERE awaits_webhook;
CREATE INDEX notices_to_mail ON notices (account_id, id) WHERE awaits_mail;

CREATE TABLE webhooks (
    account_id   INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    url          TEXT NOT NULL,
    secret       BLOB NOT NULL,
    due_at       INTEGER NOT NULL, -- of the next try, or the end of a node's claim
    tries        INTEGER NOT NULL, -- since the last delivery
    delivered_at INTEGER,
    problem      TEXT
) STRICT;
