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

/// Stops a job when a signal handler raises, as the one for Ctrl-C does.
#[derive(Clone)]
pub struct Signals(Arc<State>);

struct State {
    /// Handlers run on Python's main thread alone, so helper threads need not ask.
    caller: ThreadId,
    started: Instant,
    last_check: AtomicU64,
    raised: OnceLock<PyErr>,
}

impl Signals {
    /// For a job that this thread starts.
    pub fn new() -> Self {
        Self(Arc::new(State {
            caller: thread::current().id(),
            started: Instant::now(),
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
        let State { caller, started, last_check, raised } = &*self.0;
        if thread::current().id() != *caller {
            return false;
        }
        let now = started.elapsed().as_millis() as u64;
        if now - last_check.load(Relaxed) < MILLISECONDS_BETWEEN_CHECKS {
            return false;
        }
        last_check.store(now, Relaxed);
        let error = Python::try_attach(|py| py.check_signals().err()).flatten();
        error.map(|error| raised.get_or_init(|| error)).is_some()
    }
}
