//! The costs along one run of the walks that enter it at one place.

use crate::search::{Cost, Line, RowCosts};

/// A convex cost along a run: least at `apex`, rising gently over its arms, `left..=right`, where
/// a diagonal move can replace a vertical one, and by a whole move a cell beyond them.
///
/// ```text
/// \                   /
///  \                 /
///   `--..__   __..--'
///  left    apex    right
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    pub cost: Cost,
    left: u32,
    apex: u32,
    right: u32,
}

impl Cone {
    pub fn point(col: u32, cost: Cost) -> Self {
        Self { cost, left: col, apex: col, right: col }
    }
}

/// The arithmetic of cones where every row has the same moves. Without diagonal moves a cone has
/// no `ARMS`, and most of it compiles away.
#[derive(Clone, Copy)]
pub(crate) struct Slopes<const ARMS: bool> {
    across: Cost,
    down: Cost,
    arm: Cost,
}

impl<const ARMS: bool> Slopes<ARMS> {
    pub fn new([across, down, diagonal, _]: RowCosts) -> Self {
        Self { across, down, arm: diagonal - down }
    }

    pub fn without_arms(self) -> Slopes<false> {
        Slopes { across: self.across, down: self.down, arm: self.arm }
    }

    #[inline]
    pub fn at(self, cone: Cone, col: u32) -> Cost {
        if !ARMS {
            return cone.cost + self.across * Cost::from(col.abs_diff(cone.apex));
        }
        let on_arm = col.max(cone.left).min(cone.right);
        self.on_arm(cone, on_arm) + self.across * Cost::from(col.abs_diff(on_arm))
    }

    /// The cost at `col` if the arms reached that far.
    #[inline]
    fn on_arm(self, cone: Cone, col: u32) -> Cost {
        cone.cost + self.arm * Cost::from(col.abs_diff(cone.apex))
    }

    /// The line that `cone` follows from `col` on, and the last column that it holds for.
    #[inline]
    pub fn line_from(self, cone: Cone, col: u32) -> (Line, u32) {
        let (slope, last) = if col < cone.left {
            (-self.across, cone.left)
        } else if ARMS && col < cone.apex {
            (-self.arm, cone.apex)
        } else if ARMS && col < cone.right {
            (self.arm, cone.right)
        } else {
            (self.across, u32::MAX)
        };
        (Line::through(col, self.at(cone, col), slope), last)
    }

    /// Whether `cone` is nowhere dearer than `other`.
    #[inline]
    pub fn covers(self, cone: Cone, other: Cone) -> bool {
        let at_end = |col| self.at(cone, col) <= self.on_arm(other, col);
        self.at(cone, other.apex) <= other.cost
            && (!ARMS || at_end(other.left) && at_end(other.right))
    }

    /// One cone as cheap as both, if there is one. This joins the two halves of a front again
    /// behind a lake.
    #[inline]
    pub fn merged(self, one: Cone, other: Cone) -> Option<Cone> {
        let (mut low, high) = if one.cost <= other.cost { (one, other) } else { (other, one) };
        if ARMS {
            let reaches = |cone, col| self.at(high, col) <= self.on_arm(cone, col);
            if high.left < low.left && reaches(low, low.left - 1) && reaches(low, high.left) {
                low.left = high.left;
            }
            if high.right > low.right && reaches(low, low.right + 1) && reaches(low, high.right) {
                low.right = high.right;
            }
        }
        self.covers(low, high).then_some(low)
    }

    /// The walks of `cone` that pass through `first..=last`.
    #[inline]
    pub fn through(self, cone: Cone, first: u32, last: u32) -> Cone {
        let clamp = |col: u32| col.max(first).min(last);
        let apex = clamp(cone.apex);
        let mut narrowed = Cone::point(apex, self.at(cone, apex));
        if ARMS {
            (narrowed.left, narrowed.right) = (clamp(cone.left), clamp(cone.right));
        }
        narrowed
    }

    /// The walks of `cone` one row on, were there no shore.
    #[inline]
    pub fn next_row(self, mut cone: Cone) -> Cone {
        cone.cost += self.down;
        if ARMS {
            (cone.left, cone.right) = (cone.left.saturating_sub(1), cone.right + 1);
        }
        cone
    }
}
