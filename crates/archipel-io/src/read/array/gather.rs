//! Rows of an array in any layout, made contiguous, aligned and native a few at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u16x8, u32x4, u64x2};

use super::Elements;
use crate::Result;
use crate::read::pixels::{PIECE_BYTES, swap_bytes};
use crate::read::source::Part;
use crate::read::source::buffer::{Buffer, Pool};

const CACHE_LINE: usize = 64;
const VECTOR: usize = 16;
/// Bytes read along the fastest axis at a visit to a column, which costs a cache miss.
pub(super) const PANEL_HEIGHT: usize = 256;
/// Columns read before any is transposed, so that their misses overlap.
const PANEL_COLS: usize = 64;

type Panel = [[u8; PANEL_HEIGHT]; PANEL_COLS];

/// The axis along which elements lie closest. It is that of the columns unless another is closer.
pub(super) fn fastest_axis(array: &impl Elements) -> usize {
    let (shape, strides) = (array.shape(), array.strides());
    let others = [1, 0].into_iter().filter(|&axis| shape[axis] > 1 && strides[axis] != 0);
    [2].into_iter().chain(others).min_by_key(|&axis| strides[axis].abs()).unwrap_or(2)
}

/// Gives the rows of a part of an array, and holds those that it last gathered.
pub(super) struct Gather<'a, E> {
    array: &'a E,
    size: usize,
    is_swapped: bool,
    part: &'a Part,
    pool: &'a Pool,
    held: Option<Held>,
}

struct Held {
    part: Part,
    bytes: Buffer,
    /// The bytes from a plane to the next, and from a row to the next.
    pitches: [usize; 2],
}

impl<'a, E: Elements> Gather<'a, E> {
    pub fn new(
        array: &'a E,
        size: usize,
        is_swapped: bool,
        part: &'a Part,
        pool: &'a Pool,
    ) -> Self {
        Self { array, size, is_swapped, part, pool, held: None }
    }

    /// One or more rows from `row` on. Rows are asked for in order.
    pub fn rows(&mut self, plane: usize, row: usize) -> Result<&[u8]> {
        let len = self.array.shape()[2] * self.size;
        let lend = |count| self.array.rows(plane, row, count);
        if let Some(bytes) = lend(self.part.rows.end - row).or_else(|| lend(1))
            && !self.is_swapped
            && bytes.as_ptr().addr().is_multiple_of(self.size)
        {
            return Ok(bytes);
        }
        let has_it =
            |held: &Held| held.part.planes.contains(&plane) && held.part.rows.contains(&row);
        let held =
            self.held.take().filter(has_it).map_or_else(|| self.gather(plane, row, len), Ok)?;
        let Held { part, bytes, pitches } = self.held.insert(held);
        let start = (plane - part.planes.start) * pitches[0] + (row - part.rows.start) * pitches[1];
        let count = if pitches[1] == len { part.rows.end - row } else { 1 };
        Ok(&bytes[start..][..count * len])
    }

    fn gather(&self, plane: usize, row: usize, len: usize) -> Result<Held> {
        // An odd number of lines, or what is transposed would all fall in one set of the cache.
        let spaced =
            |len: usize| if len < 512 { len } else { (len.div_ceil(CACHE_LINE) | 1) * CACHE_LINE };
        let (axis, lines) = (fastest_axis(self.array), PANEL_HEIGHT / self.size);
        let (planes, rows) = match axis {
            0 => (lines, self.part.rows.len()),
            1 => (1, lines),
            _ => (1, (PIECE_BYTES / 4 / len).max(1)),
        };
        let part = Part {
            planes: plane..self.part.planes.end.min(plane + planes),
            rows: row..self.part.rows.end.min(row + rows),
        };
        let pitches = match axis {
            1 => [part.rows.len() * spaced(len), spaced(len)],
            _ => [spaced(part.rows.len() * len), len],
        };
        let mut held =
            Held { bytes: self.pool.take(part.planes.len() * pitches[0])?, part, pitches };
        dispatch!(Level::new(), simd => match self.size {
            1 => fill::<_, 1>(simd, self.array, axis, &mut held),
            2 => fill::<_, 2>(simd, self.array, axis, &mut held),
            4 => fill::<_, 4>(simd, self.array, axis, &mut held),
            _ => fill::<_, 8>(simd, self.array, axis, &mut held),
        });
        if self.is_swapped {
            swap_bytes(&mut held.bytes, self.size);
        }
        Ok(held)
    }
}

