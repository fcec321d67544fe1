//! What a map is opened for, as far as that changes how it is read and which options apply.

use archipel::{Grouping, Opt};

/// What a [`Request`](crate::Request) needs of a map. The default suits any request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    /// The measure, as messages name it.
    pub name: &'static str,
    /// The options that apply to it, of those in [`Settings`](crate::Settings) that do not
    /// describe the map. Any other is a wrong call.
    pub takes: &'static [Opt],
    /// Which land cells have to be told apart.
    pub grouping: Grouping,
    /// The lengths that it takes.
    pub lengths: Lengths,
    /// Whether it needs to know which cells are nodata.
    pub needs_nodata: bool,
    /// Whether it works on a volume.
    pub on_volumes: bool,
    /// Whether it starts from given cells, so that with costs it has no use for the land.
    pub from_cells: bool,
}

/// The lengths that a [`Job`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lengths {
    /// None, so a map on which they would be wrong is not refused.
    None,
    /// Those that the options and the map call for.
    AsAsked,
    /// Steps alone, because of this option.
    Steps(Opt),
    /// By default those of a MovingAI scenario: euclidean, with eight moves.
    Scenario,
}

impl Job {
    /// The options of every measure that takes gaps.
    pub const GAPS: &[Opt] = &[Opt::Between, Opt::AnyClass, Opt::SameClass, Opt::Cost];

    /// A measure of numbered islands, in the lengths that are asked for.
    pub const fn new(name: &'static str, takes: &'static [Opt]) -> Self {
        Self {
            name,
            takes,
            grouping: Grouping::ByClass,
            lengths: Lengths::AsAsked,
            needs_nodata: false,
            from_cells: false,
            on_volumes: false,
        }
    }

    /// The same measure, for volumes too.
    pub const fn on_volumes(self) -> Self {
        Self { on_volumes: true, ..self }
    }
}

impl Default for Job {
    fn default() -> Self {
        Self::new("this map", Self::GAPS).on_volumes()
    }
}
