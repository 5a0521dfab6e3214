//! The memory that a benchmark holds.

/// What is resident, which only Linux says, and what of the allocator's is in use.
pub fn summary() -> String {
    let resident = resident_mb().map_or("unknown".into(), |mb| format!("{mb} MB"));
    format!("{resident} resident{}", allocated())
}

fn resident_mb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024)
}

#[cfg(target_env = "gnu")]
fn allocated() -> String {
    // SAFETY: it takes no arguments, and only reads the allocator's counters under its own locks.
    let heap = unsafe { libc::mallinfo2() };
    let megabytes = |bytes: usize| bytes as f64 / f64::from(1 << 20);
    format!(", {:.1} MB in use, {:.0} MB free", megabytes(heap.uordblks + heap.hblkhd), megabytes(heap.fordblks))
}

#[cfg(not(target_env = "gnu"))]
fn allocated() -> String {
    String::new()
}
