//! Gaps between islands, as geometry on their runs.
//!
//! The runs go into a tree of boxes ([`Shores`]), a [`Gauge`] bounds the distance between boxes
//! under any metric, and two searches walk the tree: [`nearest`] and [`within`]. Nothing floods the
//! sea, so a wide gap costs no more than a narrow one.

mod gauge;
mod groups;
mod nearest;
mod shores;
mod sieve;
mod spanning;
mod tree;
mod within;

pub(crate) use gauge::{Extent, Gap, Gauge, keep_least, pair};
pub(crate) use groups::Groups;
pub(crate) use nearest::{nearest_of_each, shortest};
pub(crate) use shores::{Piece, Shores, pieces_of};
pub(crate) use sieve::limit;
pub(crate) use spanning::spanning;
pub(crate) use tree::{Entry, MIXED, Node, Tree, Visitor};
pub(crate) use within::within;
