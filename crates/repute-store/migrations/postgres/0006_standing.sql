-- The same tables as in the SQLite migration of this name, which explains them.

CREATE TABLE proposals (
    account_id BIGINT PRIMARY KEY,
    state      TEXT NOT NULL,
    changed_at BIGINT NOT NULL
);
CREATE INDEX proposals_by_state ON proposals (state, changed_at);

CREATE TABLE withdrawn (
    account_id BIGINT NOT NULL,
    day        BIGINT NOT NULL,
    reports    BIGINT NOT NULL,
    leads      BIGINT NOT NULL,
    disputed   BIGINT NOT NULL,
    protected  BIGINT NOT NULL,
    PRIMARY KEY (account_id, day)
);
