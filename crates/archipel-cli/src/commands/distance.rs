//! `archipel distance`.

use std::path::PathBuf;

use archipel::Result;
use archipel_io::draw::{Overlay, Scene};
use archipel_io::request::{self, End, Source};
use archipel_io::{Length, Request};
use clap::Args;

use crate::options::{Common, PictureOptions, point, source};
use crate::report::{Pictures, RasterFile, length_in, write_distances};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  archipel distance coast.tif -o offshore.tif
  archipel distance mask.npy --metric euclidean -o distance.npy --nearest owner.npy
  archipel distance cells.tif --objects --inside -o inside.tif
  archipel distance level.txt --land . --from 3,14 --from 9,2 --within 50 -o field.npy
  archipel distance cover.tif --land 41 --cost '11:inf,41:1,*:5' -o cost.tif";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Distance {
    /// Measure walks from this cell, or from the cells of a mask that are not 0; may be repeated
    #[arg(long, value_name = "ROW,COL|FILE", value_parser = source, allow_hyphen_values = true, conflicts_with = "nearest")]
    from: Vec<Source>,

    /// The same, from a point in the map's own coordinates
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true, conflicts_with = "nearest")]
    from_xy: Vec<End>,

    /// Measure from each land cell to the nearest cell that is not of its island
    #[arg(long, conflicts_with_all = ["nearest", "from", "from_xy"])]
    inside: bool,

    /// Leave the cells beyond D unreached: in the map's unit, as in 500m, or with --cost a cost
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    within: Option<Length>,

    /// The distances, whole numbers in steps and otherwise float32: .tif or .npy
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
        self.from.iter().filter_map(Source::path).for_each(|mask| task.outputs.protect(Some(mask)));
        let distances = RasterFile::plan(&mut task, &self.output)?;
        let nearest =
            self.nearest.as_deref().map(|path| RasterFile::plan(&mut task, path)).transpose()?;
        let pictures = Pictures::plan(&mut task, &self.pictures)?;
        let points = self.from_xy.iter().copied().map(Source::End);
        let sources: Vec<_> = self.from.iter().cloned().chain(points).collect();
        let walks = request::DistanceFrom { sources, within: self.within };
        let request = request::Distance {
            nearest: nearest.is_some(),
            within: self.within,
            inside: self.inside,
        };
        let map;
        let settings = self.common.settings();
        let (rows, what) = if walks.sources.is_empty() {
            map = task.open(&request, settings)?;
            (
                request.run(&map)?,
                if self.inside { "Distances inside the islands" } else { "Distances to land" },
            )
        } else {
            map = task.open(&walks, settings)?;
            walks.stranded(&map).inspect(|why| task.console.note(format_args!("note: {why}")));
            (walks.run(&map)?, "Distances from the sources")
        };
        let depths = write_distances(&mut task, &map, &*rows, distances, nearest)?;

        let unit = map.gap_unit();
        let summary = match &depths {
            Some(depths) => {
                format!("{what}, from 0 (pale) to {} (dark).", length_in(depths.deepest(), unit))
            }
            None if map.costs().is_some() => format!("{what} are costs."),
            None => format!("{what} are in {unit}."),
        };
        let scene = depths.iter().map(Overlay::Depths).fold(map.scene(), Scene::with_overlay);
        pictures.finish(&mut task, scene, &summary, false)?;
        task.summarize(&map, &summary);
        Ok(())
    }
}
