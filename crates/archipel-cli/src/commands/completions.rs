//! `archipel completions`.

use std::io::{self, Write};

use archipel::Result;
use archipel_io::write::failed;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

#[derive(Args)]
#[command(after_help = "Example:\n  source <(archipel completions bash)")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(&self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut super::Archipel::command(),
            "archipel",
            &mut script,
        );
        io::stdout().write_all(&script).map_err(failed)
    }
}
