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

/// The pool, with the process that owns its threads.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
static STARTED: AtomicBool = AtomicBool::new(false);

pub(super) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

pub(super) fn is_worth(cost: u64) -> bool {
    cost >= if STARTED.load(SeqCst) { WORTH_WAKING } else { WORTH_STARTING }
}

/// A pool of at least `threads` threads, or `None` if the system grants none.
fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    let start = || {
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        builder.thread_name(|index| format!("archipel-{index}")).build().ok().map(Arc::new)
    };
    // Never block: a lock that was held at a fork stays held in the child.
    let Some(mut slot) =
        (0..100).find_map(|_| POOL.try_lock().inspect_err(|_| thread::yield_now()).ok())
    else {
        return start();
    };
    let process = std::process::id();
    // Dropping a pool inherited through a fork would signal threads that are not there.
    std::mem::forget(slot.take_if(|(owner, _)| *owner != process));
    if slot.as_ref().is_none_or(|(_, pool)| pool.current_num_threads() < threads) {
        *slot = Some((process, start()?));
        STARTED.store(true, SeqCst);
    }
    slot.as_ref().map(|(_, pool)| pool.clone())
}

/// Runs `worker` on `threads` threads at once, this one included, and `poll` while it waits.
pub(super) fn run(threads: usize, worker: &(dyn Fn() + Sync), poll: &dyn Fn()) {
    let Some(pool) = (threads > 1).then(|| pool(threads)).flatten() else { return worker() };
    let (caller, busy) = (thread::current(), AtomicUsize::new(0));
    pool.in_place_scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|_| {
                busy.fetch_add(1, SeqCst);
                let _done = Done(&busy, &caller);
                worker();
            });
        }
        worker();
        let idle_since = Instant::now();
        while busy.load(SeqCst) > 0 {
            if idle_since.elapsed() > SPIN {
                thread::park_timeout(NAP);
                poll();
            }
        }
    });
}

/// Tells the caller that a helper has finished, even by a panic.
struct Done<'a>(&'a AtomicUsize, &'a thread::Thread);

impl Drop for Done<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
        self.1.unpark();
    }
}
