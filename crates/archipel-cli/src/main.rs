//! The `archipel` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    archipel_cli::run(std::env::args_os()).into()
}
