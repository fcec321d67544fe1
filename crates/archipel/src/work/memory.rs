//! Refusing a job that cannot fit, before the system kills it.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// Smaller requests are granted unasked, since asking the system would take longer than the job.
const WORTH_ASKING: u64 = 128 << 20;

pub(super) fn ensure(needed: u64, what: &str) -> Result<()> {
    match (needed >= WORTH_ASKING).then(available).flatten() {
        Some(available) if available < needed => {
            Err(Error::OutOfMemory { what: what.into(), needed, available })
        }
        _ => Ok(()),
    }
}

/// The least that the machine, the container and the address-space limit leave free.
fn available() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::everything());
    let machine =
        (system.total_memory() > 0).then(|| system.available_memory() + system.free_swap());
    // A container's own "free" figure counts the page cache as used.
    let container = system.cgroup_limits().map(|cap| cap.total_memory.saturating_sub(cap.rss));
    let address_space = address_space_limit().and_then(|limit| {
        let pid = sysinfo::get_current_pid().ok()?;
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        Some(limit.saturating_sub(system.process(pid)?.virtual_memory()))
    });
    [machine, container, address_space].into_iter().flatten().min()
}

#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}
