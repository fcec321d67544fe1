//! Distance maps: each cell's distance to the nearest land cell, and that cell's island.

mod band;
mod depth;
mod front;
mod geodesic;
mod globe;
mod inside;
mod monotone;
mod plane;
mod row_shores;
mod shore;
mod sites;
mod sweep;

use std::{
    any::{TypeId, type_name},
    sync::Arc,
};

use band::{Band, Bands};
pub use depth::{Interior, interiors};
use globe::Meridians;
use shore::ShoreSearch;
use sweep::{Step, Sweeps};

use crate::{Connectivity, Error, GlobeCells, Islands, Metric, Result, Surface};

/// What a distance map holds: `u32` in steps, and `f32` in the euclidean metric.
pub trait Distance: bytemuck::Pod + Send {}

impl Distance for u32 {}
impl Distance for f32 {}

/// Each cell's distance to the nearest land cell, ready to be written out in any bands of rows.
///
/// Distances run between cell centres, whatever lies between, and are 0 on land. On a plane they
/// are exact; on a globe they are within 0.1 % of the geodesic, and on any other projection
/// within 0.2 %, with infinity off the Earth. Of several equally near islands on a plane, the one
/// with the lowest number is the nearest.
///
/// Steps take time linear in the cells; euclidean distances add a small factor logarithmic in the
/// map's side. Beside the output, it keeps a few rows for every band of them.
///
/// ```
/// use archipel::{DistanceMap, Islands, Metric, Rules};
///
/// let cells: [u8; 10] = [
///     1, 0, 0, 0, 1,
///     0, 0, 0, 0, 1,
/// ];
/// let islands = Islands::from_cells(&cells, 5, &Rules::default())?;
/// let (mut steps, mut nearest) = ([0u32; 10], [0; 10]);
/// DistanceMap::with_nearest(&islands, &Metric::Steps)?.fill(0, &mut steps, Some(&mut nearest))?;
/// assert_eq!(steps, [
///     0, 1, 2, 1, 0,
///     1, 2, 2, 1, 0,
/// ]);
/// assert_eq!(nearest, [
///     1, 1, 1, 2, 2,
///     1, 1, 2, 2, 2,
/// ]);
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Debug)]
pub struct DistanceMap<'a> {
    islands: &'a Islands,
    bands: Bands,
    output: Output,
    method: Method<'a>,
}

/// What is written for each cell.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Output {
    ToLand,
    WithNearest,
    Inside,
}

#[derive(Debug)]
enum Method<'a> {
    Steps(Sweeps),
    Plane { columns: Sweeps, cell: [f64; 2] },
    Globe(Meridians<'a>),
    Shore(ShoreSearch),
}

impl<'a> DistanceMap<'a> {
    /// Prepares the distances alone, for which [`Grouping::Whole`](crate::Grouping::Whole) is the
    /// quickest way to find `islands`. Fails if the map has no land.
    pub fn new(islands: &'a Islands, metric: &Metric) -> Result<Self> {
        Self::prepare(islands, metric, Output::ToLand)
    }

    /// Prepares the distances and each cell's nearest island. Fails if the map has no land.
    pub fn with_nearest(islands: &'a Islands, metric: &Metric) -> Result<Self> {
        Self::prepare(islands, metric, Output::WithNearest)
    }

    /// Prepares each land cell's distance to the nearest cell that is not of its island, and 0 off
    /// land. The map's border does not count, so this fails if one island fills the map.
    ///
    /// ```
    /// use archipel::{DistanceMap, Islands, Metric, Rules};
    ///
    /// let islands = Islands::from_cells(&[3u8, 3, 8, 8, 8, 0], 6, &Rules::default())?;
    /// let mut steps = [0u32; 6];
    /// DistanceMap::inside(&islands, &Metric::Steps)?.fill(0, &mut steps, None)?;
    /// assert_eq!(steps, [2, 1, 1, 2, 1, 0]);
    /// # Ok::<(), archipel::Error>(())
    /// ```
    pub fn inside(islands: &'a Islands, metric: &Metric) -> Result<Self> {
        if is_filled(islands, metric)? {
            return Err(Error::unusable(
                "one island fills the map, so there is no cell outside it to measure to \
                 (the map's border does not count)",
            ));
        }
        Self::prepare(islands, metric, Output::Inside)
    }

    fn prepare(islands: &'a Islands, metric: &Metric, output: Output) -> Result<Self> {
        let (grid, is_inside) = (islands.grid(), output == Output::Inside);
        metric.check(grid)?;
        if islands.run_count() == 0 && !is_inside {
            return Err(Error::unusable("the map has no land to measure distances to"));
        }
        islands.work().begin("measuring distances", Some(grid.rows.into()));
        let bands = Bands::new(grid, metric);
        let sweeps = |step| match is_inside {
            true => Sweeps::new(&inside::rims(islands, step)?, step, bands, false),
            false => Sweeps::new(islands, step, bands, output == Output::WithNearest),
        };
        let shore = |positions| ShoreSearch::new(islands, positions, is_inside).map(Method::Shore);
        let method = match (metric, grid.connectivity) {
            (Metric::Steps, Connectivity::Four) => Method::Steps(sweeps(Step::Sides)?),
            (Metric::Steps, Connectivity::Eight) => Method::Steps(sweeps(Step::SidesAndCorners)?),
            (Metric::Euclidean(ground), _) => match ground.surface() {
                &Surface::Plane { width, height } => {
                    Method::Plane { columns: sweeps(Step::Vertical)?, cell: [width, height] }
                }
                Surface::Projected(projected) => shore(projected.clone())?,
                Surface::Globe(globe) if is_inside => {
                    shore(Arc::new(GlobeCells::new(globe.clone(), grid.cols)))?
                }
                Surface::Globe(globe) => Method::Globe(Meridians::new(islands, globe, bands)?),
            },
        };
        Ok(Self { islands, bands, output, method })
    }

