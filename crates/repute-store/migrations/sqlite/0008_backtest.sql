-- Other tables hold the present. These hold what it replaced, so that a back-test can tell what was
-- known at a past moment.

-- Reports outlive their account, and so does this.
CREATE TABLE former_standings (
    account_id INTEGER NOT NULL,
    ended_at   INTEGER NOT NULL,
    standing   TEXT NOT NULL,
    PRIMARY KEY (account_id, ended_at)
) STRICT;

CREATE TABLE former_protection (
    network       TEXT NOT NULL,
    ended_at      INTEGER NOT NULL,
    was_protected INTEGER NOT NULL,
    PRIMARY KEY (network, ended_at)
) STRICT;

-- A copy of a source that a later import replaced. It is the next copy, but for the difference.
CREATE TABLE former_imports (
    source      TEXT NOT NULL,
    import_id   INTEGER NOT NULL, -- gone; it gives the order
    imported_at INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL,
    ended_at    INTEGER NOT NULL,
    difference  INTEGER REFERENCES imports, -- the entries that only one of the two has
    PRIMARY KEY (source, import_id)
) STRICT;

-- The website's back-test. One node claims each day's.
CREATE TABLE backtests (
    as_of         INTEGER PRIMARY KEY,
    claimed_until INTEGER NOT NULL,
    figures       TEXT -- JSON
) STRICT;
