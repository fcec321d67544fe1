//! Arrays that are stored a column after another, read by rows.

use std::array::from_fn;
use std::sync::Arc;

use archipel::{Number, RowSource, Strip, Work};
use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::buffer::Pool;
use super::input::Store;
use super::pixels::{PIECE_BYTES, Pixels};
use super::sample::by_width;
use crate::Result;

/// The side of the squares in which cells are transposed.
const TILE: usize = 8;

/// An array in Fortran order.
struct ColumnMajor {
    store: Store,
    pixels: Pixels,
    rows: usize,
    pool: Pool,
}

impl ColumnMajor {
    /// A strip needs a read for each column, so it is as tall as this many bytes allow.
    const STRIP_BYTES: usize = 32 << 20;
    /// Reading this much from one place costs about as much as the system call.
    const SHORT_READ_BYTES: usize = 2048;

    fn strip_height(&self) -> usize {
        let worthwhile = Self::SHORT_READ_BYTES / self.pixels.sample.bytes();
        let worthwhile = worthwhile.max(archipel::strip_height(self.pixels.cols));
        (Self::STRIP_BYTES / self.pixels.row_bytes()).clamp(1, worthwhile)
    }

    /// Reads `height` rows from `first`, in row-major order.
    fn read(&self, first: usize, height: usize, rows: &mut [u8]) -> Result<()> {
        let (cols, width) = (self.pixels.cols, self.pixels.sample.bytes());
        // Short columns are read whole, many at a time. Others are spaced a cache line further
        // apart than they need, lest a height that is a power of two put them all in one cache set.
        let is_short = (self.rows - height) * width <= Self::SHORT_READ_BYTES;
        let (held, skipped) = if is_short { (self.rows, first) } else { (height + 64 / width, 0) };
        let group = (PIECE_BYTES / (held * width)).next_multiple_of(64).max(64).min(cols);
        let mut columns = self.pool.take(group * held * width)?;
        for start in (0..cols).step_by(group) {
            let columns = &mut columns[..group.min(cols - start) * held * width];
            let position = |col: usize| {
                (col as u64 * self.rows as u64 + (first - skipped) as u64) * width as u64
            };
            if is_short {
                self.store.read_at(position(start), columns)?;
            } else {
                for (col, column) in (start..).zip(columns.chunks_mut(held * width)) {
                    self.store.read_at(position(col), &mut column[..height * width])?;
                }
            }
            by_width!(width, transpose(columns, held, skipped, rows, cols, start));
        }
        Ok(())
    }
}

/// Copies columns of `held` cells, less the first `skipped`, into `rows` from column `start` on.
fn transpose<T: Pod>(
    columns: &[u8],
    held: usize,
    skipped: usize,
    rows: &mut [u8],
    cols: usize,
    start: usize,
) {
    let (columns, rows): (&[T], &mut [T]) = (cast_slice(columns), cast_slice_mut(rows));
    for (top, rows) in (skipped..).step_by(TILE).zip(rows.chunks_mut(TILE * cols)) {
        for (left, few) in (start..).step_by(TILE).zip(columns.chunks(TILE * held)) {
            if rows.len() == TILE * cols && few.len() == TILE * held {
                let tile = from_fn(|col| from_fn(|row| few[col * held + top..][..TILE][row]));
                for (row, cells) in flip(tile).iter().enumerate() {
                    rows[row * cols + left..][..TILE].copy_from_slice(cells);
                }
                continue;
            }
            for (index, row) in (top..).zip(rows.chunks_exact_mut(cols)) {
                row[left..]
                    .iter_mut()
                    .zip(few.chunks(held))
                    .for_each(|(cell, column)| *cell = column[index]);
            }
        }
    }
}

/// Transposes a tile. Bytes move a word at a time, by swapping ever larger off-diagonal squares.
#[inline(always)]
fn flip<T: Pod>(tile: [[T; TILE]; TILE]) -> [[T; TILE]; TILE] {
    let Ok(bytes) = bytemuck::try_cast::<_, [[u8; 8]; TILE]>(tile) else {
        return from_fn(|row| from_fn(|col| tile[col][row]));
    };
    let mut words = bytes.map(u64::from_le_bytes);
    for (side, mask) in [(1, 0x00ff_00ff_00ff_00ff), (2, 0x0000_ffff_0000_ffff), (4, 0xffff_ffff)] {
        for upper in (0..TILE).filter(|upper| upper & side == 0) {
            let differing = (words[upper] >> (8 * side) ^ words[upper + side]) & mask;
            words[upper] ^= differing << (8 * side);
            words[upper + side] ^= differing;
        }
    }
    bytemuck::cast(words.map(u64::to_le_bytes))
}

pub(super) struct ColumnMajorRows {
    array: Arc<ColumnMajor>,
    nodata: Option<Number>,
    next_row: usize,
}

impl ColumnMajorRows {
    pub fn new(
        store: Store,
        pixels: Pixels,
        rows: usize,
        nodata: Option<Number>,
        work: &Work,
    ) -> Self {
        let array = Arc::new(ColumnMajor { store, pixels, rows, pool: Pool::new(work) });
        Self { array, nodata, next_row: 0 }
    }
}

impl<'a> RowSource<'a> for ColumnMajorRows {
    fn cols(&self) -> usize {
        self.array.pixels.cols
    }

    fn rows(&self) -> Option<u64> {
        Some(self.array.rows as u64)
    }

    fn nodata(&self) -> Option<Number> {
        self.nodata
    }

    fn next_strip(&mut self) -> archipel::Result<Option<Strip<'a>>> {
        let (array, first) = (self.array.clone(), self.next_row);
        let height = array.strip_height().min(array.rows - first);
        self.next_row += height;
        Ok((height > 0).then(|| -> Strip<'a> {
            Box::new(move |sink| {
                let ColumnMajor { pixels, pool, .. } = &*array;
                let mut rows = pool.take(height * pixels.row_bytes())?;
                array.read(first, height, &mut rows)?;
                Ok(pixels.push_in_pieces(&mut rows, pool, sink)?)
            })
        }))
    }
}
