//! The process's helper threads, started on first need and again after a `fork`.

use std::{
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// Nanoseconds of work that repay waking a thread, and starting one.
const WORTH_WAKING: u64 = 50_000;
const WORTH_STARTING: u64 = 100_000;

/// How long the caller spins for the helpers before it sleeps, and how long each sleep lasts.
const SPIN: Duration = Duration::from_micros(200);
const NAP: Duration = Duration::from_millis(20);

static POOL: Mutex<Option<Arc<Pool>>> = Mutex::new(None);
static STARTED: AtomicBool = AtomicBool::new(false);

struct Pool {
    helpers: ThreadPool,
    /// A job takes only idle helpers, so it never waits behind another job.
    idle: AtomicUsize,
    process: u32,
}

pub(super) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

pub(super) fn is_worth(cost: u64) -> bool {
    cost >= if STARTED.load(SeqCst) { WORTH_WAKING } else { WORTH_STARTING }
}

/// A pool of at least so many helpers, or `None` if none is to be had.
fn pool(helpers: usize) -> Option<Arc<Pool>> {
    // Never block: a lock that was held at a fork stays held in the child.
    let mut slot =
        (0..100).find_map(|_| POOL.try_lock().inspect_err(|_| thread::yield_now()).ok())?;
    let process = std::process::id();
    // Dropping a pool inherited through a fork would signal threads that are not there.
    std::mem::forget(slot.take_if(|pool| pool.process != process));
    if slot.as_ref().is_none_or(|pool| pool.helpers.current_num_threads() < helpers) {
        let builder = ThreadPoolBuilder::new().num_threads(helpers);
        let started = builder.thread_name(|index| format!("archipel-{index}")).build().ok()?;
        *slot = Some(Arc::new(Pool { helpers: started, idle: helpers.into(), process }));
        STARTED.store(true, SeqCst);
    }
    slot.clone()
}

/// Runs `worker` on up to `threads` threads at once, this one included, and `poll` while it waits.
pub(super) fn run(threads: usize, worker: &(dyn Fn() + Sync), poll: &dyn Fn()) {
    let wanted = threads - 1;
    let Some(pool) = (wanted > 0).then(|| pool(wanted)).flatten() else { return worker() };
    let taken = pool.idle.update(SeqCst, SeqCst, |idle| idle.saturating_sub(wanted)).min(wanted);
    let shift = Shift { pool: &pool, caller: thread::current(), unfinished: taken.into() };
    pool.helpers.in_place_scope(|scope| {
        for _ in 0..taken {
            scope.spawn(|_| {
                let _done = Done(&shift);
                worker();
            });
        }
        worker();
        let idle_since = Instant::now();
        while shift.unfinished.load(SeqCst) > 0 {
            if idle_since.elapsed() > SPIN {
                thread::park_timeout(NAP);
                poll();
            } else {
                thread::yield_now();
            }
        }
    });
}

/// The helpers' part in one call of [`run`].
struct Shift<'a> {
    pool: &'a Pool,
    caller: thread::Thread,
    unfinished: AtomicUsize,
}

/// Tells the caller that a helper has finished, even by a panic.
struct Done<'a>(&'a Shift<'a>);

impl Drop for Done<'_> {
    fn drop(&mut self) {
        self.0.pool.idle.fetch_add(1, SeqCst);
        self.0.unfinished.fetch_sub(1, SeqCst);
        self.0.caller.unpark();
    }
}
