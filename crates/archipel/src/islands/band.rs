//! The runs of consecutive rows, and their classes.

use super::{Row, Span};

/// The classes of some runs or islands.
#[derive(Clone, Debug)]
pub(crate) enum Classes {
    All(i64),
    Each(Vec<i64>),
}

impl Classes {
    #[inline(always)]
    pub fn of(&self, index: usize) -> i64 {
        match self {
            Self::All(class) => *class,
            Self::Each(classes) => classes[index],
        }
    }

    /// Adds the classes of `count` more items to those of the first `len`.
    pub fn extend(&mut self, len: usize, count: usize, sole: Option<i64>, each: &[i64]) {
        match (&mut *self, sole) {
            _ if count == 0 => {}
            (Self::All(class), Some(sole)) if len == 0 || *class == sole => *class = sole,
            (Self::All(class), _) => {
                *self = Self::Each(vec![*class; len]);
                self.extend(len, count, sole, each);
            }
            (Self::Each(classes), Some(sole)) => classes.resize(len + count, sole),
            (Self::Each(classes), None) => classes.extend_from_slice(each),
        }
    }
}

/// The runs of consecutive rows.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    /// Where each row's runs start, and where the last row's end.
    pub row_starts: Vec<u32>,
    pub spans: Vec<Span>,
    /// Each run's piece of an island, from 0; once the bands are joined, its island. Where all
    /// land is one island, that from the start.
    pub labels: Vec<u32>,
    pub pieces: u32,
    /// The class of each piece, until the bands are joined.
    pub classes: Classes,
    pub unsigned_classes: bool,
}

impl Band {
    pub fn rows(&self) -> usize {
        self.row_starts.len() - 1
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> Row<'_> {
        let runs = self.row_starts[row] as usize..self.row_starts[row + 1] as usize;
        Row { spans: &self.spans[runs.clone()], islands: &self.labels[runs] }
    }

    /// Roughly the memory that it takes, joining included.
    pub fn bytes(&self) -> u64 {
        12 * self.spans.len() as u64 + 8 * self.rows() as u64 + 12 * u64::from(self.pieces)
    }
}
