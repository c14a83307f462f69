//! From bytes to text, and the kinds of file that hold no rows in any encoding.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How much of a file's start is enough to tell what it is.
const SAMPLE: usize = 1024;

/// Why a file is neither a list nor a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ContentError {
    #[error("the file is empty")]
    Empty,
    #[error("the file is compressed with gzip; unpack it first")]
    Gzip,
    #[error("the file is a ZIP archive or a workbook; unpack it, or save the sheet as CSV")]
    Zip,
    #[error("the file is binary data, not text")]
    Binary,
    #[error("the file is HTML or XML, perhaps an error page or a browser challenge")]
    Markup,
}

/// Reads UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark. UTF-8 is not copied.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // `decode` lets a byte-order mark overrule the guess, and removes it.
    guess(bytes).decode(bytes).0
}

/// Decodes a file that should hold rows.
pub(crate) fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>, ContentError> {
    match bytes {
        [0x1f, 0x8b, ..] => return Err(ContentError::Gzip),
        [b'P', b'K', 3, 4, ..] => return Err(ContentError::Zip),
        _ => {}
    }
    let text = decode(bytes);
    match text.trim_start().chars().next() {
        None => Err(ContentError::Empty),
        Some(_) if is_binary(&text) => Err(ContentError::Binary),
        Some('<') => Err(ContentError::Markup),
        Some(_) => Ok(text),
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Addresses are ASCII, and in UTF-16 every other byte of ASCII is zero.
    let pairs = || bytes.as_chunks().0.iter().take(SAMPLE);
    let little = pairs().filter(|pair| matches!(pair, [1..=127, 0])).count();
    let big = pairs().filter(|pair| matches!(pair, [0, 1..=127])).count();
    if little.max(big) > pairs().count() / 4 {
        if little >= big { UTF_16LE } else { UTF_16BE }
    } else if is_mostly_utf8(bytes) {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

/// A log line cut in the middle of a character must not garble the rest of a UTF-8 file.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut whole, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        whole += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    whole >= broken
}

/// Text has a stray control character at most, besides the escapes of coloured log lines.
fn is_binary(text: &str) -> bool {
    let sample = || text.chars().take(SAMPLE);
    let controls = sample().filter(|c| c.is_control() && !c.is_whitespace() && *c != '\x1b');
    controls.count() > 1 + sample().count() / 20
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "192.0.2.1,Müller’s €5";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
            for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), Vec::from(&*marked)] {
                assert_eq!(decode(&bytes), text);
            }
        }
        assert_eq!(decode(&WINDOWS_1252.encode(text).0), text);
    }

    #[test]
    fn one_cut_character_spoils_only_itself() {
        assert_eq!(decode(b"M\xc3\xbcller \xc3..."), "Müller \u{fffd}...");
    }
}