    /// Whether the distances are steps, as `u32`, rather than lengths, as `f32`.
    pub fn is_in_steps(&self) -> bool {
        matches!(self.method, Method::Steps(_))
    }

    /// Whether some cells are off the Earth, and so infinitely far from land.
    pub(crate) fn has_unreached(&self) -> bool {
        matches!(&self.method, Method::Shore(search) if search.has_unreached())
    }

    /// The rows to ask for at a time, for each thread: a power of two, from 128 up.
    ///
    /// [`fill`](Self::fill) wastes nothing if it starts and ends on multiples of this, or at the
    /// map's end, and uses at least one thread for each such band.
    pub fn band_rows(&self) -> u32 {
        self.bands.height.max(band::USUAL_HEIGHT)
    }

    /// Writes whole rows, from `first_row` on, into `distances`, and their islands into `nearest`.
    ///
    /// It is a wrong call if `T` is not the metric's [`Distance`], if the slices are not the same
    /// whole rows of the map, or if `nearest` is given but was not prepared, or the reverse.
    pub fn fill<T: Distance>(
        &self,
        first_row: u32,
        distances: &mut [T],
        nearest: Option<&mut [u32]>,
    ) -> Result<()> {
        let wanted = if self.is_in_steps() { TypeId::of::<u32>() } else { TypeId::of::<f32>() };
        if TypeId::of::<T>() != wanted {
            return Err(Error::wrong_call(format!("these distances are not {}", type_name::<T>())));
        }
        self.fill_bits(first_row, bytemuck::cast_slice_mut(distances), nearest)
    }

    /// Like [`fill`](Self::fill), with the distances' bits.
    pub(crate) fn fill_bits(
        &self,
        first_row: u32,
        mut distances: &mut [u32],
        nearest: Option<&mut [u32]>,
    ) -> Result<()> {
        let (grid, work) = (self.islands.grid(), self.islands.work());
        let (cols, cells) = (grid.cols.max(1) as usize, distances.len());
        let end = first_row as usize + cells / cols;
        if cells % cols != 0 || end > grid.rows as usize || cells as u64 > grid.cells() {
            return Err(Error::wrong_call("the distances must be whole rows of the map"));
        }
        if nearest.as_deref().map(<[_]>::len)
            != (self.output == Output::WithNearest).then_some(cells)
        {
            return Err(Error::wrong_call(
                "`nearest` must match the distances, and be given after `with_nearest` and only then",
            ));
        }
        let mut islands = nearest.unwrap_or_default();
        let (mut parts, mut row) = (Vec::new(), first_row);
        while (row as usize) < end {
            let index = row / self.bands.height;
            let rows = row..self.bands.rows(index).end.min(end as u32);
            let count = rows.len() * cols;
            row = rows.end;
            parts.push(Band {
                index,
                rows,
                distances: distances.split_off_mut(..count).expect("within the slice"),
                islands: islands.split_off_mut(..count).unwrap_or_default(),
            });
        }
        let nanoseconds = if self.is_in_steps() { cells / 2 } else { 2 * cells };
        work.map(work.far_apart(parts), nanoseconds as u64, |part| self.fill_part(part))?;
        Ok(())
    }

    /// Fills some or all of a band's rows.
    fn fill_part(&self, mut part: Band) -> Result<()> {
        let (grid, work) = (self.islands.grid(), self.islands.work());
        let rows = self.bands.rows(part.index);
        if part.rows == rows {
            self.fill_band(&mut part)?;
        } else {
            let cells = rows.len() * grid.cols as usize;
            let both = cells * (1 + usize::from(!part.islands.is_empty()));
            work.reserve(4 * both as u64, "a band of the distance map")?;
            let mut whole = vec![0; both];
            let (distances, islands) = whole.split_at_mut(cells);
            let skipped = (part.rows.start - rows.start) as usize * grid.cols as usize;
            self.fill_band(&mut Band { index: part.index, rows, distances, islands })?;
            part.distances.copy_from_slice(&distances[skipped..][..part.distances.len()]);
            if !islands.is_empty() {
                part.islands.copy_from_slice(&islands[skipped..][..part.islands.len()]);
            }
        }
        work.advance(part.rows.len() as u64);
        Ok(())
    }

    fn fill_band(&self, band: &mut Band) -> Result<()> {
        let (sweeps, cell) = match &self.method {
            Method::Steps(sweeps) => (sweeps, None),
            Method::Plane { columns, cell } => (columns, Some(*cell)),
            Method::Globe(meridians) => return meridians.fill(band),
            Method::Shore(search) => return search.fill(band),
        };
        sweeps.fill(band)?;
        if self.output == Output::Inside {
            inside::step_off(self.islands, band);
        }
        if let Some(cell) = cell {
            plane::measure(band, self.islands.grid(), cell, self.islands.work())?;
            if self.output == Output::Inside {
                inside::take_run_ends(self.islands, band, cell[0]);
            }
        }
        Ok(())
    }
}

/// Whether one island holds every cell that is on the Earth.
fn is_filled(islands: &Islands, metric: &Metric) -> Result<bool> {
    let grid = islands.grid();
    metric.check(grid)?;
    let is_full = |row| {
        let land: u32 = islands.row(row).spans.iter().map(|span| span.end - span.start).sum();
        match metric.projected() {
            Some(projected) => {
                projected.on_earth(row).iter().map(|cols| cols.len()).sum::<usize>()
                    <= land as usize
            }
            None => land == grid.cols,
        }
    };
    Ok(islands.count() == 1 && (0..grid.rows).all(is_full))
}
