//! Where the cells' costs come from.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use archipel::{CostTable, Costs, Message, Opt, message};

use crate::{Error, Georeference, Lengths, Result, Settings};

/// What gives each cell its cost.
#[derive(Clone, Debug)]
pub enum CostSpec {
    /// The map's own values are the costs.
    Values,
    /// A table over the map's own values.
    Table(CostTable),
    /// A file with such a table, or with a raster on the map's grid.
    File(PathBuf),
    /// A raster that has been read, and where it lies.
    Raster(Costs, Option<Box<Georeference>>),
}

impl FromStr for CostSpec {
    type Err = Error;

    /// Parses `values`, a table such as `11:inf,21..24:20,*:1`, or a file's path.
    fn from_str(text: &str) -> Result<Self> {
        let is_table =
            text.contains(':') && !text.contains(['/', '\\']) && !Path::new(text).exists();
        Ok(match text {
            "values" => Self::Values,
            _ if is_table => Self::Table(text.parse()?),
            _ => Self::File(text.into()),
        })
    }
}

impl Settings {
    /// Refuses the options that can't apply with costs.
    pub(crate) fn check_costs(&self) -> Result<()> {
        let over_any_cells = ", whose routes go over any cells";
        let clash = match self.job.lengths {
            _ if self.cost.is_none() => None,
            Lengths::Steps(option) => Some((option.into(), over_any_cells)),
            _ if self.job.from_cells && self.clearance.is_some() => {
                Some((Opt::Clearance.into(), over_any_cells))
            }
            _ if self.job.from_cells && self.min_area.is_some() => {
                Some((Opt::MinArea.into(), over_any_cells))
            }
            _ => None,
        };
        clash.map_or(Ok(()), |(option, why): (Message, _)| {
            Err(Error::wrong_call(message![option, " does not apply with ", Opt::Cost, why]))
        })
    }
}
