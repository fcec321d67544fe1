//! Each island's size and place.

mod seam;
mod tally;
mod weights;

pub(crate) use seam::Cover;
pub(crate) use tally::{Tally, tallies};
pub(crate) use weights::Weights;

use crate::{Cell, Grid, Islands, Metric, Result};

/// An island's size and place.
///
/// One that lies across the seam of a wrapped map starts at the column of `min`, runs east over
/// the seam and stops at the smaller column of `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// How many cells it has.
    pub cells: u64,
    /// In the metric's unit squared; in steps, the cells.
    pub area: f64,
    /// All its outline, round its holes too; in steps, a count of cell sides.
    pub perimeter: f64,
    /// The first row and the first column that it reaches.
    pub min: Cell,
    /// The last row and the last column that it reaches.
    pub max: Cell,
    /// The mean of its cells' rows, and of their columns.
    pub centroid: [f64; 2],
}

/// Every island's shape: island `n`'s is at index `n - 1`. Time is linear in the runs.
///
/// ```
/// use archipel::{Islands, Metric, Rules, shapes};
///
/// let cells: [u8; 8] = [
///     1, 1, 0, 1,
///     0, 1, 0, 1,
/// ];
/// let islands = Islands::from_cells(&cells, 4, &Rules::default())?;
/// let shapes = shapes(&islands, &Metric::Steps)?;
/// assert_eq!((shapes[0].cells, shapes[0].perimeter), (3, 8.0));
/// assert_eq!(shapes[1].centroid, [0.5, 3.0]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn shapes(islands: &Islands, metric: &Metric) -> Result<Vec<Shape>> {
    let grid = islands.grid();
    metric.check(grid)?;
    let weights = Weights::new(metric, grid, 0..grid.rows);
    let mut all = match islands.pieces() {
        None => tallies(islands, &weights, Cell::default())?,
        Some((pieces, objects)) => {
            let of_pieces = tallies(&pieces, &weights, Cell::default())?;
            let mut all = vec![Tally::EMPTY; islands.count() as usize];
            for (&object, piece) in objects.iter().zip(&of_pieces) {
                all[object as usize - 1].add(piece);
            }
            all
        }
    };
    if grid.wrap {
        seam::unwrap_all(islands, &mut all)?;
    }
    Ok(shapes_of(all, metric, grid))
}

/// The shapes of whole islands' tallies.
pub(crate) fn shapes_of(tallies: Vec<Tally>, metric: &Metric, grid: Grid) -> Vec<Shape> {
    let quantum = Weights::new(metric, grid, 0..0).quantum;
    let shape = |tally: Tally| {
        let Tally { extent, cells, outline, .. } = tally;
        let once_round = u128::from(cells) * u128::from(grid.cols);
        let col_sum = tally.col_sum.checked_sub(once_round).unwrap_or(tally.col_sum);
        Shape {
            cells,
            area: float(tally.area) * quantum.area,
            perimeter: float(outline[0]) * quantum.top + float(outline[1]) * quantum.side,
            min: extent.corner(),
            max: Cell::new(extent.bottom as u32, extent.right as u32),
            centroid: [tally.row_sum, col_sum].map(|sum| float(sum) / cells as f64),
        }
    };
    tallies.into_iter().map(shape).collect()
}

/// `sum as f64`, by one instruction where the sum is small.
#[inline]
fn float(sum: u128) -> f64 {
    #[cold]
    #[inline(never)]
    fn large(sum: u128) -> f64 {
        sum as f64
    }
    i64::try_from(sum).map_or_else(|_| large(sum), |sum| sum as f64)
}
