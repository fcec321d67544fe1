//! The progress bar. It appears only once a job has taken long enough to need one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const FIRST_DRAW: Duration = Duration::from_millis(150);
const REDRAW: Duration = Duration::from_millis(80);

pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    /// Milliseconds from the start to the next draw; `u64::MAX` once finished.
    next_draw: AtomicU64,
}

impl Progress {
    pub fn new() -> Self {
        let next_draw = AtomicU64::new(FIRST_DRAW.as_millis() as u64);
        Self { bar: ProgressBar::hidden(), started: Instant::now(), next_draw }
    }

    pub fn begin(&self, stage: &'static str, total: Option<u64>) {
        let template = match total {
            Some(_) => "{msg:20} {wide_bar} {percent:>3}% {elapsed:>4}",
            None => "{spinner} {msg} {elapsed}",
        };
        self.bar
            .set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        self.bar.set_message(stage);
        self.bar.update(|state| {
            state.set_len(total.unwrap_or(0));
            state.set_pos(0);
        });
    }

    pub fn advance(&self, units: u64) {
        self.bar.inc(units);
    }

    /// Draws the bar if that is due. Cheap enough to call all the time.
    pub fn tick(&self) {
        let now = self.started.elapsed().as_millis() as u64;
        let postpone = |due| (now >= due).then_some(now + REDRAW.as_millis() as u64);
        if self.next_draw.fetch_update(Relaxed, Relaxed, postpone).is_ok() {
            if self.bar.is_hidden() {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.tick();
        }
    }

    /// Runs `print` with the bar out of the way.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    /// Clears the bar for good.
    pub fn finish(&self) {
        self.next_draw.store(u64::MAX, Relaxed);
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }
}
