//! The process as Linux sees it, under the names that every Prometheus client uses. Elsewhere
//! these are left out.

use std::fs;

use super::sheet::Sheet;

/// Linux gives processor time in hundredths of a second.
const TICKS_A_SECOND: f64 = 100.0;

pub(super) struct Process {
    resident_bytes: u64,
    processor_seconds: f64,
    open_files: usize,
    most_files: u64,
}

impl Process {
    /// Takes time in proportion to the open files, so call it off the runtime's threads.
    pub(super) fn read() -> Option<Self> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
        let kilobytes: u64 = resident.split_whitespace().next()?.parse().ok()?;
        // The program's name stands in brackets, and may hold anything.
        let stat = fs::read_to_string("/proc/self/stat").ok()?;
        let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
        let ticks: f64 = user_and_system.map(str::parse::<f64>).sum::<Result<_, _>>().ok()?;
        Some(Self {
            resident_bytes: kilobytes * 1_024,
            processor_seconds: ticks / TICKS_A_SECOND,
            open_files: fs::read_dir("/proc/self/fd").ok()?.count(),
            most_files: rlimit::Resource::NOFILE.get().ok()?.0,
        })
    }

    pub(super) fn write(&self, sheet: &mut Sheet) {
        sheet.gauge("process_resident_memory_bytes", "Memory in use.").is(self.resident_bytes);
        sheet.counter("process_cpu_seconds_total", "Processor time.").is(self.processor_seconds);
        sheet.gauge("process_open_fds", "Open files and sockets.").is(self.open_files);
        sheet.gauge("process_max_fds", "The limit on open files.").is(self.most_files);
    }
}
