use std::io;

use crate::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("there is no Repute database there")]
    NoDatabase,
    #[error("the file exists")]
    FileExists,
    #[error("something that is not a backup has that name, and only a backup is ever overwritten")]
    InTheWay,
    #[error("the database is in use or has been")]
    NotEmpty,
    #[error("the file is empty")]
    Empty,
    #[error(
        "the file is not a backup of Repute; if it is compressed or encrypted, unpack it first"
    )]
    NotABackup,
    #[error("the file is a SQLite database, but not one that `repute backup` wrote")]
    Unsealed,
    #[error("the file is cut short after {0} bytes")]
    CutShort(u64),
    #[error(
        "the file is damaged, or was changed after it was written: its checksum does not match"
    )]
    Damaged,
    #[error(
        "the backup has schema version {found}, and this program knows only up to {known}; run a newer Repute"
    )]
    TooNew { found: usize, known: usize },
    #[error("in the table {table}, {cause}")]
    Table { table: String, cause: StoreError },
    #[error("the copy of the table {table} differs from the original")]
    Differs { table: String },
    #[error("the tables' foreign keys form a cycle")]
    Cycle,
    #[error(transparent)]
    File(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}
