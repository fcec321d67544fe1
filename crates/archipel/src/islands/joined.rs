//! Islands whose pieces meet on the ground but not on the grid, as on the rim of a world map.

use std::sync::Arc;

use super::{Forest, Islands, Pieces};
use crate::{Cell, Result};

impl Islands {
    /// Makes one island of those of a class that hold the two cells of a pair. They stay
    /// [pieces](Self::pieces) of it, with no walk between them. Objects are left as they are.
    pub fn joined_at(self, pairs: impl IntoIterator<Item = [Cell; 2]>) -> Result<Self> {
        if self.pieces.is_some() {
            return Ok(self);
        }
        self.work.reserve(self.bytes() + 32 * u64::from(self.count()), "joining islands")?;
        let mut forest = Forest::new(self.count());
        for pair in pairs {
            if let [Some(a), Some(b)] = pair.map(|cell| self.island_at(cell))
                && self.class(a) == self.class(b)
            {
                forest.join(a - 1, b - 1);
            }
        }
        if forest.number() == self.count() {
            return Ok(self);
        }
        let object_of_piece: Vec<u32> = forest.0.iter().map(|set| set + 1).collect();
        let mut firsts = Vec::new();
        for (piece, &island) in (1..).zip(&object_of_piece) {
            firsts.extend((island as usize > firsts.len()).then_some(piece));
        }
        let numbering = Arc::new(self.numbering.picked(firsts.into_iter()));
        let mut joined = Self { numbering, ..self.clone() };
        joined.renumber(&object_of_piece);
        joined.pieces = Some(Arc::new(Pieces { islands: self, object_of_piece }));
        Ok(joined)
    }
}
