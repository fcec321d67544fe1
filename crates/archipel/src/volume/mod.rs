//! Volumes: what is different in three dimensions, and no more.
//!
//! A volume is planes of runs, held as one [`Islands`] whose rows are those of every plane in turn.
//! Painting, classes, objects, groups, the rule for ties and the types of the results are then
//! those of a map.

mod distance;
mod gaps;
mod norm;
mod projection;
mod shapes;
mod walks;

pub use shapes::Solid;

use crate::{
    ArraySource, Cell, Error, Islands, Opt, Result, RowSource, Rules, Values, Work, message,
};
use norm::Norm;

/// The most planes, rows or columns that a volume may have. An `f32` holds any sum of three.
pub const MAX_VOLUME_SIDE: u32 = 1 << 22;

/// The most that a cell's longest side may be of its shortest, so that squares fit an `f32`.
const MAX_ASPECT: f64 = 1e6;

/// The islands of a stack of planes, numbered from 1 in the order of their first cells.
///
/// [`Connectivity::Four`](crate::Connectivity::Four) stands for the 6 neighbours across faces, and
/// `Eight` for all 26. Lengths are in steps, unless the volume has a [spacing](Self::with_spacing).
///
/// Results name a cell by a [`Cell`] whose row counts on through the planes. [`voxel`](Self::voxel)
/// gives its plane, row and column, and [`cell`](Self::cell) does the reverse.
///
/// ```
/// use archipel::{GapRule, Rules, Volume};
///
/// let cells: [u8; 12] = [
///     1, 1,  0, 0,
///     0, 0,  0, 0,
///     0, 0,  0, 1,
/// ];
/// let volume = Volume::from_cells(&cells, [3, 2, 2], &Rules::default())?;
/// let bridge = volume.with_spacing([2.0, 3.0, 1.0])?.bridge(GapRule::default())?.unwrap();
/// assert_eq!(bridge.length, 5.0);
/// assert_eq!(bridge.ends.map(|end| volume.voxel(end)), [[0, 0, 1], [2, 1, 1]]);
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Volume {
    islands: Islands,
    shape: [u32; 3],
    spacing: Option<[f64; 3]>,
}

impl Volume {
    /// Reads `source`, whose rows are those of so many `planes` in turn, and finds its islands.
    ///
    /// Takes time linear in the cells, and keeps 12 bytes for each run of land within a row.
    pub fn find<'a>(
        source: &mut dyn RowSource<'a>,
        planes: u64,
        rules: &Rules,
        work: &Work,
    ) -> Result<Self> {
        if rules.wrap {
            return Err(Error::wrong_call(message![Opt::Wrap, " does not work on a volume"]));
        }
        let rows =
            source.rows().ok_or(Error::wrong_call("a volume's source must know its rows"))?;
        let shape = shape_of(planes, rows, source.cols() as u64)?;
        let islands = Islands::read(source, rules, false, Some(shape[1]), work)?;
        if u64::from(islands.grid().rows) != rows {
            return Err(Error::unusable(format!("the volume does not have its {rows} rows")));
        }
        Ok(Self { islands, shape, spacing: None })
    }

    /// The islands of a slice with so many planes, rows and columns, found on every core.
    pub fn from_cells<'a, T>(cells: &'a [T], shape: [usize; 3], rules: &Rules) -> Result<Self>
    where
        &'a [T]: Into<Values<'a>>,
    {
        if shape.into_iter().try_fold(1, usize::checked_mul) != Some(cells.len()) {
            return Err(Error::wrong_call(format!("{} cells are not {shape:?}", cells.len())));
        }
        let mut source = ArraySource::new(cells.into(), shape[2])?;
        Self::find(&mut source, shape[0] as u64, rules, &Work::default())
    }

    /// The same volume in the euclidean metric, with cells of this depth, height and width.
    pub fn with_spacing(&self, spacing: [f64; 3]) -> Result<Self> {
        if let Some(size) = spacing.into_iter().find(|size| !(1e-20..=1e20).contains(size)) {
            return Err(Error::wrong_call(format!(
                "a cell size must be above zero (from 1e-20 to 1e20), not {size:?}"
            )));
        }
        if spacing.iter().any(|long| spacing.iter().any(|short| long / short > MAX_ASPECT)) {
            return Err(Error::wrong_call(
                "one side of a volume's cell may be at most a million times another",
            ));
        }
        Ok(Self { spacing: Some(spacing), ..self.clone() })
    }

    /// The same volume without a spacing.
    pub fn in_steps(&self) -> Self {
        Self { spacing: None, ..self.clone() }
    }

    /// The same volume, to be measured with other threads or another watcher.
    pub fn with_work(&self, work: Work) -> Self {
        Self { islands: self.islands.with_work(work), ..*self }
    }

    /// Makes all the islands of each class one object: see [`Islands::into_objects`].
    pub fn into_objects(self) -> Result<Self> {
        Ok(Self { islands: self.islands.into_objects()?, ..self })
    }

    /// The islands, as a map whose rows are those of every plane in turn. It can be painted, but
    /// the measures of a map mean nothing on it.
    pub fn islands(&self) -> &Islands {
        &self.islands
    }

    /// The numbers of planes, rows and columns.
    pub fn shape(&self) -> [u32; 3] {
        self.shape
    }

    /// A cell's depth, height and width, or `None` in steps.
    pub fn spacing(&self) -> Option<[f64; 3]> {
        self.spacing
    }

    /// The plane, row and column of a result's cell.
    #[inline]
    pub fn voxel(&self, Cell { row, col }: Cell) -> [u32; 3] {
        let rows = self.shape[1].max(1);
        [row / rows, row % rows, col]
    }

    /// The cell in this plane, row and column, if the volume has it.
    pub fn cell(&self, voxel: [u32; 3]) -> Option<Cell> {
        (0..3).all(|axis| voxel[axis] < self.shape[axis]).then(|| self.cell_at(voxel))
    }

    #[inline(always)]
    fn cell_at(&self, [plane, row, col]: [u32; 3]) -> Cell {
        Cell::new(plane * self.shape[1] + row, col)
    }

    fn norm(&self) -> Norm {
        Norm::new(self.spacing, self.islands.grid().connectivity)
    }
}

/// The planes, rows and columns of a volume with so many `rows` in all its planes.
fn shape_of(planes: u64, rows: u64, cols: u64) -> Result<[u32; 3]> {
    if !rows.is_multiple_of(planes) {
        return Err(Error::unusable(format!("{rows} rows do not make {planes} equal planes")));
    }
    let shape = [planes, rows / planes.max(1), cols];
    for (side, name) in shape.into_iter().zip(["planes", "rows", "columns"]) {
        if side > MAX_VOLUME_SIDE.into() {
            return Err(Error::too_large(format!(
                "the volume has {side} {name}, and the limit is {MAX_VOLUME_SIDE}"
            )));
        }
    }
    Ok(shape.map(|side| side as u32))
}
