//! Distance maps: each cell's distance to the nearest land cell, and that cell's island.

mod band;
mod front;
mod geodesic;
mod globe;
mod monotone;
mod plane;
mod sweep;

use std::any::{TypeId, type_name};

use band::{Band, Bands};
use globe::Meridians;
use sweep::{Step, Sweeps};

use crate::{Connectivity, Error, Islands, Metric, Result, Surface};

/// What a distance map holds: `u32` in steps, and `f32` in the euclidean metric.
pub trait Distance: bytemuck::Pod + Send {}

impl Distance for u32 {}
impl Distance for f32 {}

/// Each cell's distance to the nearest land cell, ready to be written out in any bands of rows.
///
/// Distances run between cell centres, whatever lies between, and are 0 on land. On a plane they
/// are exact; on a globe they are within 0.1 % of the geodesic. Of several equally near islands,
/// the one with the lowest number is the nearest.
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
    with_nearest: bool,
    method: Method<'a>,
}

#[derive(Debug)]
enum Method<'a> {
    Steps(Sweeps<'a>),
    Plane { columns: Sweeps<'a>, cell: [f64; 2] },
    Globe(Meridians<'a>),
}

impl<'a> DistanceMap<'a> {
    /// Prepares the distances alone, for which [`Grouping::Whole`](crate::Grouping::Whole) is the
    /// quickest way to find `islands`. Fails if the map has no land.
    pub fn new(islands: &'a Islands, metric: &Metric) -> Result<Self> {
        Self::prepare(islands, metric, false)
    }

    /// Prepares the distances and each cell's nearest island. Fails if the map has no land.
    pub fn with_nearest(islands: &'a Islands, metric: &Metric) -> Result<Self> {
        Self::prepare(islands, metric, true)
    }

    fn prepare(islands: &'a Islands, metric: &Metric, with_nearest: bool) -> Result<Self> {
        let grid = islands.grid();
        metric.check(grid)?;
        if islands.run_count() == 0 {
            return Err(Error::unusable("the map has no land to measure distances to"));
        }
        islands.work().begin("measuring distances", Some(grid.rows.into()));
        let bands = Bands::new(grid, metric);
        let sweeps = |step| Sweeps::new(islands, step, bands, with_nearest);
        let method = match (metric, grid.connectivity) {
            (Metric::Steps, Connectivity::Four) => Method::Steps(sweeps(Step::Sides)?),
            (Metric::Steps, Connectivity::Eight) => Method::Steps(sweeps(Step::SidesAndCorners)?),
            (Metric::Euclidean(ground), _) => match ground.surface() {
                &Surface::Plane { width, height } => {
                    Method::Plane { columns: sweeps(Step::Vertical)?, cell: [width, height] }
                }
                Surface::Projected(_) => {
                    return Err(Error::unusable(
                        "distances are not yet measured on this projection",
                    ));
                }
                Surface::Globe(globe) => Method::Globe(Meridians::new(islands, globe, bands)?),
            },
        };
        Ok(Self { islands, bands, with_nearest, method })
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
    /// # Panics
    /// If `T` is not the metric's [`Distance`], if the slices are not the same whole rows of the
    /// map, or if `nearest` is given but was not prepared, or the reverse.
    pub fn fill<T: Distance>(
        &self,
        first_row: u32,
        distances: &mut [T],
        nearest: Option<&mut [u32]>,
    ) -> Result<()> {
        let in_steps = matches!(self.method, Method::Steps(_));
        let wanted = if in_steps { TypeId::of::<u32>() } else { TypeId::of::<f32>() };
        assert_eq!(TypeId::of::<T>(), wanted, "these distances are not {}", type_name::<T>());
        assert_eq!(
            nearest.as_ref().map(|nearest| nearest.len()),
            self.with_nearest.then_some(distances.len()),
            "`nearest` must match the distances, and be given only after `with_nearest`"
        );
        self.fill_rows(first_row, bytemuck::cast_slice_mut(distances), nearest.unwrap_or_default())
    }

    fn fill_rows(
        &self,
        first_row: u32,
        mut distances: &mut [u32],
        mut islands: &mut [u32],
    ) -> Result<()> {
        let (grid, work) = (self.islands.grid(), self.islands.work());
        let (cols, cells) = (grid.cols as usize, distances.len());
        let end = first_row as usize + cells / cols;
        assert!(cells % cols == 0 && end <= grid.rows as usize, "not whole rows of the map");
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
        let nanoseconds =
            if matches!(self.method, Method::Steps(_)) { cells / 2 } else { 2 * cells };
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
            let both = cells * (1 + usize::from(self.with_nearest));
            work.reserve(4 * both as u64, "a band of the distance map")?;
            let mut whole = vec![0; both];
            let (distances, islands) = whole.split_at_mut(cells);
            let skipped = (part.rows.start - rows.start) as usize * grid.cols as usize;
            self.fill_band(&mut Band { index: part.index, rows, distances, islands })?;
            part.distances.copy_from_slice(&distances[skipped..][..part.distances.len()]);
            if self.with_nearest {
                part.islands.copy_from_slice(&islands[skipped..][..part.islands.len()]);
            }
        }
        work.advance(part.rows.len() as u64);
        Ok(())
    }

    fn fill_band(&self, band: &mut Band) -> Result<()> {
        match &self.method {
            Method::Steps(sweeps) => sweeps.fill(band),
            Method::Plane { columns, cell } => {
                columns.fill(band)?;
                plane::measure(band, self.islands.grid(), *cell, self.islands.work())
            }
            Method::Globe(meridians) => meridians.fill(band),
        }
    }
}
