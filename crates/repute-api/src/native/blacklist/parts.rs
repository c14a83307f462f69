//! A body is a row of parts, each written piece by piece as the client reads it.

use std::{io, iter};

const PIECE_BYTES: usize = 32 * 1_024;

pub(super) type Part = Box<dyn Iterator<Item = io::Result<Vec<u8>>> + Send>;

pub(super) fn text(text: impl Into<String>) -> Part {
    Box::new(iter::once(Ok(text.into().into_bytes())))
}

/// What `write` makes of each item and its position.
pub(super) fn each<T: Send + 'static>(
    items: impl Iterator<Item = T> + Send + 'static,
    write: impl Fn(&mut Vec<u8>, usize, T) -> io::Result<()> + Send + 'static,
) -> Part {
    let mut items = items.enumerate().peekable();
    Box::new(iter::from_fn(move || {
        items.peek()?;
        let mut piece = Vec::with_capacity(PIECE_BYTES + 512);
        while piece.len() < PIECE_BYTES
            && let Some((position, item)) = items.next()
        {
            if let Err(error) = write(&mut piece, position, item) {
                return Some(Err(error));
            }
        }
        Some(Ok(piece))
    }))
}
