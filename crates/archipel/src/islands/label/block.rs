//! Some consecutive rows as bits, the first cell of each in its lowest bit.

use std::slice::ChunksExactMut;

use crate::simd::ones;

/// A row's land, and the first cell of each of its runs.
pub(super) type BitRow<'a> = (&'a [u64], &'a [u64]);

/// The rows that are being packed, after the one above them. Each row ends in at least one spare
/// bit, which is never land, so loops can shift bits along without regard for rows.
pub(super) struct Block {
    cols: usize,
    /// Words in a row.
    stride: usize,
    land: Vec<u64>,
    starts: Vec<u64>,
    /// The class of every run, if they share one.
    pub sole_class: Option<i64>,
    /// Otherwise, the class of each.
    pub classes: Vec<i64>,
    pub unsigned_classes: bool,
}

impl Block {
    pub fn new(cols: usize) -> Self {
        let (land, starts, classes) = Default::default();
        Self {
            cols,
            stride: cols / 64 + 1,
            land,
            starts,
            sole_class: None,
            classes,
            unsigned_classes: false,
        }
    }

    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Makes the next rows the first of a band, with only sea above them.
    pub fn restart(&mut self) {
        self.land.clear();
        self.starts.clear();
    }

    /// Moves on to so many blank rows.
    pub fn advance(&mut self, rows: usize) {
        for words in [&mut self.land, &mut self.starts] {
            words.drain(..words.len().saturating_sub(self.stride));
            words.resize((rows + 1) * self.stride, 0);
        }
        self.classes.clear();
        (self.sole_class, self.unsigned_classes) = (Some(1), false);
    }

    /// The row above, and then each of the block's own.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = BitRow<'_>> {
        self.land.chunks(self.stride).zip(self.starts.chunks(self.stride))
    }

    /// The number of its own rows.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.land.len() / self.stride - 1
    }

    #[inline(always)]
    pub fn land_rows(&mut self) -> ChunksExactMut<'_, u64> {
        self.land[self.stride..].chunks_exact_mut(self.stride)
    }

    /// Blank rows to mark, for [`keep_marked_land`](Self::keep_marked_land) or
    /// [`split_runs`](Self::split_runs).
    #[inline(always)]
    pub fn change_rows(&mut self) -> ChunksExactMut<'_, u64> {
        self.starts[self.stride..].chunks_exact_mut(self.stride)
    }

    /// The row-major index of the first land cell.
    #[inline(always)]
    pub fn first_land(&self) -> Option<usize> {
        let land = &self.land[self.stride..];
        let word = land.iter().position(|&word| word != 0)?;
        Some(
            word / self.stride * self.cols
                + word % self.stride * 64
                + land[word].trailing_zeros() as usize,
        )
    }

    /// Given the cells that hold 1 as land, makes it those whose value is land.
    pub fn choose_land(&mut self, is_land: [bool; 2]) {
        let [zeros, ones] = is_land.map(|is_land| if is_land { u64::MAX } else { 0 });
        let last_cells = (1 << (self.cols % 64)) - 1;
        for row in self.land_rows() {
            if is_land != [false, true] {
                row.iter_mut().for_each(|word| *word = (*word & ones) | (!*word & zeros));
            }
            row[row.len() - 1] &= last_cells;
        }
    }

    /// Takes the cells that are not marked out of the land, and clears the marks.
    pub fn keep_marked_land(&mut self) {
        for (land, marks) in self.land.iter_mut().zip(&mut self.starts).skip(self.stride) {
            *land &= std::mem::take(marks);
        }
    }

    /// Starts a run wherever land starts.
    #[inline(always)]
    pub fn mark_whole_runs(&mut self) {
        let (land, before) = (&self.land[self.stride..], &self.land[self.stride - 1..]);
        for ((starts, word), before) in self.starts[self.stride..].iter_mut().zip(land).zip(before)
        {
            *starts = word & !(word << 1 | before >> 63);
        }
    }

    /// Starts a run also after each marked cell, and lists each run's class by the row-major index
    /// of its first cell. `None` if one has none.
    #[inline(always)]
    pub fn split_runs(&mut self, class_at: impl Fn(usize) -> Option<i64>) -> Option<()> {
        let rows = self.land.chunks(self.stride).zip(self.starts.chunks_mut(self.stride));
        for (row, (land, starts)) in rows.skip(1).enumerate() {
            let mut carry = 1;
            for (word, (starts, &land)) in starts.iter_mut().zip(land).enumerate() {
                let breaks = *starts | !land;
                *starts = land & (breaks << 1 | carry);
                carry = breaks >> 63;
                for bit in ones(*starts) {
                    self.classes.push(class_at(row * self.cols + word * 64 + bit as usize)?);
                }
            }
        }
        self.sole_class = None;
        Some(())
    }
}
