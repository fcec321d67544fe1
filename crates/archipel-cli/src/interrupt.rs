//! Ctrl-C, `kill` and a closed terminal. They end the process at once, except while there are unfinished files to
//! remove: then the job is stopped first, and unwinds.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

static NOTHING_TO_REMOVE: AtomicBool = AtomicBool::new(true);
/// The signal that arrived while deferred, or 0.
static PENDING: AtomicUsize = AtomicUsize::new(0);
#[cfg(unix)]
static FILE_TOO_LARGE: AtomicBool = AtomicBool::new(false);

pub fn take_over() {
    for signal in TERM_SIGNALS.iter().copied().chain(hang_up()) {
        flag::register_conditional_default(signal, &NOTHING_TO_REMOVE)
            .and_then(|_| flag::register_usize(signal, &PENDING, signal as usize))
            .expect("every system lets a process handle these signals");
    }
    // With a handler, a write past `ulimit -f` fails as on a full disk, and its file is removed.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, &FILE_TOO_LARGE)
        .expect("every system lets a process handle this signal");
}

/// SIGHUP, unless it is ignored, as under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn hang_up() -> Option<i32> {
    // SAFETY: with no new action the call only reads the present one, for which no safe call
    // exists, and zeros are a valid `sigaction`.
    let present = unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut present);
        present
    };
    (present.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}

/// From now on a signal only makes [`is_pending`] true.
pub fn defer() {
    NOTHING_TO_REMOVE.store(false, SeqCst);
}

pub fn is_pending() -> bool {
    PENDING.load(SeqCst) != 0
}

/// Ends the deferral. If a signal came meanwhile, the process dies of it, so that a shell's loop
/// stops too.
pub fn resume() {
    NOTHING_TO_REMOVE.store(true, SeqCst);
    if is_pending() {
        let _ = low_level::emulate_default_handler(PENDING.load(SeqCst) as i32);
    }
}
