//! Balls round positions on an ellipsoid, which bound the distances between sets of cells.

use super::{Position, chord_squared};

/// The points within `radius` metres of `centre`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ball {
    pub centre: Position,
    pub radius: f64,
}

impl Ball {
    pub fn point(centre: Position) -> Self {
        Self { centre, radius: 0.0 }
    }

    /// A ball that holds all of `balls`, if there are any.
    #[inline(always)]
    pub fn around(balls: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let (mut low, mut high) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        for Self { centre, radius } in balls.clone() {
            for axis in 0..3 {
                low[axis] = low[axis].min(centre[axis] - radius);
                high[axis] = high[axis].max(centre[axis] + radius);
            }
        }
        let centre = [0, 1, 2].map(|axis| 0.5 * (low[axis] + high[axis]));
        let reaches = balls.map(|ball| chord_squared(ball.centre, centre).sqrt() + ball.radius);
        Some(Self { centre, radius: reaches.reduce(f64::max)? })
    }

    /// The shortest straight line between two balls.
    #[inline]
    pub fn chord_to(&self, other: &Self) -> f64 {
        (chord_squared(self.centre, other.centre).sqrt() - self.radius - other.radius).max(0.0)
    }
}
