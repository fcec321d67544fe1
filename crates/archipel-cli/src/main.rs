//! The `archipel` command.

use std::{alloc::System, process::ExitCode};

#[global_allocator]
static ALLOCATOR: archipel_cli::Guarded<System> = archipel_cli::Guarded(System);

fn main() -> ExitCode {
    archipel_cli::run(std::env::args_os()).into()
}
