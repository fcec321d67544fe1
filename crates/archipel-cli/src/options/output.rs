//! Options that say where a result goes.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct PictureOptions {
    /// Draw the map and the answer in the terminal
    #[arg(long)]
    pub show: bool,

    /// Draw the map and the answer as a picture
    #[arg(long, value_name = "FILE.png")]
    pub draw: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct RouteOptions {
    /// Print the answer as JSON, with its ends and cells
    #[arg(long)]
    pub json: bool,

    /// Also write the answer as a line: .gpkg, .geojson, .csv with a WKT column, or .json
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub pictures: PictureOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct TableOptions {
    /// Print the table as a JSON list of rows
    #[arg(long)]
    pub json: bool,

    /// Write the table to a file instead: .csv, .json, or with each row's shape, .gpkg or .geojson
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Add each row's shape to CSV, as a WKT column in the map's own coordinates
    #[arg(long)]
    pub wkt: bool,

    /// Colour a picture's islands or links by this column of the table
    #[arg(long, value_name = "COLUMN", alias = "color-by")]
    pub colour_by: Option<String>,

    #[command(flatten)]
    pub pictures: PictureOptions,
}
