//! Writing a raster of distances, and keeping what a picture of it needs.

use archipel::{DistanceRows, Result};
use archipel_io::Map;
use archipel_io::draw::Depths;
use archipel_io::write;

use super::RasterFile;
use crate::task::Task;

/// Writes `rows` to `file`, and their islands to `nearest`. Returns their depths if the task draws.
pub fn write_distances(
    task: &mut Task,
    map: &Map,
    rows: &dyn DistanceRows,
    file: RasterFile,
    nearest: Option<RasterFile>,
) -> Result<Option<Depths>> {
    let mut depths = task
        .draws
        .then(|| map.volume().map_or_else(|| Depths::new(map.islands().grid()), Depths::of_volume));
    let file = file.create(task)?;
    let nearest = nearest.map(|file| file.create(task)).transpose()?;
    let mut draw = depths.as_mut().map(|depths| |row: &[f32]| depths.push(row));
    write::write_distances(map, rows, file, nearest, draw.as_mut().map(|draw| draw as _))?;
    Ok(depths)
}
