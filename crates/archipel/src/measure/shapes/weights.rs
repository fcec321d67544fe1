//! The areas and the sides of cells in whole quanta, whose sums are the same in any order.

use std::ops::Range;

use crate::{Cell, CellShape, Grid, Metric, Projected, Surface};

/// A [`CellShape`] in whole quanta.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub area: u64,
    pub top: u64,
    pub bottom: u64,
    pub side: u64,
}

/// The size of the cells of some rows.
pub(crate) struct Weights<'a> {
    /// The size of each kind of quantum: on a plane, a whole cell.
    pub quantum: CellShape,
    first_row: u32,
    /// Empty unless the map is on a globe.
    of_rows: Vec<Weight>,
    /// The last column, if that repeats the first: then each counts half.
    repeated: Option<u32>,
    projected: Option<&'a Projected>,
}

impl<'a> Weights<'a> {
    pub fn new(metric: &'a Metric, grid: Grid, rows: Range<u32>) -> Self {
        let quantum = CellShape { area: 1.0, top: 1.0, bottom: 1.0, side: 1.0 };
        let whole =
            Self { quantum, first_row: 0, of_rows: Vec::new(), repeated: None, projected: None };
        let Some(ground) = metric.ground() else { return whole };
        // 2^-60 of upper bounds.
        let fine = |width: f64, height: f64| {
            let [area, top, side] =
                [width * height, width, height].map(|size| size * 2f64.powi(-60));
            CellShape { area, top, bottom: top, side }
        };
        match ground.surface() {
            Surface::Plane { .. } => Self { quantum: ground.cell_shape(0), ..whole },
            Surface::Projected(projected) => {
                // On one row of a patch, which spans less than a radian and a share of the rows.
                let radius = projected.ellipsoid().radii().0;
                let mut quantum = fine(radius, radius);
                quantum.area /= f64::from(grid.rows / 8).max(1.0);
                Self { quantum, projected: Some(projected), ..whole }
            }
            Surface::Globe(globe) => {
                // On a cell: its whole column, from pole to pole.
                let radius = globe.radii().0;
                let quantum = fine(radius * globe.column_degrees().to_radians(), 4.0 * radius);
                let weight = |cell: CellShape| Weight {
                    area: (cell.area / quantum.area).round() as u64,
                    top: (cell.top / quantum.top).round() as u64,
                    bottom: (cell.bottom / quantum.bottom).round() as u64,
                    side: (cell.side / quantum.side).round() as u64,
                };
                Self {
                    quantum,
                    first_row: rows.start,
                    of_rows: rows.map(|row| weight(ground.cell_shape(row))).collect(),
                    repeated: globe.repeats_a_column(grid).then(|| grid.cols - 1),
                    projected: None,
                }
            }
        }
    }

    /// Whether the cells of one row differ, so that [`of_row`](Self::of_row) does not serve.
    #[inline(always)]
    pub(super) fn vary_along_rows(&self) -> bool {
        self.projected.is_some() || self.repeated.is_some()
    }

    #[inline(always)]
    pub(super) fn of_row(&self, row: u32) -> Weight {
        let whole = Weight { area: 1, top: 1, bottom: 1, side: 1 };
        self.of_rows.get((row - self.first_row) as usize).copied().unwrap_or(whole)
    }

    /// The area of some cells of a row.
    #[inline]
    pub fn area(&self, row: u32, cols: Range<u32>) -> u128 {
        match self.projected {
            Some(projected) => projected.area_along(row, cols, self.quantum.area),
            None => self.along(self.of_row(row).area, cols),
        }
    }

    /// The length of their top sides. The row may be the one after the last.
    #[inline]
    pub fn top(&self, row: u32, cols: Range<u32>) -> u128 {
        match (self.projected, self.of_rows.last()) {
            (Some(projected), _) => projected.top_along(row, cols, self.quantum.top),
            (_, Some(last)) if (row - self.first_row) as usize == self.of_rows.len() => {
                self.along(last.bottom, cols)
            }
            _ => self.along(self.of_row(row).top, cols),
        }
    }

    /// The length of a cell's left side. The column may be the one after the last.
    #[inline]
    pub fn left_side(&self, row: u32, col: u32) -> u128 {
        match self.projected {
            Some(projected) => {
                ((projected.left_side(Cell::new(row, col)) / self.quantum.side) as u64).into()
            }
            None => self.of_row(row).side.into(),
        }
    }

    #[inline(always)]
    fn along(&self, weight: u64, cols: Range<u32>) -> u128 {
        let halves = |last| u64::from(cols.contains(&0)) + u64::from(cols.contains(&last));
        times(weight, cols.len() as u64) - times(weight / 2, self.repeated.map_or(0, halves))
    }
}

#[inline(always)]
pub(super) fn times(weight: u64, count: u64) -> u128 {
    u128::from(weight) * u128::from(count)
}
