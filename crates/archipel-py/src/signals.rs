//! Letting Python's signal handlers run, and raise, during a long call.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread::{self, ThreadId},
    time::Instant,
};

use archipel::Watcher;
use pyo3::prelude::*;

/// Taking the interpreter lock can take 5 ms while other Python threads run, so do it seldom.
const MILLISECONDS_BETWEEN_CHECKS: u64 = 50;

/// A small job makes no more checks than this, and reading the clock for each would slow it.
const UNTIMED_CHECKS: u64 = 8;

/// Stops a job when a signal handler raises, as the one for Ctrl-C does.
#[derive(Clone)]
pub struct Signals(Arc<State>);

struct State {
    /// Handlers run on Python's main thread alone, so helper threads need not ask.
    caller: ThreadId,
    checks: AtomicU64,
    started: OnceLock<Instant>,
    last_check: AtomicU64,
    raised: OnceLock<PyErr>,
}

impl Signals {
    /// For a job that this thread starts.
    pub fn new() -> Self {
        Self(Arc::new(State {
            caller: thread::current().id(),
            checks: AtomicU64::new(0),
            started: OnceLock::new(),
            last_check: AtomicU64::new(0),
            raised: OnceLock::new(),
        }))
    }

    /// What a handler raised.
    pub fn raised(&self, py: Python) -> Option<PyErr> {
        self.0.raised.get().map(|error| error.clone_ref(py))
    }
}

impl Watcher for Signals {
    fn interrupted(&self) -> bool {
        let State { caller, checks, started, last_check, raised } = &*self.0;
        if thread::current().id() != *caller {
            return false;
        }
        if checks.load(Relaxed) < UNTIMED_CHECKS {
            checks.fetch_add(1, Relaxed);
            return false;
        }
        let now = started.get_or_init(Instant::now).elapsed().as_millis() as u64;
        if now - last_check.load(Relaxed) < MILLISECONDS_BETWEEN_CHECKS {
            return false;
        }
        last_check.store(now, Relaxed);
        let error = Python::try_attach(|py| py.check_signals().err()).flatten();
        error.map(|error| raised.get_or_init(|| error)).is_some()
    }
}
