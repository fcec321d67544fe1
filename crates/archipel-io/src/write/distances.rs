//! Distance maps, computed and written a band at a time.

use archipel::{DistanceRows, DistanceType, Result};

use super::raster::{RasterOutput, RasterWriter, Sample};
use crate::Map;

/// Gets the distances of some whole rows, with infinity for those that are unreached.
pub type Observer<'a> = &'a mut dyn FnMut(&[f32]);

/// Writes each cell's distance and, if `source` has prepared them, the numbers of the `nearest`
/// islands. `observer` sees the distances too, for a picture.
///
/// It holds one band of rows for each thread, never the raster.
pub fn write_distances(
    map: &Map,
    source: &dyn DistanceRows,
    distances: RasterOutput,
    nearest: Option<RasterOutput>,
    observer: Option<Observer>,
) -> Result<()> {
    let write = match source.distance_type() {
        DistanceType::U32 => write_bands::<u32>,
        DistanceType::I32 => write_bands::<i32>,
        DistanceType::F32 => write_bands::<f32>,
    };
    write(map, source, distances, nearest, observer)
}

fn write_bands<T: Sample + Into<f64>>(
    map: &Map,
    source: &dyn DistanceRows,
    distances: RasterOutput,
    nearest: Option<RasterOutput>,
    mut observer: Option<Observer>,
) -> Result<()> {
    let (grid, work) = (map.islands().grid(), map.work());
    let (rows, cols) = (grid.rows as usize, grid.cols as usize);
    let height = (source.band_rows() as usize * work.threads()).min(rows).max(1);
    let cells = [height * cols, if nearest.is_some() { height * cols } else { 0 }];
    work.reserve(4 * cells.iter().sum::<usize>() as u64, "a band of the distance map")?;
    let (mut bits, mut islands) = (vec![0; cells[0]], vec![0; cells[1]]);

    let nodata = |value| source.may_be_unreached().then_some(value);
    let mut distances = RasterWriter::<T>::new(distances, map, nodata(T::UNREACHED))?;
    let mut nearest =
        nearest.map(|out| RasterWriter::<u32>::new(out, map, nodata("0"))).transpose()?;
    for first_row in (0..rows).step_by(height) {
        bits.truncate((rows - first_row) * cols);
        islands.truncate(bits.len());
        source.fill(first_row as u32, &mut bits, nearest.is_some().then_some(&mut islands))?;
        let lengths: &[T] = bytemuck::cast_slice(&bits);
        distances.push(lengths)?;
        nearest.iter_mut().try_for_each(|nearest| nearest.push(&islands))?;
        if let Some(observer) = &mut observer {
            let length = |&length: &T| Some(length.into() as f32).filter(|&length| length >= 0.0);
            for row in lengths.chunks(cols) {
                observer(
                    &row.iter()
                        .map(|cell| length(cell).unwrap_or(f32::INFINITY))
                        .collect::<Vec<_>>(),
                );
            }
        }
    }
    distances.finish()?;
    nearest.map_or(Ok(()), RasterWriter::finish)
}
