//! NumPy's `.npy` format: a header, then the cells in row-major order.

use std::io::Write;

use archipel::{Grid, Islands, Result};
use npyz::WriterBuilder;

use super::failed;
use super::in_order::in_order;
use super::raster::Sample;

/// Cells to paint and write at a time: few enough to stay in cache.
const PIECE: usize = 1 << 16;

/// The header names this machine's byte order, so the cells follow as they lie in memory.
pub(super) fn write_header<T: Sample>(out: &mut dyn Write, grid: Grid) -> Result<()> {
    let options = npyz::WriteOptions::new_header_only().dtype(T::default_dtype());
    let mut header = Vec::new();
    options
        .shape(&[grid.rows.into(), grid.cols.into()])
        .writer(&mut header)
        .write_header_only()
        .map_err(failed)?;
    out.write_all(&header).map_err(failed)
}

pub(super) fn write_cells<T: Sample>(out: &mut dyn Write, cells: &[T]) -> Result<()> {
    out.write_all(bytemuck::cast_slice(cells)).map_err(failed)
}

pub(super) fn write_labels(out: &mut (dyn Write + Send), islands: &Islands) -> Result<()> {
    let (grid, work) = (islands.grid(), islands.work());
    write_header::<u32>(out, grid)?;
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
