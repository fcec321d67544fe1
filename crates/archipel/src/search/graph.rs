//! What a search is told: the moves, what they cost, and what to note at each node.

use std::ops::Add;

/// The moves between nodes numbered from 0.
pub(crate) trait Graph {
    type Cost: Weight;

    /// Whether a search touches few of the nodes. Its memory, and the time to start again, then
    /// follow those alone, in pages of 64 consecutive nodes, and each move is a little slower.
    const SPARSE: bool = false;

    fn node_count(&self) -> usize;

    /// Calls `each(to, cost)` on every move from a node. No cost is negative, and an infinite one
    /// is no move.
    fn moves(&self, from: usize, each: impl FnMut(usize, Self::Cost));

    /// No more than the cost from a node to the goal. Giving it makes the search A*.
    #[inline(always)]
    fn estimate(&self, _node: usize) -> Self::Cost {
        Self::Cost::ZERO
    }

    /// No more than the cost of any move. Giving it makes the search faster, since nodes that
    /// differ by less are taken in any order. It must stay 0 if there is an `estimate`.
    fn cheapest_move(&self) -> Self::Cost {
        Self::Cost::ZERO
    }
}

/// A number that costs are summed in.
pub(crate) trait Weight: Copy + PartialOrd + Add<Output = Self> {
    const ZERO: Self;
    /// Dearer than any walk, with room to add to it.
    const UNREACHED: Self;

    /// A key that rises with the cost. Costs that share one differ by at most `step`.
    fn key(self, step: Self) -> u64;
}

macro_rules! weights {
    (whole: $($whole:ty),*; float: $($float:ty),*) => {
        $(impl Weight for $whole {
            const ZERO: Self = 0;
            const UNREACHED: Self = Self::MAX / 2;

            #[inline(always)]
            fn key(self, step: Self) -> u64 {
                self as u64 >> (step | 1).ilog2()
            }
        })*
        $(impl Weight for $float {
            const ZERO: Self = 0.0;
            const UNREACHED: Self = Self::INFINITY;

            #[inline(always)]
            fn key(self, step: Self) -> u64 {
                // The bits of a float that is not negative rise with it, and here exceed any count.
                let (cost, steps) = (f64::from(self), f64::from(self) / f64::from(step));
                if steps < 1e15 { steps as i64 as u64 } else { cost.abs().to_bits() | 1 << 63 }
            }
        })*
    };
}
weights!(whole: u32, i64; float: f32, f64);

/// What a search notes at each node beside its cost: `()`, an [`Owner`], a [`Parent`] or a pair.
pub(crate) trait Tag: Copy + Default {
    /// The tag of a node that is reached from `from`, which has this tag.
    fn passed_on(self, _from: usize) -> Self {
        self
    }

    /// Whether it replaces the tag of an equally cheap walk.
    fn beats(self, _other: Self) -> bool {
        false
    }
}

impl Tag for () {}

/// The source that a node is reached from. Of equally near ones it is the lowest, unless free
/// moves or an estimate bring another first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Owner(pub u32);

impl Tag for Owner {
    #[inline(always)]
    fn beats(self, other: Self) -> bool {
        self.0 < other.0
    }
}

/// The node before this one on its walk. A source has the default, which is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Parent(usize);

impl Parent {
    #[inline(always)]
    pub fn node(self) -> Option<usize> {
        self.0.checked_sub(1)
    }
}

impl Tag for Parent {
    #[inline(always)]
    fn passed_on(self, from: usize) -> Self {
        Self(from + 1)
    }
}

impl<A: Tag, B: Tag> Tag for (A, B) {
    #[inline(always)]
    fn passed_on(self, from: usize) -> Self {
        (self.0.passed_on(from), self.1.passed_on(from))
    }

    #[inline(always)]
    fn beats(self, other: Self) -> bool {
        self.0.beats(other.0)
    }
}
