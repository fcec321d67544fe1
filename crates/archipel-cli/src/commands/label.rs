//! `archipel label`.

use std::path::PathBuf;

use archipel::Result;
use archipel_io::{request, write};
use clap::Args;

use crate::options::{Common, PictureOptions};
use crate::report::{Pictures, RasterFile, counted};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  archipel label mask.png --connectivity 8
  archipel label cover.tif --land 41,42,43 -o patches.tif";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Label {
    /// Write each cell's island number, 0 off land: .tif or .npy
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Print the count and the map's size as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,

    #[command(flatten)]
    pictures: PictureOptions,

    #[command(flatten)]
    common: Common,
}

impl Label {
    pub fn run(&self) -> Result<()> {
        let mut task = Task::new(&self.common)?;
        let file =
            self.output.as_deref().map(|path| RasterFile::plan(&mut task, path)).transpose()?;
        let pictures = Pictures::plan(&mut task, &self.pictures)?;
        let map = task.open(&request::Label, self.common.settings())?;
        let islands = map.islands();

        if let Some(file) = file {
            write::write_labels(&map, file.create(&mut task)?)?;
        }
        let caption = counted(islands.count().into(), "island") + ".";
        pictures.finish(&mut task, map.scene(), &caption, self.json)?;
        if self.json {
            let (mut json, shape) = (serde_json::json!({"islands": islands.count()}), map.shape());
            for (&name, side) in ["planes", "rows", "cols"][3 - shape.len()..].iter().zip(shape) {
                json[name] = side.into();
            }
            task.console.print_json(&json)?;
        } else {
            task.console.print(islands.count())?;
        }
        task.summarize(&map, &caption);
        Ok(())
    }
}
