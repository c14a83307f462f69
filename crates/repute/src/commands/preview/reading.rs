//! Feeds a file to the preview: a log line by line, or a list as an import reads it.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use repute_core::{Address, CategorySet, Timestamp};
use repute_engine::Preview;
use repute_formats::{
    LONGEST_LOG_LINE, ListError, ListLimits, ListOptions, LogReader, SkipReason, is_access_log,
    read_list,
};
use serde::Serialize;

use crate::{input, output};

/// How much of a file's start tells a log from a list.
const SAMPLE: u64 = 256 << 10;

const LARGEST_LIST: u64 = 64 << 20;

/// A listed range is tried address by address, up to this many bits of them.
const MOST_HOST_BITS: u8 = 16;

/// The lines of one file that were not read for one reason.
#[derive(Serialize)]
pub(super) struct LeftOut {
    pub(super) file: String,
    pub(super) lines: usize,
    pub(super) reason: String,
    pub(super) first: String,
}

pub(super) fn read(path: &Path, now: Timestamp, preview: &mut Preview) -> Result<Vec<LeftOut>> {
    let (magic, mut stream) = peek(input::open(path)?, 2).context("cannot read the file")?;
    if magic == [0x1f, 0x8b] {
        stream = Box::new(MultiGzDecoder::new(stream));
    }
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(stream);
    let (start, text) = peek(Box::new(text), SAMPLE).context(DAMAGED)?;
    let file = output::printable(&path.display().to_string());
    if is_access_log(&start) { log(text, &file, preview) } else { list(text, &file, now, preview) }
}

const DAMAGED: &str = "the file is damaged or cut short";

/// The first bytes of a stream, and the whole stream.
fn peek(mut stream: Box<dyn Read>, bytes: u64) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    stream.by_ref().take(bytes).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

fn log(text: impl Read, file: &str, preview: &mut Preview) -> Result<Vec<LeftOut>> {
    let (mut text, mut bytes) = (BufReader::with_capacity(64 << 10, text), Vec::new());
    let (mut reader, counter) = (LogReader::default(), output::counter("Reading", "requests"));
    while next_line(&mut text, &mut bytes).context(DAMAGED)? {
        let chunk = String::from_utf8_lossy(&bytes);
        for line in chunk.strip_suffix("\r\n").unwrap_or(&chunk).split('\r') {
            if let Some(request) = reader.read(line) {
                preview.add(request.client, Some(&request));
                counter.inc(1);
            }
        }
    }
    let unread = reader.unread();
    if let Some(commonest) = unread.iter().max_by_key(|it| it.count)
        && counter.position() == 0
    {
        bail!("no line can be read: {} ({})", commonest.fault, commonest.first);
    }
    let left_out = unread.into_iter().map(|it| LeftOut {
        file: file.into(),
        lines: it.count,
        reason: it.fault.to_string(),
        first: it.first,
    });
    Ok(left_out.collect())
}

/// Keeps just enough of an overlong line to show that it is one. Says whether there was a line.
fn next_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    text.by_ref().take(LONGEST_LOG_LINE as u64 + 1).read_until(b'\n', line)?;
    if !line.ends_with(b"\n") {
        text.skip_until(b'\n')?;
    }
    Ok(!line.is_empty())
}

fn list(
    text: impl Read,
    file: &str,
    now: Timestamp,
    preview: &mut Preview,
) -> Result<Vec<LeftOut>> {
    const NEITHER: &str = "it is no access log in a known format, and no list of addresses";
    let mut bytes = Vec::new();
    text.take(LARGEST_LIST + 1).read_to_end(&mut bytes).context(DAMAGED)?;
    ensure!(bytes.len() as u64 <= LARGEST_LIST, "{NEITHER} of up to 64 MiB");
    let options = ListOptions {
        label: None,
        confidence: 0,
        categories: CategorySet::EMPTY,
        now,
        date_order: None,
        limits: ListLimits::default(),
    };
    let list = match read_list(&bytes, &options, &mut drop) {
        Ok(list) => list,
        Err(error @ (ListError::Content(_) | ListError::Limit(_))) => bail!(error),
        Err(error) => bail!("{NEITHER}: {error}"),
    };
    output::remark(format_args!("{file} is no access log, so it is read as a {}.", list.layout));

    let ranges = list.entries.iter().map(|(range, _)| *range);
    let (narrow, wide): (Vec<_>, Vec<_>) = ranges.partition(|it| it.host_bits() <= MOST_HOST_BITS);
    for range in narrow {
        let bits = range.first().to_bits()..=range.last().to_bits();
        bits.for_each(|bits| preview.add(Address::from_bits(bits), None));
    }
    let left_out = |lines, reason, first| LeftOut { file: file.into(), lines, reason, first };
    let too_wide = wide.first().map(|first| {
        left_out(wide.len(), "a range of more than 65,536 addresses".into(), first.to_string())
    });
    let skipped = list.skipped.into_iter().filter(|it| it.reason != SkipReason::Duplicate);
    let skipped = skipped.map(|it| {
        left_out(it.count, it.reason.to_string(), it.examples.into_iter().take(1).collect())
    });
    Ok(skipped.chain(too_wide).collect())
}
