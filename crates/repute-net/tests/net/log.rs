//! One log for all tests, since `tracing` caches across threads whether anyone listens.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, Once};

static TEXT: Mutex<String> = Mutex::new(String::new());

struct Writer;

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        TEXT.lock().unwrap().push_str(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn listen() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| tracing_subscriber::fmt().with_writer(|| Writer).init());
}

/// How many lines name both `path` and `words`.
pub(crate) fn count(path: &Path, words: &str) -> usize {
    let path = path.to_str().unwrap();
    TEXT.lock().unwrap().lines().filter(|line| line.contains(path) && line.contains(words)).count()
}
