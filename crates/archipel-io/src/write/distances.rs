//! Distance maps, computed and written a band at a time.

use archipel::{Distance, DistanceMap, Metric, Result};

use super::raster::{RasterOutput, RasterWriter, Sample};
use crate::Map;
use crate::draw::Depths;

/// Writes each cell's distance to land, as `u32` in steps and `f32` in euclidean, and if asked the
/// number of its nearest island. `depths` gets the distances too, for a picture.
///
/// It holds one band of rows for each thread, never the raster.
pub fn write_distances(
    map: &Map,
    distances: RasterOutput,
    nearest: Option<RasterOutput>,
    depths: Option<&mut Depths>,
) -> Result<()> {
    match map.metric() {
        Metric::Steps => write_bands::<u32>(map, distances, nearest, depths),
        Metric::Euclidean(_) => write_bands::<f32>(map, distances, nearest, depths),
    }
}

fn write_bands<T: Sample + Distance + Into<f64>>(
    map: &Map,
    distances: RasterOutput,
    nearest: Option<RasterOutput>,
    mut depths: Option<&mut Depths>,
) -> Result<()> {
    let (grid, work) = (map.islands().grid(), map.islands().work());
    let prepare = if nearest.is_some() { DistanceMap::with_nearest } else { DistanceMap::new };
    let source = prepare(map.islands(), map.metric())?;
    let (rows, cols) = (grid.rows as usize, grid.cols as usize);
    let height = (source.band_rows() as usize * work.threads()).min(rows);
    let cells = [height * cols, if nearest.is_some() { height * cols } else { 0 }];
    work.reserve(4 * cells.iter().sum::<usize>() as u64, "a band of the distance map")?;
    let (mut lengths, mut islands) = (vec![T::zeroed(); cells[0]], vec![0; cells[1]]);

    let mut distances = RasterWriter::<T>::new(distances, map)?;
    let mut nearest = nearest.map(|out| RasterWriter::<u32>::new(out, map)).transpose()?;
    for first_row in (0..rows).step_by(height) {
        lengths.truncate((rows - first_row) * cols);
        islands.truncate(lengths.len());
        source.fill(first_row as u32, &mut lengths, nearest.is_some().then_some(&mut islands))?;
        distances.push(&lengths)?;
        nearest.iter_mut().try_for_each(|nearest| nearest.push(&islands))?;
        depths.iter_mut().for_each(|depths| depths.push(&lengths));
    }
    distances.finish()?;
    nearest.map_or(Ok(()), RasterWriter::finish)
}
