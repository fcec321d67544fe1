//! Options that say how a map is read and measured. They are passed on as given: `archipel-io`
//! decides every default.

use std::path::{Path, PathBuf};

use archipel::{Between, Land};
use archipel_io::{Area, CellSize, CostSpec, Length, MetricName, Quantity, Settings};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(Args)]
pub struct Common {
    /// The map: text, CSV, JSON, .npy, TIFF, PNG, PBM/PGM, ESRI ASCII or MovingAI [default: standard input]
    #[arg(help_heading = None::<&str>)]
    map: Option<PathBuf>,

    /// The values that are land, as one class: 41,42,43 or 0.5.. or 10..20 or '#' or '#2e8b57'
    /// [default: every value but 0 and nodata, each its own class]
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true, help_heading = "The map")]
    land: Option<Land>,

    /// Each value is one object, in however many pieces, and is its number
    #[arg(long, help_heading = "The map")]
    objects: bool,

    /// Smaller islands are not land: in the map's unit, or as in 5ha, 2km2, 50um2 or 40cells
    #[arg(long, value_name = "A", allow_hyphen_values = true, help_heading = "The map")]
    min_area: Option<Area>,

    /// The same in a volume: in its unit, or as in 50um3 or 40cells
    #[arg(long, value_name = "V", allow_hyphen_values = true, help_heading = "The map")]
    min_volume: Option<Quantity<3>>,

    /// Cells nearer than this to a cell off land are not land: a robot's radius, as in 0.3m
    #[arg(long, value_name = "R", allow_hyphen_values = true, help_heading = "The map")]
    clearance: Option<Length>,

    /// Cells join by their sides (4), or by their corners too (8); in a volume, 6 or 26 [default: 4 or 6]
    #[arg(long, value_name = "4|8|6|26", hide_possible_values = true, help_heading = "The map")]
    #[arg(value_parser = one_of([("4", 4), ("8", 8), ("6", 6), ("26", 26u8)]))]
    connectivity: Option<u8>,

    /// The east edge meets the west edge [default: on a map of 360° of longitude]
    #[arg(long, overrides_with = "no_wrap", help_heading = "The map")]
    wrap: bool,

    /// The east edge never meets the west edge
    #[arg(long, overrides_with = "wrap", help_heading = "The map")]
    no_wrap: bool,

    /// The band to read, from 1, of a file with several
    #[arg(long, value_name = "N", help_heading = "The map")]
    band: Option<usize>,

    /// The page to read, from 1, of a file with several
    #[arg(long, value_name = "N", help_heading = "The map")]
    page: Option<usize>,

    /// Read the pages or the third axis as the planes of a volume, whatever else they seem to be
    #[arg(long, help_heading = "The map")]
    volume: bool,

    /// Count moves, or measure true lengths by eight moves or at any angle [default: any-angle if the cells have a size]
    #[arg(
        long,
        value_name = "steps|euclidean|any-angle",
        hide_possible_values = true,
        help_heading = "Lengths"
    )]
    #[arg(value_parser = one_of(MetricName::NAMES))]
    metric: Option<MetricName>,

    /// A cell's width, and its height and depth if those differ: 30 or 10,40 or 0.5,0.5,2um
    #[arg(long, value_name = "W[,H[,D]]", allow_hyphen_values = true, help_heading = "Lengths")]
    cell_size: Option<CellSize>,

    /// The coordinate system of a map that lacks one: EPSG:4326, a PROJ string or WKT
    #[arg(long, help_heading = "Lengths")]
    crs: Option<String>,

    /// Measure on a projection's own plane, however it distorts the ground
    #[arg(long, help_heading = "Lengths")]
    planar: bool,

    /// Each cell's cost for a unit of length: a raster on the map's grid, a CSV of value,cost, a
    /// table such as '11:inf,21..24:20,*:1', or `values` for the map's own
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true, help_heading = "Lengths")]
    pub cost: Option<CostSpec>,

    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub threads: Option<usize>,

    /// Print no notes, summary or progress
    #[arg(short, long, help_heading = "Running")]
    pub quiet: bool,
}

impl Common {
    /// The map's file, or `None` for standard input.
    pub fn map_path(&self) -> Option<&Path> {
        self.map.as_deref().filter(|&path| path != "-")
    }

    pub fn settings(&self) -> Settings {
        Settings {
            land: self.land.clone().unwrap_or_default(),
            metric: self.metric,
            cell_size: self.cell_size.clone(),
            crs: self.crs.clone(),
            wrap: (self.wrap || self.no_wrap).then_some(self.wrap),
            band: self.band,
            page: self.page,
            volume: self.volume,
            planar: self.planar,
            cost: self.cost.clone(),
            objects: self.objects,
            min_area: self.min_area,
            min_volume: self.min_volume,
            clearance: self.clearance,
            ..Settings::default()
        }
        .with_neighbours(self.connectivity)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Gaps")]
pub struct GapOptions {
    /// Where a euclidean gap ends: at cell centres, as in FRAGSTATS, or at their edges, as in Conefor
    /// [default: centres]
    #[arg(long, value_name = "centres|edges", hide_possible_values = true)]
    #[arg(value_parser = one_of(Between::NAMES))]
    between: Option<Between>,

    /// Measure gaps to islands of any class, not only of the same
    #[arg(long)]
    any_class: bool,

    /// Measure gaps within each class, even on a map that looks like a label image
    #[arg(long)]
    same_class: bool,
}

impl GapOptions {
    pub fn settings(&self, common: &Common) -> Settings {
        Settings {
            between: self.between.unwrap_or_default(),
            any_class: self.any_class,
            same_class: self.same_class,
            ..common.settings()
        }
    }
}

/// Parses one of these words into its value, and lists the words for `--help` and completions.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let (words, values): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    PossibleValuesParser::new(words.clone()).map(move |given| {
        values[words.iter().position(|&word| word == given).expect("a listed word")]
    })
}
