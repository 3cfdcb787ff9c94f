//! What this process has used, as Linux's `/proc` tells it.

use std::time::Duration;
use std::{fs, io};

/// The unit of CPU time in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// An amount of memory, in millions of bytes.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Megabytes(pub f64);

/// What `work` gives, and the CPU time that it took on every thread, with that of the children that it waited for.
pub fn timed<T, E: From<io::Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, Duration), E> {
    let before = cpu_time()?;
    Ok((work()?, cpu_time()? - before))
}

fn cpu_time() -> io::Result<Duration> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    Ok(TICK * fields.skip(11).take(4).filter_map(|ticks| ticks.parse::<u32>().ok()).sum())
}

/// The memory that is resident now.
pub fn resident() -> io::Result<Megabytes> {
    memory("VmRSS:")
}

/// The most memory that has been resident.
pub fn peak() -> io::Result<Megabytes> {
    memory("VmHWM:")
}

fn memory(label: &str) -> io::Result<Megabytes> {
    let status = fs::read_to_string("/proc/self/status")?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(label)?.strip_suffix("kB")?.trim().parse().ok());
    kibibytes.map(|count: f64| Megabytes(count * 1024e-6)).ok_or_else(|| io::Error::other(format!("no {label}")))
}
