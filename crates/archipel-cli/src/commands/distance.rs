//! `archipel distance`.

use std::path::PathBuf;

use archipel::Result;
use archipel_io::draw::{Depths, Overlay, Scene};
use archipel_io::{Request, request, write};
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
        let request = request::Distance { nearest: nearest.is_some() };
        let map = task.open(&request, self.common.settings())?;

        let rows = request.run(&map)?;
        let mut depths = pictures.wanted().then(|| Depths::new(map.islands().grid()));
        let distances = distances.create(&mut task)?;
        let nearest = nearest.map(|file| file.create(&mut task)).transpose()?;
        let mut draw = depths.as_mut().map(|depths| |row: &[f32]| depths.push(row));
        write::write_distances(
            &map,
            &*rows,
            distances,
            nearest,
            draw.as_mut().map(|draw| draw as _),
        )?;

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
        task.summarize(&map, &summary);
        Ok(())
    }
}
