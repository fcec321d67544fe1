//! The requests, as they run on a volume.

use archipel::{Cell, Opt, Table, Volume};

use super::{End, Islands, Line, LineKind, Listing, Path};
use crate::map::volume::refuse;
use crate::{Error, Map, Result};

impl Islands {
    pub(super) fn run_on(&self, volume: &Volume, map: &Map) -> Result<Listing> {
        let Self { diameter, outlines, depth, core } = *self;
        refuse(&[(Opt::Outlines, outlines), (Opt::Core, core.is_some())])?;
        let (numbering, rule) = (volume.islands().numbering(), map.gap_rule());
        let nearest = volume.nearest_islands(rule)?;
        let mut table = Table::of_solids(volume, &volume.shapes()?)?;
        table.add_nearest(numbering, &nearest, map.work())?;
        if diameter {
            table.add_diameters(&volume.diameters()?);
        }
        if depth {
            table.add_depths(&volume.depths()?);
        }
        table.note = rule.refusal(numbering);
        Ok(map.with_coordinates(table).into())
    }
}

impl Path {
    pub(super) fn run_on(&self, volume: &Volume, map: &Map) -> Result<Option<Line>> {
        let (Self { from: _, to: _, cross, counts_cells }, ends) = (*self, self.ends(map)?);
        refuse(&[(Opt::Cross, cross > 0)])?;
        Ok(volume.path(ends[0], ends[1])?.map(|walk| Line {
            kind: LineKind::Path,
            length: walk.length + f64::from(counts_cells),
            unit: if counts_cells { "cells" } else { map.metric().unit() }.into(),
            ends,
            cells: walk.cells,
            route: Vec::new(),
            points: Vec::new(),
        }))
    }
}

impl End {
    pub(super) fn cell_of(self, volume: &Volume) -> Result<Cell> {
        let Self::Voxel(voxel @ [plane, row, col]) = self else {
            return Err(Error::wrong_call("a cell of a volume is a plane, a row and a column"));
        };
        volume.cell(voxel).ok_or_else(|| {
            let [planes, rows, cols] = volume.shape();
            Error::wrong_call(format!(
                "the cell ({plane}, {row}, {col}) is off the volume, which has {planes} planes, \
                 {rows} rows and {cols} columns, each counted from 0"
            ))
        })
    }
}
