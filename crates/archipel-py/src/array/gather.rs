//! Rows of an array in any layout, made contiguous, aligned and native a few at a time.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u16x8, u32x4, u64x2};

use super::view::View;

const CACHE_LINE: usize = 64;
const VECTOR: usize = 16;
/// Bytes read from each column of a column-major array at a visit, which costs a cache miss.
const PANEL_HEIGHT: usize = 256;
/// Columns read before any is transposed, so that their misses overlap.
const PANEL_COLS: usize = 64;

/// How many rows of this array are best gathered together.
pub fn block_height(view: &View) -> usize {
    let column_major = (1..view.col_stride.abs()).contains(&view.row_stride.abs());
    if column_major { PANEL_HEIGHT / view.size } else { 1 }
}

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
            let rows = row..wanted.end.min(row + block_height(view));
            self.buffer.resize(self.buffer.len().max(rows.len() * pitch / 8), 0);
            let block = &mut bytemuck::cast_slice_mut(&mut self.buffer)[..rows.len() * pitch];
            dispatch!(Level::new(), simd => match view.size {
                1 => fill::<_, 1>(simd, view, row, block, pitch),
                2 => fill::<_, 2>(simd, view, row, block, pitch),
                4 => fill::<_, 4>(simd, view, row, block, pitch),
                _ => fill::<_, 8>(simd, view, row, block, pitch),
            });
            self.held = rows;
        }
        &bytemuck::cast_slice(&self.buffer)[(row - self.held.start) * pitch..][..len]
    }
}

/// Fills `block` with rows of `N`-byte elements, `pitch` bytes apart, from `first_row` on.
#[inline(always)]
fn fill<S: Simd, const N: usize>(
    simd: S,
    view: &View,
    first_row: usize,
    block: &mut [u8],
    pitch: usize,
) {
    let rows = block.len() / pitch;
    if rows == 1 {
        let out = &mut block.as_chunks_mut().0[..view.cols];
        copy_line::<N>(view.bytes, view.offset(first_row, 0), view.col_stride, out);
    } else {
        let mut panel = [[0; PANEL_HEIGHT]; PANEL_COLS];
        for first_col in (0..view.cols).step_by(PANEL_COLS) {
            for (column, col) in panel.iter_mut().zip(first_col..view.cols) {
                let first = view.offset(first_row, col);
                if rows * N == PANEL_HEIGHT && view.row_stride == N as isize {
                    // A copy of known length is inlined, which is a third faster than a call.
                    column.copy_from_slice(&view.bytes[first..][..PANEL_HEIGHT]);
                } else {
                    let out = &mut column.as_chunks_mut().0[..rows];
                    copy_line::<N>(view.bytes, first, view.row_stride, out);
                }
            }
            let (side, cols) = (VECTOR / N, PANEL_COLS.min(view.cols - first_col));
            for (step, lines) in block.chunks_mut(side * pitch).enumerate() {
                // A tile at the edge overshoots into the padding of the rows.
                for col in (0..cols).step_by(side) {
                    let tile = transposed::<S, N>(simd, &panel[col..][..side], step * VECTOR);
                    let mut start = (first_col + col) * N;
                    for vector in &tile[..side] {
                        if let Some(out) = lines.get_mut(start..start + VECTOR) {
                            vector.store_slice(out);
                        }
                        start += pitch;
                    }
                }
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

/// Copies the elements that lie `stride` bytes apart from `first` on.
#[inline(always)]
fn copy_line<const N: usize>(bytes: &[u8], first: usize, stride: isize, out: &mut [[u8; N]]) {
    let at = |index: usize| (first as isize + index as isize * stride) as usize;
    let last = at(out.len() - 1);
    let cells = bytes[first.min(last)..first.max(last) + N].as_chunks::<N>().0;
    match (stride / N as isize, stride % N as isize) {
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
            for (index, out) in out.iter_mut().enumerate() {
                out.copy_from_slice(&bytes[at(index)..][..N]);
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
