ALTER TABLE accounts ADD COLUMN agreement TEXT; -- the reference of a data-processing agreement
ALTER TABLE api_keys ADD COLUMN last_used_at INTEGER;

-- An account without a row here cannot sign in.
CREATE TABLE credentials (
    account_id    INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    password      TEXT NOT NULL,   -- Argon2id, as a PHC string
    authenticator TEXT,            -- the shared secret, in base 32
    last_step     INTEGER NOT NULL -- of the last code accepted, so that none works twice
) STRICT;

CREATE TABLE recovery_codes (
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    hash       BLOB NOT NULL,
    PRIMARY KEY (account_id, hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    hash        BLOB NOT NULL UNIQUE,
    account_id  INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    awaits_code INTEGER NOT NULL, -- the password was right, and that opens nothing yet
    address     BLOB NOT NULL,
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_account ON sessions (account_id);

-- Each lets whoever reads that mailbox choose a password, once.
CREATE TABLE links (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       BLOB NOT NULL UNIQUE,
    purpose    TEXT NOT NULL,
    email      TEXT NOT NULL,
    role       TEXT NOT NULL, -- of the account that it makes
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX links_by_email ON links (email);

-- The mail address that an account will have once its owner opens the link that was sent there.
CREATE TABLE email_changes (
    account_id INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    hash       BLOB NOT NULL,
    email      TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

CREATE TABLE attempts (
    subject    BLOB PRIMARY KEY, -- a digest of what is tried, and by or on whom
    used       INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- An entry goes only with its account or by its age.
CREATE TABLE audit (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id  INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    happened_at INTEGER NOT NULL,
    actor       TEXT NOT NULL,
    address     BLOB,
    action      TEXT NOT NULL,
    detail      TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_account ON audit (account_id, id);
CREATE INDEX audit_of_sign_ins ON audit (account_id, address) WHERE action = 'signed_in';
CREATE INDEX audit_by_time ON audit (happened_at);
CREATE TRIGGER audit_is_final BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit trail cannot be changed'); END;

CREATE TABLE brands (
    account_id INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    name       TEXT NOT NULL,
    sender     TEXT NOT NULL,
    colour     TEXT NOT NULL,
    logo       BLOB
) STRICT;

-- A member's word that an address is harmless. It is for the operator to read, and in no score.
CREATE TABLE vouches (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    address    BLOB NOT NULL,
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    reason     TEXT NOT NULL,
    vouched_at INTEGER NOT NULL,
    UNIQUE (account_id, address)
) STRICT;
