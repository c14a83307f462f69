-- A scope is what a dispute covers: an IPv4 address, or an IPv6 /64.
CREATE TABLE disputes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       BLOB NOT NULL UNIQUE, -- of the token that shows the owner its outcome
    scope      TEXT NOT NULL,
    address    BLOB NOT NULL,
    mailbox    TEXT,                 -- NULL if the request came from the address itself
    statement  TEXT NOT NULL,
    filed_at   INTEGER NOT NULL,
    decision   TEXT,                 -- this and the next two are NULL while it waits
    decided_at INTEGER,
    note       TEXT
) STRICT;
CREATE INDEX disputes_by_scope ON disputes (scope);
CREATE INDEX disputes_by_ruling ON disputes (decided_at, id);

-- Each lets a network's abuse contact file one dispute.
CREATE TABLE dispute_links (
    hash       BLOB PRIMARY KEY,
    scope      TEXT NOT NULL,
    address    BLOB NOT NULL,
    mailbox    TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What the latest grant leaves in force. It names nobody, and may outlive its dispute.
CREATE TABLE clearances (
    scope         TEXT PRIMARY KEY,
    granted_at    INTEGER NOT NULL, -- a report dated before this is set aside as it arrives
    sources_until INTEGER NOT NULL  -- what was imported up to this does not count
) STRICT, WITHOUT ROWID;
