-- A list that is fetched at an interval. Its entries are the source of the same name, or else in
-- subscribed_ranges.
CREATE TABLE subscriptions (
    name          TEXT PRIMARY KEY,
    url           TEXT NOT NULL,
    content       TEXT NOT NULL,
    every         INTEGER NOT NULL, -- seconds
    lifetime      INTEGER NOT NULL, -- seconds
    confidence    INTEGER NOT NULL,
    categories    INTEGER NOT NULL,
    due_at        INTEGER NOT NULL, -- while claimed, when the claim expires
    claim         INTEGER,          -- random, so that a stale claim changes nothing
    checked_at    INTEGER,
    changed_at    INTEGER,          -- this and the next four describe the copy in force
    entries       INTEGER NOT NULL,
    digest        INTEGER,
    etag          TEXT,
    last_modified TEXT,
    failures      INTEGER NOT NULL,
    problem       TEXT,
    held          INTEGER NOT NULL
) STRICT;

-- Apart from protected_ranges, so that no refresh can touch what the operator put there.
CREATE TABLE subscribed_ranges (
    subscription TEXT NOT NULL REFERENCES subscriptions,
    network      TEXT NOT NULL,
    PRIMARY KEY (subscription, network)
) STRICT;
