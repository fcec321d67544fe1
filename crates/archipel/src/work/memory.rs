//! Refusing a job that cannot fit, before the system kills it or an allocation aborts it.
//!
//! A machine short of memory still grants allocations, so only large ones are checked. A limit on
//! the address space (`ulimit -v`) refuses the smallest, and a refusal aborts the process. Under
//! one, every check therefore also asks for headroom, which serves whatever is allocated unasked
//! before the next.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sysinfo::{MemoryRefreshKind, System};

use crate::{Error, Result};

/// Below this the machine is not asked, since that would take longer than the job.
const WORTH_ASKING: u64 = 128 << 20;
/// From this size on, a request looks again for a limit.
const WORTH_LOOKING: u64 = 1 << 20;
/// The headroom is this much, and what the job has taken so far, which a growing list may take
/// again, up to a size at which every list asks first.
const LEAST_HEADROOM: u64 = 8 << 20;
const MOST_HEADROOM: u64 = 256 << 20;
/// The address space that a thread may take for its stack and its allocator's arena.
const THREAD_SPACE: u64 = 160 << 20;

const NO_LIMIT: u64 = u64::MAX;
static LIMIT: AtomicU64 = AtomicU64::new(NO_LIMIT);
static RESIDENT_AT_START: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static IS_PROBING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is only trying an allocation, and expects that it may fail. An allocator
/// that acts on failures must pass such a one on.
pub fn is_probing_memory() -> bool {
    IS_PROBING.get()
}

/// Looks for a limit, as a job starts.
pub(super) fn start_job() {
    if look_for_limit() {
        RESIDENT_AT_START.store(used().1, Relaxed);
    }
}

pub(super) fn ensure(needed: u64, what: &str) -> Result<()> {
    let refuse =
        |needed, available| Err(Error::OutOfMemory { what: what.into(), needed, available });
    if needed >= WORTH_LOOKING {
        look_for_limit();
    }
    if let Some((free, headroom)) = address_space() {
        let needed = needed.saturating_add(headroom);
        // The allocator may hold free memory of its own, which only a trial shows.
        if free < needed && !can_allocate(needed) {
            return refuse(needed, free);
        }
    }
    match (needed >= WORTH_ASKING).then(available).flatten() {
        Some(available) if available < needed => refuse(needed, available),
        _ => Ok(()),
    }
}

/// Fails if the headroom under a limit is used up.
#[inline]
pub(super) fn check() -> Result<()> {
    if LIMIT.load(Relaxed) == NO_LIMIT { Ok(()) } else { ensure(0, "going on") }
}

/// How many of the `wanted` threads the address space has room for, the caller's included.
pub(super) fn threads_that_fit(wanted: usize) -> usize {
    let spare = |(free, headroom): (u64, u64)| free.saturating_sub(headroom) / THREAD_SPACE;
    address_space().map_or(wanted, |space| (spare(space) as usize).clamp(1, wanted))
}

/// Under a limit, the bytes left of it and the headroom to keep.
fn address_space() -> Option<(u64, u64)> {
    let limit = Some(LIMIT.load(Relaxed)).filter(|&limit| limit != NO_LIMIT)?;
    let (mapped, resident) = used();
    let taken = resident.saturating_sub(RESIDENT_AT_START.load(Relaxed));
    Some((limit.saturating_sub(mapped), (LEAST_HEADROOM + taken).min(MOST_HEADROOM)))
}

fn can_allocate(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    IS_PROBING.set(true);
    let granted = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    IS_PROBING.set(false);
    std::hint::black_box(trial);
    granted
}

/// The least that the machine and the container leave free.
fn available() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::everything());
    let machine =
        (system.total_memory() > 0).then(|| system.available_memory() + system.free_swap());
    // A container's own "free" figure counts the page cache as used.
    let container = system.cgroup_limits().map(|cap| cap.total_memory.saturating_sub(cap.rss));
    machine.into_iter().chain(container).min()
}

/// Only Linux enforces the limit.
fn look_for_limit() -> bool {
    #[cfg(target_os = "linux")]
    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    let limit = None::<u64>;
    LIMIT.store(limit.unwrap_or(NO_LIMIT), Relaxed);
    limit.is_some()
}

/// The bytes that the process has mapped, and those of them that are resident.
fn used() -> (u64, u64) {
    #[cfg(target_os = "linux")]
    let page = rustix::param::page_size() as u64;
    #[cfg(not(target_os = "linux"))]
    let page = 0;
    let pages = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    let mut bytes = pages.split(' ').map(|count| count.parse().unwrap_or(0) * page);
    (bytes.next().unwrap_or(0), bytes.next().unwrap_or(0))
}
