//! How a job runs: its threads, its progress, its memory, and stopping it.

mod memory;
mod pace;
mod pool;

use std::{
    fmt,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

pub use memory::is_probing_memory;
pub(crate) use pace::Pace;

use crate::{Error, Opt, Result, message};

/// Follows a job, and can stop it. Any of the job's threads may call it, often.
pub trait Watcher: Send + Sync {
    /// A stage starts, with `total` units of work if that is known.
    fn begin(&self, _stage: &'static str, _total: Option<u64>) {}

    /// This many more units of the current stage are done.
    fn advance(&self, _units: u64) {}

    /// Whether to stop. The thread that started the job asks at least every few tens of
    /// milliseconds, also while it waits for the others.
    fn interrupted(&self) -> bool {
        false
    }
}

/// The threads that a job may use, and who watches it. The default is every core, unwatched.
#[derive(Clone, Default)]
pub struct Work {
    threads: Option<usize>,
    watch: Option<Arc<(Box<dyn Watcher>, AtomicBool)>>,
}

impl Work {
    /// The most threads that can be asked for.
    pub const MAX_THREADS: usize = 1024;

    /// Work on so many threads, or with `None` on one for each core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        match threads {
            Some(count) if !(1..=Self::MAX_THREADS).contains(&count) => {
                Err(Error::wrong_call(message![
                    Opt::Threads,
                    format!(" must be from 1 to {}, not {count}", Self::MAX_THREADS)
                ]))
            }
            _ => Ok(Self { threads, watch: None }),
        }
    }

    /// The same threads, reporting to `watcher`.
    pub fn watched_by(self, watcher: impl Watcher + 'static) -> Self {
        memory::start_job();
        Self { watch: Some(Arc::new((Box::new(watcher), AtomicBool::new(false)))), ..self }
    }

    /// The same threads, reporting to nobody.
    pub fn unwatched(&self) -> Self {
        Self { threads: self.threads, watch: None }
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(pool::cores)
    }

    /// Fails with [`Error::Interrupted`] once the watcher has asked any thread to stop, and with
    /// [`Error::OutOfMemory`] when a limit on the address space is nearly reached.
    pub fn check(&self) -> Result<()> {
        match self.watch.as_deref() {
            Some((watcher, stopped)) if stopped.load(Relaxed) || watcher.interrupted() => {
                stopped.store(true, Relaxed);
                Err(Error::Interrupted)
            }
            _ => memory::check(),
        }
    }

    /// Tells the watcher that a stage starts.
    pub fn begin(&self, stage: &'static str, total: Option<u64>) {
        if let Some((watcher, _)) = self.watch.as_deref() {
            watcher.begin(stage, total);
        }
    }

    /// Tells the watcher that more of the stage is done.
    pub fn advance(&self, units: u64) {
        if let Some((watcher, _)) = self.watch.as_deref() {
            watcher.advance(units);
        }
    }

    /// Fails with [`Error::OutOfMemory`] unless `bytes` more are free for `what`.
    pub fn reserve(&self, bytes: u64, what: &str) -> Result<()> {
        memory::ensure(bytes, what)
    }

    /// Reorders consecutive parts of an output so that each thread starts far from the others, or
    /// they would wait for each other's fresh pages of memory.
    pub(crate) fn far_apart<T>(&self, parts: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut parts: Vec<_> = parts.into_iter().enumerate().collect();
        if parts.len() > 2 {
            let share = parts.len().div_ceil(self.threads());
            parts.sort_by_key(|(index, _)| index % share);
        }
        parts.into_iter().map(|(_, part)| part).collect()
    }

    /// Runs `task` on each item and returns the results in order, or the first item's error.
    ///
    /// `cost` is a rough guess at the whole in nanoseconds on one thread: cheap work stays on the
    /// calling thread. Items are drawn one at a time, under a lock, so each should be worth at
    /// least a few microseconds.
    pub fn map<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        cost: u64,
        task: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.map_with(items, cost, || (), |(), item| task(item))
    }

    /// Like [`map`](Self::map), with a `scratch` value for each thread that takes part.
    pub(crate) fn map_with<S, T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        cost: u64,
        scratch: impl Fn() -> S + Sync,
        task: impl Fn(&mut S, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut items = items.into_iter().fuse();
        let first_two = [items.next(), items.next()];
        let shared = first_two[1].is_some() && pool::is_worth(cost);
        let queue = Mutex::new(first_two.into_iter().flatten().chain(items).enumerate());
        let results = Mutex::new(Vec::new());
        let failed = AtomicBool::new(false);
        let worker = || {
            let (mut own, mut done) = (None, Vec::new());
            while !failed.load(Relaxed) {
                // A poisoned lock means a panic elsewhere, which the pool passes on.
                let next = queue.lock().ok().and_then(|mut queue| queue.next());
                let Some((index, item)) = next else { break };
                let result =
                    self.check().and_then(|()| task(own.get_or_insert_with(&scratch), item));
                if result.is_err() {
                    failed.store(true, Relaxed);
                }
                done.push((index, result));
            }
            results.lock().unwrap_or_else(PoisonError::into_inner).append(&mut done);
        };
        if shared {
            pool::run(memory::threads_that_fit(self.threads()), &worker, &|| drop(self.check()));
        } else {
            worker();
        }
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

impl fmt::Debug for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Work").field("threads", &self.threads).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_and_errors_come_in_item_order() {
        let work = Work::new(Some(3)).unwrap();
        let squares = work.map(0..500, u64::MAX, |n| Ok(n * n)).unwrap();
        assert!(squares.into_iter().eq((0..500).map(|n| n * n)));
        let fail_late = |n| if n < 77 { Ok(()) } else { Err(Error::unusable(format!("{n}"))) };
        assert_eq!(work.map(0..500, u64::MAX, fail_late).unwrap_err().to_string(), "77");
    }

    #[test]
    fn a_stop_seen_only_by_the_calling_thread_reaches_the_others() {
        struct Caller(std::thread::ThreadId, Arc<AtomicBool>);
        impl Watcher for Caller {
            fn interrupted(&self) -> bool {
                std::thread::current().id() == self.0 && self.1.load(Relaxed)
            }
        }
        let (caller, helper_busy) = (std::thread::current().id(), Arc::new(AtomicBool::new(false)));
        let work = Work::new(Some(2)).unwrap().watched_by(Caller(caller, helper_busy.clone()));
        let result = work.map(0..2, u64::MAX, |_| {
            while std::thread::current().id() != caller {
                helper_busy.store(true, Relaxed);
                work.check()?;
            }
            while !helper_busy.load(Relaxed) {}
            Ok(())
        });
        assert!(matches!(result, Err(Error::Interrupted)));
    }

    #[test]
    fn a_job_beyond_memory_is_told_what_it_needs() {
        let error = Work::default().reserve(10u64.pow(18), "the walk").unwrap_err();
        assert!(error.to_string().starts_with("the walk needs about 1000000000000 MB"));
    }
}
