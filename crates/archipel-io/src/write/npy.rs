//! NumPy's `.npy` format: a header, then the cells in row-major order.

use std::io::Write;

use archipel::{Islands, Result};

use super::failed;
use super::in_order::in_order;
use super::raster::Sample;

/// Cells to paint and write at a time: few enough to stay in cache.
const PIECE: usize = 1 << 16;

/// The magic string, and version 1.0.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The cells start here. It is a multiple of 64, as the format asks, and any shape fits before it.
const DATA_OFFSET: usize = 128;

/// The header names this machine's byte order, so the cells follow as they lie in memory.
pub(super) fn write_header<T: Sample>(out: &mut dyn Write, shape: &[u32]) -> Result<()> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let kind = T::NUMPY_TYPE;
    let shape = shape.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let fields =
        format!("{{'descr': '{order}{kind}', 'fortran_order': False, 'shape': ({shape}), }}");
    let length = DATA_OFFSET - MAGIC.len() - size_of::<u16>();
    let padded = format!("{fields:0$}\n", length - 1);
    out.write_all(&[MAGIC, &(length as u16).to_le_bytes(), padded.as_bytes()].concat())
        .map_err(failed)
}

pub(super) fn write_cells<T: Sample>(out: &mut dyn Write, cells: &[T]) -> Result<()> {
    out.write_all(bytemuck::cast_slice(cells)).map_err(failed)
}

/// Writes the cells alone.
pub(super) fn write_labels(out: &mut (dyn Write + Send), islands: &Islands) -> Result<()> {
    let (grid, work) = (islands.grid(), islands.work());
    let (rows, cols) = (grid.rows as usize, grid.cols as usize);
    let height = PIECE.div_ceil(cols.max(1));
    let paint = |piece: usize| {
        let mut labels = vec![0; height.min(rows - piece * height) * cols];
        islands.paint((piece * height) as u32, &mut labels)?;
        Ok(labels)
    };
    work.begin("writing", Some(grid.cells()));
    in_order(work, rows.div_ceil(height), grid.cells(), paint, |labels| {
        work.advance(labels.len() as u64);
        write_cells(out, &labels)
    })
}
