//! The `archipel` command, as a library, so that the Python package can offer it too.
//!
//! It only translates: arguments into settings, and results into reports.

mod allocator;
mod commands;
mod console;
mod interrupt;
mod options;
mod progress;
mod report;
mod task;

use std::ffi::OsString;
use std::io::{self, Write};

pub use allocator::Guarded;
use archipel::Error;
use clap::Parser;

const ANSWERED: u8 = 0;
const UNUSABLE_INPUT: u8 = 1;
const WRONG_CALL: u8 = 2;

/// Runs the command with these arguments, the program's name first, and returns its exit status:
/// 0 for an answer, 1 for input that cannot be used, 2 for a wrong call.
///
/// It takes over Ctrl-C for the rest of the process, and ends the process on it.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    allocator::exit_on_failure(Vec::new());
    let command = match commands::Archipel::try_parse_from(args) {
        Ok(parsed) => parsed.command,
        Err(message) => {
            let _ = message.print();
            return if message.use_stderr() { WRONG_CALL } else { ANSWERED };
        }
    };
    interrupt::take_over();
    let outcome = command.run();
    interrupt::resume();
    match outcome {
        Ok(()) => ANSWERED,
        Err(error) if is_closed_pipe(&error) => ANSWERED,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            if error.is_wrong_call() { WRONG_CALL } else { UNUSABLE_INPUT }
        }
    }
}

/// Whether the reader of standard output has gone, as `head` does when it has seen enough.
fn is_closed_pipe(error: &Error) -> bool {
    let Error::Source(cause) = error else { return false };
    cause.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
