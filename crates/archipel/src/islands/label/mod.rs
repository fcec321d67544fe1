//! Labelling: rows become bits, bits become runs, and runs that touch become islands.
//!
//! Each strip of the source is labelled alone, as a band, and the bands are then joined at their
//! seams. Time is linear in the cells, and memory in the runs.

mod block;
mod joiner;
mod nodata;
mod pack;
mod planes;
mod scanner;
mod seams;
mod spans;
mod survey;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use nodata::WithNodata;
use scanner::Scanner;
use survey::{Sample, Survey};

use super::Band;
use crate::{
    ArraySource, Connectivity, Grid, Islands, Land, Result, RowSource, Values, Work, grid,
};

/// Which land cells may share an island.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    /// Neighbours of one class.
    #[default]
    ByClass,
    /// Neighbours of any class, as paths need. Every island is of class 1.
    AllLand,
    /// All land is island 1, touching or not. It saves joining runs where no numbers are needed.
    Whole,
}

/// What makes an island.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// Which cells are neighbours.
    pub connectivity: Connectivity,
    /// Whether the east edge meets the west edge.
    pub wrap: bool,
    /// Which cells are land.
    pub land: Land,
    /// Which land cells may share an island.
    pub grouping: Grouping,
}

impl Islands {
    /// Reads `source` to its end and finds its islands.
    ///
    /// Takes time linear in the cells, and keeps 12 bytes for each run of land within a row.
    pub fn find<'a>(source: &mut dyn RowSource<'a>, rules: &Rules, work: &Work) -> Result<Self> {
        Self::read(source, rules, false, None, work)
    }

    /// Like [`find`](Self::find), and also keeps the cells that are [`nodata`](Self::nodata), NaN
    /// or masked.
    pub fn find_with_nodata<'a>(
        source: &mut dyn RowSource<'a>,
        rules: &Rules,
        work: &Work,
    ) -> Result<Self> {
        Self::read(source, rules, true, None, work)
    }

    /// With `plane_rows`, the rows are those of a volume's planes, each of so many.
    pub(crate) fn read<'a>(
        source: &mut dyn RowSource<'a>,
        rules: &Rules,
        keeps_nodata: bool,
        plane_rows: Option<u32>,
        work: &Work,
    ) -> Result<Self> {
        let cols = grid::side(source.cols() as u64, "columns")?;
        let expected_rows = source.rows().map(|rows| grid::side(rows, "rows")).transpose()?;
        let nodata = source.nodata();
        let packing = pack::Packing::new(rules, nodata)?;
        let whole = Rules { grouping: Grouping::Whole, ..Rules::default() };
        let (packing_flags, unwatched) = (pack::Packing::new(&whole, None)?, Work::default());
        work.begin("labelling", expected_rows.map(u64::from));

        let mut ended = false;
        let strips = std::iter::from_fn(|| {
            let strip = if ended { None } else { source.next_strip().transpose() };
            ended = !matches!(strip, Some(Ok(_)));
            strip
        });
        let survey = Survey::new();
        let strips = strips.enumerate().take_while(|(index, _)| survey.wants(*index));
        let cost = expected_rows.map_or(u64::MAX, |rows| u64::from(rows) * u64::from(cols) / 4);
        let growth = Growth { expected_rows, ..Growth::default() };
        let scanners = || {
            let unknown =
                keeps_nodata.then(|| Scanner::new(cols, &whole, &packing_flags, &unwatched));
            // A strip does not know where its planes start, so a volume's runs are joined later.
            let joining = if plane_rows.is_some() { &whole } else { rules };
            (Scanner::new(cols, joining, &packing, work), unknown)
        };
        let bands = work.map_with(strips, cost, scanners, |(land, unknown), (index, strip)| {
            land.sample = Sample::new(index);
            match unknown {
                Some(unknown) => {
                    strip?(&mut WithNodata { land, unknown, nodata, cols: cols as usize })?
                }
                None => strip?(land)?,
            }
            survey.add(index, std::mem::take(&mut land.sample));
            let band = land.finish();
            growth.add(&band, work)?;
            Ok((band, unknown.as_mut().map(|unknown| Box::new(unknown.finish()))))
        })?;

        let no_land = survey.judge(rules.land.listed().is_some(), &source.legend())?;
        let grid =
            Grid::new(growth.rows.into_inner(), cols.into(), rules.connectivity, rules.wrap)?;
        let mut unknown = Vec::new();
        let land = bands.into_iter().map(|(land, nodata)| {
            unknown.extend(nodata.map(|band| *band));
            land
        });
        let mut islands = match plane_rows.filter(|_| rules.grouping != Grouping::Whole) {
            Some(rows) => planes::join(land.collect(), grid, rows, work)?,
            None => seams::join(land.collect(), grid, rules.grouping, work)?,
        };
        islands.no_land = no_land;
        if keeps_nodata {
            islands.nodata = Some(Arc::new(seams::join(unknown, grid, Grouping::Whole, work)?));
        }
        Ok(islands)
    }

    /// The islands of a row-major slice with `cols` cells to a row, found on every core.
    pub fn from_cells<'a, T>(cells: &'a [T], cols: usize, rules: &Rules) -> Result<Self>
    where
        &'a [T]: Into<Values<'a>>,
    {
        Self::find(&mut ArraySource::new(cells.into(), cols)?, rules, &Work::default())
    }
}

/// Watches the bands pile up, so that a map whose runs will not fit is refused early.
#[derive(Default)]
struct Growth {
    expected_rows: Option<u32>,
    rows: AtomicU64,
    bytes: AtomicU64,
}

impl Growth {
    const CHECK_EVERY: u64 = 128 << 20;

    fn add(&self, band: &Band, work: &Work) -> Result<()> {
        let rows = self.rows.fetch_add(band.rows() as u64, Relaxed) + band.rows() as u64;
        grid::side(rows, "rows")?;
        let before = self.bytes.fetch_add(band.bytes(), Relaxed);
        let bytes = before + band.bytes();
        if before / Self::CHECK_EVERY == bytes / Self::CHECK_EVERY {
            return Ok(());
        }
        // The rest may be emptier than the start, so only the next stretch has to fit. If it does
        // not, the message gives the estimate for the whole.
        work.reserve(2 * Self::CHECK_EVERY, "holding more of the map's runs").or_else(|error| {
            let rows_left = self.expected_rows.map_or(0, u64::from).saturating_sub(rows);
            work.reserve(bytes / rows * rows_left, "holding the rest of the map's runs")?;
            Err(error)
        })
    }
}
