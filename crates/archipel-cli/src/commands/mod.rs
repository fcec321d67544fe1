//! A file for each command: its arguments, and what it does with them.

mod bridge;
mod completions;
mod diameter;
mod distance;
mod explain;
mod islands;
mod label;
mod links;
mod network;
mod path;
mod several;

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

// Only the chosen command's options are built, which shortens start-up.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Count the islands, and number their cells
    Label(label::Label),
    /// Find the smallest gap between two islands
    Bridge(bridge::Bridge),
    /// Find the longest shortest walk on any island
    Diameter(diameter::Diameter),
    /// List each island with its size, its place and its nearest neighbour
    Islands(islands::Islands),
    /// List the gaps within a distance, or the cheapest that join all islands
    Links(links::Links),
    /// Rank the islands, or the gaps to bridge, by what they do for connectivity
    Network(network::Network),
    /// Write each cell's distance to the nearest land
    Distance(distance::Distance),
    /// Find the shortest walk between two cells, or print -1
    Path(path::Path),
    /// Compare the textbook methods for the bridge, the diameter or a path, and watch them
    Explain(explain::Explain),
    /// Print a script that completes commands and options in a shell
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
            Self::Network(command) => command.run(),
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
