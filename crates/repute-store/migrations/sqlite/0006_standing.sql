-- A row outlives its account, or deleting one would free its place among the week's promotions.
CREATE TABLE proposals (
    account_id INTEGER PRIMARY KEY,
    state      TEXT NOT NULL,
    changed_at INTEGER NOT NULL
) STRICT;
CREATE INDEX proposals_by_state ON proposals (state, changed_at);

-- Counts of the reports that arrived on a day and were taken back. They stay in the account's record.
CREATE TABLE withdrawn (
    account_id INTEGER NOT NULL,
    day        INTEGER NOT NULL,
    reports    INTEGER NOT NULL,
    leads      INTEGER NOT NULL,
    disputed   INTEGER NOT NULL,
    protected  INTEGER NOT NULL,
    PRIMARY KEY (account_id, day)
) STRICT, WITHOUT ROWID;
