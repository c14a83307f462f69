//! Statistics, trends and retention.

mod recomputed;
mod retention;
mod statistics;
mod verify;
