//! Arrays in any layout: NumPy's in memory, and `.npy` files in Fortran order.

pub(super) mod fortran;
mod gather;

use archipel::{Number, RowSink, RowSource, Work, strip_height};

use super::pixels::{Pixels, Sample};
use super::source::buffer::Pool;
use super::source::{Part, Shape, Source};
use crate::{Error, Result};
use gather::Gather;

/// The elements of an array, indexed by plane, row and column. A map is one plane.
pub trait Elements: Send + Sync {
    /// The length of each axis.
    fn shape(&self) -> [usize; 3];

    /// The bytes from an element to the next along each axis.
    fn strides(&self) -> [isize; 3];

    /// So many whole rows from the first column of a row on, if they lie end to end.
    fn rows(&self, plane: usize, row: usize, count: usize) -> Option<&[u8]>;

    /// Fills `line` with the elements along `axis` from `first` on. `N` is their size.
    fn copy<const N: usize>(&self, first: [usize; 3], axis: usize, line: &mut [[u8; N]]);
}

/// An array in memory. It is read where it lies, and never copied whole.
pub struct Array<E> {
    /// The values.
    pub values: E,
    /// Their kind, as NumPy's letter for it: `b`, `u`, `i` or `f`.
    pub kind: u8,
    /// The bytes in each.
    pub size: usize,
    /// Whether those are in the reverse of this machine's order.
    pub is_swapped: bool,
    /// Bytes in the same shape, other than 0 where a cell is unknown.
    pub mask: Option<E>,
    /// The value that marks a cell as unknown.
    pub nodata: Option<Number>,
    /// Whether the planes are those of a volume.
    pub is_volume: bool,
}

impl<E: Elements> Array<E> {
    /// The array's rows, in order.
    pub fn into_source<'a>(self, work: &Work) -> Result<impl RowSource<'a> + use<'a, E>>
    where
        E: 'a,
    {
        let [planes, rows, cols] = self.values.shape();
        let sample = Sample::of_numpy(self.kind, self.size).ok_or_else(|| {
            Error::unusable("a map holds booleans, integers or floats of up to 64 bits")
        })?;
        if self.mask.as_ref().is_some_and(|mask| mask.shape() != self.values.shape()) {
            return Err(Error::wrong_call("the mask must have the map's shape"));
        }
        let pixels = Pixels { is_swapped: self.is_swapped, ..Pixels::plain(cols, sample) };
        let usual = strip_height(cols);
        let height = match gather::fastest_axis(&self.values) {
            0 => usual
                .max(rows * planes_together(planes, rows * pixels.row_bytes(), self.size, work)),
            // Whole panels, unless the rows are so long that a panel would take much memory.
            1 => usual.next_multiple_of(gather::PANEL_HEIGHT / self.size).min(4 * usual),
            _ => usual,
        };
        let (pool, nodata) = (Pool::new(work), self.nodata);
        let shape = Shape { planes: self.is_volume.then_some(planes), rows, cols };
        let mut source = Source::parallel(shape, height, move |part, sink| {
            push(&self.values, self.mask.as_ref(), &part, &pixels, &pool, sink)
        });
        source.nodata = nodata;
        Ok(source)
    }
}

/// Where planes are the fastest axis, a strip has those that share a cache line, if they fit.
fn planes_together(planes: usize, plane_bytes: usize, size: usize, work: &Work) -> usize {
    const STRIP_BYTES: usize = 64 << 20;
    (STRIP_BYTES / plane_bytes.max(1)).min(64 / size).min(planes.div_ceil(work.threads())).max(1)
}

fn push<E: Elements>(
    values: &E,
    mask: Option<&E>,
    part: &Part,
    pixels: &Pixels,
    pool: &Pool,
    sink: &mut dyn RowSink,
) -> Result<()> {
    let mut values = Gather::new(values, pixels.sample.bytes(), pixels.is_swapped, part, pool);
    let mut mask = mask.map(|mask| Gather::new(mask, 1, false, part, pool));
    let (cols, row_bytes, mut valid) = (pixels.cols, pixels.row_bytes(), Vec::new());
    for plane in part.planes.clone() {
        let mut row = part.rows.start;
        while row < part.rows.end {
            let bytes = values.rows(plane, row)?;
            let mut count = (bytes.len() / row_bytes).min(pixels.piece_rows());
            if let Some(mask) = &mut mask {
                let masked = mask.rows(plane, row)?;
                count = count.min(masked.len() / cols);
                valid.clear();
                valid.extend(masked[..count * cols].iter().map(|&masked| u8::from(masked == 0)));
            }
            let valid = mask.is_some().then_some(&valid[..]);
            pixels.push_native(&bytes[..count * row_bytes], valid, pool, sink)?;
            row += count;
        }
    }
    Ok(())
}
