//! Gaps between islands, as geometry on their runs.
//!
//! The runs go into a tree of boxes ([`RunTree`]), a [`GapMetric`] bounds the distance between boxes
//! under any metric, and two searches walk the tree: [`nearest`] and [`within`]. Nothing floods the
//! sea, so a wide gap costs no more than a narrow one. On a projected map, where rows and columns
//! do not settle distances, the tree holds the cells of the [`shore`] and balls round them.

mod gap;
mod groups;
mod lanes;
mod metric;
mod nearest;
mod pairs;
mod projected;
mod run_tree;
mod shore;
mod slab;
mod spanning;
mod tree;
mod within;

pub(crate) use gap::{Extent, Gap, keep_least, pair};
pub(crate) use groups::Groups;
pub(crate) use lanes::{Bounds, limit, lowest};
pub(crate) use metric::GapMetric;
pub(crate) use nearest::{nearest_of_each, shortest};
pub(crate) use pairs::Pairs;
pub(crate) use run_tree::{IslandRun, RunTree, Shore, runs_of};
pub(crate) use slab::Placing;
pub(crate) use spanning::{join_clusters, merge_clusters, spanning};
pub(crate) use tree::{Entry, MIXED, Node, Tree, Visitor};
pub(crate) use within::within;
