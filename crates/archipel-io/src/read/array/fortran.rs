//! Files that store an array's first axis fastest, read a slab across that axis at a time.

use std::ops::Range;

use archipel::{Work, strip_height};

use super::{Elements, push};
use crate::Result;
use crate::read::pixels::{PIECE_BYTES, Pixels};
use crate::read::source::buffer::{Buffer, Pool};
use crate::read::source::input::Store;
use crate::read::source::{Part, Shape, Source};

/// A slab needs a read for each line, so it is as thick as this many bytes allow: for a map, and
/// for a volume, whose whole file may be read again for each slab.
const SLAB_BYTES: [usize; 2] = [32 << 20, 256 << 20];
/// Reading this much from one place costs about as much as the system call.
const SHORT_READ_BYTES: usize = 2048;

/// Where the lines along the fastest axis lie: a map's columns, or a volume's lines across planes.
pub(crate) struct Lines {
    pub store: Store,
    /// The position of the first.
    pub start: u64,
    /// The bytes from an element to the next, and from a line to the next.
    pub step: usize,
    pub spacing: usize,
}

pub(crate) fn source<'a>(lines: Lines, shape: Shape, pixels: Pixels, work: &Work) -> Source<'a> {
    let (Shape { rows, cols, .. }, size) = (shape, pixels.sample.bytes());
    let is_volume = shape.planes.is_some();
    let rows_in_layer = if is_volume { rows } else { 1 };
    let count = rows_in_layer * cols;
    let worthwhile = (SHORT_READ_BYTES / lines.step).max(strip_height(cols) / rows_in_layer).max(1);
    let share = shape.planes.map_or(usize::MAX, |planes| planes.div_ceil(work.threads()));
    let layers =
        (SLAB_BYTES[usize::from(is_volume)] / (count * lines.step)).clamp(1, worthwhile.min(share));
    let pool = Pool::new(work);
    Source::parallel(shape, layers * rows_in_layer, move |part, sink| {
        let layers = if is_volume { part.planes.clone() } else { part.rows.clone() };
        let (bytes, pitch) = lines.load(layers, count, size, &pool)?;
        let strides =
            if is_volume { [lines.step, pitch, pitch * rows] } else { [0, lines.step, pitch] };
        let slab = Slab { bytes, shape: [part.planes.len(), part.rows.len(), cols], strides };
        let whole = Part { planes: 0..slab.shape[0], rows: 0..slab.shape[1] };
        push(&slab, None, &whole, &pixels, &pool, sink)
    })
}

impl Lines {
    /// The `layers` of each of `count` lines, and the bytes from one line to the next among them.
    fn load(
        &self,
        layers: Range<usize>,
        count: usize,
        size: usize,
        pool: &Pool,
    ) -> Result<(Buffer, usize)> {
        let len = (layers.len() - 1) * self.step + size;
        // A line further apart than they need, lest a power of two put them all in one cache set.
        let pitch = if len.is_multiple_of(512) { len + 64 } else { len };
        let mut slab = pool.take(count * pitch)?;
        // Lines with little between them are read many at a time.
        let is_close = self.spacing - len <= SHORT_READ_BYTES;
        let group = if is_close { (PIECE_BYTES / self.spacing).max(1) } else { 1 };
        let mut piece = pool.take(if group > 1 { group * self.spacing } else { 0 })?;
        for (first, lines) in (0u64..).step_by(group).zip(slab.chunks_mut(group * pitch)) {
            let position =
                self.start + first * self.spacing as u64 + (layers.start * self.step) as u64;
            if group == 1 {
                self.store.read_at(position, &mut lines[..len])?;
                continue;
            }
            pool.check()?;
            let piece = &mut piece[..(lines.len() / pitch - 1) * self.spacing + len];
            self.store.read_at(position, piece)?;
            for (to, from) in lines.chunks_mut(pitch).zip(piece.chunks(self.spacing)) {
                to[..len].copy_from_slice(&from[..len]);
            }
        }
        Ok((slab, pitch))
    }
}

struct Slab {
    bytes: Buffer,
    shape: [usize; 3],
    strides: [usize; 3],
}

impl Elements for Slab {
    fn shape(&self) -> [usize; 3] {
        self.shape
    }

    fn strides(&self) -> [isize; 3] {
        self.strides.map(usize::cast_signed)
    }

    fn rows(&self, _: usize, _: usize, _: usize) -> Option<&[u8]> {
        None
    }

    #[inline(always)]
    fn copy<const N: usize>(&self, first: [usize; 3], axis: usize, line: &mut [[u8; N]]) {
        let start: usize = (0..3).map(|axis| first[axis] * self.strides[axis]).sum();
        let (bytes, stride) = (&self.bytes[start..], self.strides[axis]);
        if stride == N {
            return line.copy_from_slice(&bytes.as_chunks().0[..line.len()]);
        }
        for (at, element) in line.iter_mut().enumerate() {
            element.copy_from_slice(&bytes[at * stride..][..N]);
        }
    }
}