/// Fills `held` with elements of `N` bytes from an array whose fastest axis is `axis`.
#[inline(always)]
fn fill<S: Simd, const N: usize>(simd: S, array: &impl Elements, axis: usize, held: &mut Held) {
    let Held { part: Part { planes, rows }, bytes, pitches } = held;
    let lines = [planes.len(), rows.len(), 1][axis];
    if lines == 1 {
        for (row, out) in rows.clone().zip(bytes.chunks_mut(pitches[1])) {
            array.copy::<N>(
                [planes.start, row, 0],
                2,
                &mut out.as_chunks_mut().0[..array.shape()[2]],
            );
        }
        return;
    }
    let mut panel = [[0; PANEL_HEIGHT]; PANEL_COLS];
    for at in 0..if axis == 0 { rows.len() } else { 1 } {
        let (first, out) = ([planes.start, rows.start + at, 0], &mut bytes[at * pitches[1]..]);
        transpose::<S, N>(simd, array, first, (axis, lines), &mut panel, out, pitches[axis]);
    }
}

/// Writes the row at `first`, and those that follow it along `axis`, `pitch` bytes apart.
#[inline(always)]
fn transpose<S: Simd, const N: usize>(
    simd: S,
    array: &impl Elements,
    first: [usize; 3],
    (axis, lines): (usize, usize),
    panel: &mut Panel,
    out: &mut [u8],
    pitch: usize,
) {
    let (side, all_cols) = (VECTOR / N, array.shape()[2]);
    for first_col in (0..all_cols).step_by(PANEL_COLS) {
        for (column, col) in panel.iter_mut().zip(first_col..all_cols) {
            let (at, column) = ([first[0], first[1], col], column.as_chunks_mut::<N>().0);
            // A copy of known length is inlined, which is a third faster than a call.
            match lines * N {
                PANEL_HEIGHT => array.copy(at, axis, column),
                CACHE_LINE => array.copy(at, axis, &mut column[..CACHE_LINE / N]),
                _ => array.copy(at, axis, &mut column[..lines]),
            }
        }
        let cols = PANEL_COLS.min(all_cols - first_col);
        for top in (0..lines).step_by(side) {
            for col in (0..cols).step_by(side) {
                let tile = transposed::<S, N>(simd, &panel[col..][..side], top * N);
                let out = &mut out[top * pitch + (first_col + col) * N..];
                if top + side <= lines && col + side <= cols {
                    for (line, vector) in tile[..side].iter().enumerate() {
                        vector.store_slice(&mut out[line * pitch..][..VECTOR]);
                    }
                    continue;
                }
                let width = side.min(cols - col) * N;
                for (line, vector) in tile[..side.min(lines - top)].iter().enumerate() {
                    out[line * pitch..][..width].copy_from_slice(&vector.as_slice()[..width]);
                }
            }
        }
    }
}

/// The rows of the square tile that starts `start` bytes down a vector's width of `columns`.
#[inline(always)]
fn transposed<S: Simd, const N: usize>(
    simd: S,
    columns: &[[u8; PANEL_HEIGHT]],
    start: usize,
) -> [u8x16<S>; VECTOR] {
    let side = VECTOR / N;
    let mut tile = [u8x16::splat(simd, 0); VECTOR];
    for col in 0..side {
        tile[col] = u8x16::from_slice(simd, &columns[col][start..][..VECTOR]);
    }
    // As many perfect shuffles as the side has bits transpose a square.
    for _ in 0..side.ilog2() {
        let before = tile;
        for pair in 0..side / 2 {
            (tile[2 * pair], tile[2 * pair + 1]) =
                interleave::<S, N>(before[pair], before[pair + side / 2]);
        }
    }
    tile
}

#[inline(always)]
fn interleave<S: Simd, const N: usize>(a: u8x16<S>, b: u8x16<S>) -> (u8x16<S>, u8x16<S>) {
    macro_rules! as_lanes_of {
        ($vector:ident) => {{
            let (low, high) = $vector::from_bytes(a).interleave($vector::from_bytes(b));
            (low.to_bytes(), high.to_bytes())
        }};
    }
    match N {
        1 => a.interleave(b),
        2 => as_lanes_of!(u16x8),
        4 => as_lanes_of!(u32x4),
        _ => as_lanes_of!(u64x2),
    }
}
