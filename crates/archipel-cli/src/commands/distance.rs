//! `archipel distance`.

use std::path::PathBuf;

use archipel::{DistanceMap, Metric, Result};
use archipel_io::draw::{Depths, Overlay, Scene};
use archipel_io::write::{RasterWriter, Sample};
use archipel_io::{Job, Map};
use clap::Args;

use crate::options::{Common, PictureOptions};
use crate::report::{Pictures, RasterFile, length_in};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  archipel distance coast.tif -o offshore.tif
  archipel distance mask.npy --metric euclidean -o distance.npy --nearest owner.npy";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Distance {
    /// The distances, uint32 in steps and float32 in euclidean: .tif or .npy
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,

    /// Also write the number of each cell's nearest island: .tif or .npy
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    nearest: Option<PathBuf>,

    #[command(flatten)]
    pictures: PictureOptions,

    #[command(flatten)]
    common: Common,
}

impl Distance {
    pub fn run(&self) -> Result<()> {
        let mut task = Task::new(&self.common)?;
        let distances = RasterFile::plan(&mut task, &self.output)?;
        let nearest =
            self.nearest.as_deref().map(|path| RasterFile::plan(&mut task, path)).transpose()?;
        let pictures = Pictures::plan(&mut task, &self.pictures)?;
        let numbered = nearest.is_some() || pictures.wanted();
        let map =
            task.open(&self.common.settings(if numbered { Job::Measure } else { Job::Distance }))?;

        let mut depths = pictures.wanted().then(|| Depths::new(map.islands().grid()));
        let write = if matches!(map.metric(), Metric::Steps) {
            write_bands::<u32>
        } else {
            write_bands::<f32>
        };
        write(&mut task, &map, &distances, nearest.as_ref(), depths.as_mut())?;

        let unit = map.metric().unit();
        let summary = match &depths {
            Some(depths) => format!(
                "Distances to land, from 0 (pale) to {} (dark).",
                length_in(depths.deepest(), unit)
            ),
            None => format!("Distances to land are in {unit}."),
        };
        let scene = depths.iter().map(Overlay::Depths).fold(map.scene(), Scene::with_overlay);
        pictures.finish(&mut task, scene, &summary, false)?;
        task.console.note(summary);
        Ok(())
    }
}

/// Computes a band of rows for each thread, hands them to the files, and repeats.
fn write_bands<T: Sample + archipel::Distance + Into<f64>>(
    task: &mut Task,
    map: &Map,
    distances: &RasterFile,
    nearest: Option<&RasterFile>,
    mut depths: Option<&mut Depths>,
) -> Result<()> {
    let prepare = if nearest.is_some() { DistanceMap::with_nearest } else { DistanceMap::new };
    let source = prepare(map.islands(), map.metric())?;
    let (rows, cols) = (map.islands().grid().rows as usize, map.islands().grid().cols as usize);
    let height = (source.band_rows() as usize * task.work.threads()).min(rows);
    let cells = [height * cols, if nearest.is_some() { height * cols } else { 0 }];
    task.work.reserve(4 * cells.iter().sum::<usize>() as u64, "a band of the distance map")?;
    let (mut lengths, mut islands) = (vec![T::zeroed(); cells[0]], vec![0; cells[1]]);

    let mut distances = open::<T>(task, map, distances)?;
    let mut nearest = nearest.map(|file| open::<u32>(task, map, file)).transpose()?;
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

fn open<T: Sample>(task: &mut Task, map: &Map, file: &RasterFile) -> Result<RasterWriter<T>> {
    RasterWriter::new(
        task.create(&file.destination)?,
        file.format,
        map.islands().grid(),
        map.georeference(),
        &task.work,
    )
}
