//! Rows of an array in any layout, made contiguous, aligned and native a few at a time.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u16x8, u32x4, u64x2};

use super::view::View;

/// Rows of a column-major array that are transposed together.
pub const BLOCK_ROWS: usize = 64;
const CACHE_LINE: usize = 64;
const VECTOR: usize = 16;

/// Holds the rows last gathered from one array.
#[derive(Default)]
pub struct Gather {
    /// Words, so that any element type is aligned.
    buffer: Vec<u64>,
    held: Range<usize>,
}

impl Gather {
    /// The bytes of row `wanted.start`. The rest of `wanted` will be asked for next.
    pub fn row<'a>(&'a mut self, view: &View<'a>, wanted: Range<usize>) -> &'a [u8] {
        let (row, len) = (wanted.start, view.cols * view.size);
        if view.col_stride == view.size as isize && !view.swapped {
            let bytes = &view.bytes[view.offset(row, 0)..][..len];
            if bytes.as_ptr().addr().is_multiple_of(view.size) {
                return bytes;
            }
        }
        // An odd number of lines, or the rows would all fall in one set of the cache.
        let pitch = (len.div_ceil(CACHE_LINE) | 1) * CACHE_LINE;
        if !self.held.contains(&row) {
            let column_major = (1..view.col_stride.abs()).contains(&view.row_stride.abs());
            let rows = row..wanted.end.min(row + if column_major { BLOCK_ROWS } else { 1 });
            self.buffer.resize(self.buffer.len().max(rows.len() * pitch / 8), 0);
            let block = &mut bytemuck::cast_slice_mut(&mut self.buffer)[..rows.len() * pitch];
            dispatch!(Level::new(), simd => match view.size {
                1 => fill::<_, 1>(simd, view, rows.clone(), block, pitch),
                2 => fill::<_, 2>(simd, view, rows.clone(), block, pitch),
                4 => fill::<_, 4>(simd, view, rows.clone(), block, pitch),
                _ => fill::<_, 8>(simd, view, rows.clone(), block, pitch),
            });
            self.held = rows;
        }
        &bytemuck::cast_slice(&self.buffer)[(row - self.held.start) * pitch..][..len]
    }
}

/// Copies `rows` of `N`-byte elements into `block`, `pitch` bytes apart.
#[inline(always)]
fn fill<S: Simd, const N: usize>(
    simd: S,
    view: &View,
    rows: Range<usize>,
    block: &mut [u8],
    pitch: usize,
) {
    if rows.len() == 1 {
        copy_row::<N>(view, rows.start, &mut block.as_chunks_mut().0[..view.cols]);
    } else {
        let tiled = rows.len() == BLOCK_ROWS && view.row_stride.unsigned_abs() == N;
        let tiled_cols = if tiled { view.cols - view.cols % (VECTOR / N) } else { 0 };
        for col in (0..tiled_cols).step_by(VECTOR / N) {
            transpose_columns::<S, N>(simd, view, rows.start, col, block, pitch);
        }
        for col in tiled_cols..view.cols {
            for (line, row) in rows.clone().enumerate() {
                let element = &view.bytes[view.offset(row, col)..][..N];
                block[line * pitch + col * N..][..N].copy_from_slice(element);
            }
        }
    }
    if view.swapped {
        match N {
            2 => swap_each(block, u16::swap_bytes),
            4 => swap_each(block, u32::swap_bytes),
            _ => swap_each(block, u64::swap_bytes),
        }
    }
}

#[inline(always)]
fn swap_each<T: bytemuck::Pod>(block: &mut [u8], swap: impl Fn(T) -> T) {
    for value in bytemuck::cast_slice_mut(block) {
        *value = swap(*value);
    }
}

#[inline(always)]
fn copy_row<const N: usize>(view: &View, row: usize, out: &mut [[u8; N]]) {
    let ends = [view.offset(row, 0), view.offset(row, view.cols - 1)];
    let cells = view.bytes[ends[0].min(ends[1])..ends[0].max(ends[1]) + N].as_chunks::<N>().0;
    match (view.col_stride / N as isize, view.col_stride % N as isize) {
        (1, 0) => out.copy_from_slice(cells),
        (-1, 0) => {
            for (out, cell) in out.iter_mut().zip(cells.iter().rev()) {
                *out = *cell;
            }
        }
        // Every other column, and a channel of a picture: a known step lets the loop vectorise.
        (2, 0) => copy_every::<N, 2>(cells, out),
        (3, 0) => copy_every::<N, 3>(cells, out),
        (4, 0) => copy_every::<N, 4>(cells, out),
        _ => {
            for (col, out) in out.iter_mut().enumerate() {
                out.copy_from_slice(&view.bytes[view.offset(row, col)..][..N]);
            }
        }
    }
}

#[inline(always)]
fn copy_every<const N: usize, const STEP: usize>(cells: &[[u8; N]], out: &mut [[u8; N]]) {
    let (groups, last) = cells.as_chunks::<STEP>();
    out[groups.len()] = last[0];
    for (out, group) in out.iter_mut().zip(groups) {
        *out = group[0];
    }
}

/// Copies a vector's width of columns, [`BLOCK_ROWS`] high, a square tile at a time.
#[inline(always)]
fn transpose_columns<S: Simd, const N: usize>(
    simd: S,
    view: &View,
    first_row: usize,
    first_col: usize,
    block: &mut [u8],
    pitch: usize,
) {
    let (side, upward) = (VECTOR / N, view.row_stride < 0);
    let lowest_row = if upward { first_row + BLOCK_ROWS - 1 } else { first_row };
    for part in 0..BLOCK_ROWS * N / CACHE_LINE {
        // Columns often share a cache set too, so each line is read whole, once.
        let mut lines = [[0; CACHE_LINE]; VECTOR];
        for (col, line) in lines[..side].iter_mut().enumerate() {
            let start = view.offset(lowest_row, first_col + col) + part * CACHE_LINE;
            line.copy_from_slice(&view.bytes[start..][..CACHE_LINE]);
        }
        for start in (0..CACHE_LINE).step_by(VECTOR) {
            let mut tile = [u8x16::splat(simd, 0); VECTOR];
            for col in 0..side {
                tile[col] = u8x16::from_slice(simd, &lines[col][start..][..VECTOR]);
            }
            // As many perfect shuffles as the side has bits transpose a square.
            for _ in 0..side.ilog2() {
                let before = tile;
                for pair in 0..side / 2 {
                    (tile[2 * pair], tile[2 * pair + 1]) =
                        interleave::<S, N>(before[pair], before[pair + side / 2]);
                }
            }
            for (lane, vector) in tile[..side].iter().enumerate() {
                let row = (part * CACHE_LINE + start) / N + lane;
                let row = if upward { BLOCK_ROWS - 1 - row } else { row };
                vector.store_slice(&mut block[row * pitch + first_col * N..][..VECTOR]);
            }
        }
    }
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
