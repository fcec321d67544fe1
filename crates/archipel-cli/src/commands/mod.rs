//! A file for each command: its arguments, and what it does with them.

mod bridge;
mod completions;
mod diameter;
mod distance;
mod explain;
mod islands;
mod label;
mod links;
mod path;

use archipel::Result;
use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  echo '1 1 0 0 1' | archipel bridge
  archipel diameter coast.npy --show
  archipel islands cover.tif --land 41,42,43 -o forest.csv

Exit status: 0 for an answer, 1 for input that cannot be used, 2 for a wrong call.";

/// Measures the islands of a grid map, exactly
#[derive(Parser)]
#[command(name = "archipel", bin_name = "archipel", version, max_term_width = 100, after_help = EXAMPLES)]
pub struct Archipel {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Label(label::Label),
    Bridge(bridge::Bridge),
    Diameter(diameter::Diameter),
    Islands(islands::Islands),
    Links(links::Links),
    Distance(distance::Distance),
    Path(path::Path),
    Explain(explain::Explain),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Label(command) => command.run(),
            Self::Bridge(command) => command.run(),
            Self::Diameter(command) => command.run(),
            Self::Islands(command) => command.run(),
            Self::Links(command) => command.run(),
            Self::Distance(command) => command.run(),
            Self::Path(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}

#[test]
fn the_arguments_are_consistent() {
    <Archipel as clap::CommandFactory>::command().debug_assert();
}
