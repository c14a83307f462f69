//! What makes a SQLite file a backup: a mark and a checksum in its header.
//!
//! SQLite's own checks would pass a changed byte inside a value. The mark is the header's
//! `application_id`. The checksum is its `user_version`: the low 32 bits of the XXH3-64 of the
//! whole file, taken with that field zero. This is a storage format, and never changes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::{CopyError, Result};

pub(crate) const MARK: u32 = u32::from_be_bytes(*b"Rpte");

const MAGIC: &[u8] = b"SQLite format 3\0";
const HEADER_BYTES: usize = 100;

// Where the header has these fields.
const PAGE_SIZE: usize = 16;
const PAGE_COUNT: usize = 28;
const USER_VERSION: usize = 60;
const APPLICATION_ID: usize = 68;

/// The start of a file: less than a header if the file is that short.
struct Header(Vec<u8>);

impl Header {
    fn read(mut file: &File) -> io::Result<Self> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Self(bytes))
    }

    fn field(&self, offset: usize) -> u32 {
        let bytes = self.0.get(offset..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |bytes| u32::from_be_bytes(*bytes))
    }

    fn file_length(&self) -> u64 {
        let page_size = match self.field(PAGE_SIZE) >> 16 {
            1 => 65_536,
            size => size,
        };
        u64::from(page_size) * u64::from(self.field(PAGE_COUNT))
    }
}

/// SQLite must have closed the file.
pub(crate) fn seal(file: &File) -> io::Result<()> {
    write_field(file, APPLICATION_ID, MARK)?;
    write_field(file, USER_VERSION, checksum(file)?)?;
    file.sync_all()
}

/// Makes a copy of a backup an ordinary database.
pub(super) fn unseal(file: &File) -> io::Result<()> {
    write_field(file, APPLICATION_ID, 0)?;
    write_field(file, USER_VERSION, 0)
}

pub(super) fn has_mark(path: &Path) -> io::Result<bool> {
    Ok(Header::read(&File::open(path)?)?.field(APPLICATION_ID) == MARK)
}

/// Passes only a file that is, to the last byte, as [`seal`] left it.
pub(super) fn check(path: &Path) -> Result<()> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("that is not a regular file").into());
    }
    let file = File::open(path)?;
    let (header, length) = (Header::read(&file)?, file.metadata()?.len());
    Err(if length == 0 {
        CopyError::Empty
    } else if !header.0.starts_with(MAGIC) && !MAGIC.starts_with(&header.0) {
        CopyError::NotABackup
    } else if header.0.len() < HEADER_BYTES {
        CopyError::CutShort(length)
    } else if header.field(APPLICATION_ID) != MARK {
        CopyError::Unsealed
    } else if length < header.file_length() {
        CopyError::CutShort(length)
    } else if checksum(&file)? != header.field(USER_VERSION) {
        CopyError::Damaged
    } else {
        return Ok(());
    })
}

fn checksum(mut file: &File) -> io::Result<u32> {
    let (Header(mut header), mut hasher) = (Header::read(file)?, Xxh3::new());
    header.iter_mut().skip(USER_VERSION).take(4).for_each(|byte| *byte = 0);
    hasher.update(&header);
    let mut buffer = vec![0; 1 << 20];
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.update(buffer.get(..length).unwrap_or_default());
    }
    Ok(hasher.digest() as u32)
}

fn write_field(mut file: &File, offset: usize, value: u32) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(&value.to_be_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seal_keeps_its_format() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&MAGIC.repeat(64)).unwrap();
        seal(&file).unwrap();

        let Header(header) = Header::read(&file).unwrap();
        assert_eq!(&header[68..72], b"Rpte");
        assert_eq!(header[60..64], 0x51e5_5f55_u32.to_be_bytes());
    }
}
