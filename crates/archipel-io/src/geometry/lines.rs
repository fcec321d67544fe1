//! Answers as lines on the grid, cut where they cross an edge of the map or the date line.

use archipel::{Cell, Grid, Table};

use super::Part;

/// The lines that an answer is made of.
#[derive(Clone, Copy, Debug)]
pub enum Lines<'a> {
    /// One line through these cells: a bridge or a walk. With no cells there is no line.
    Route(&'a [Cell]),
    /// A straight line for each row of a table, where the row has ends.
    Pairs(&'a [Option<[Cell; 2]>]),
    /// A line through these cells for each row of a table.
    Routes(&'a [Vec<Cell>]),
    /// A line through these points for each row of a table. A point is a fractional `[row, col]`,
    /// where whole numbers are cell centres.
    Points(&'a [Vec<[f64; 2]>]),
}

impl Lines<'_> {
    /// The number of rows, with or without a line.
    pub(crate) fn rows(self) -> usize {
        match self {
            Self::Route(_) => 1,
            Self::Pairs(pairs) => pairs.len(),
            Self::Routes(routes) => routes.len(),
            Self::Points(lines) => lines.len(),
        }
    }

    /// The points of a row's line as `[across, down]`, in cells from the map's top left corner.
    pub(crate) fn points(self, row: usize) -> Vec<[f64; 2]> {
        let centres = |cells: &[Cell]| cells.iter().copied().map(centre).collect();
        match self {
            Self::Route(cells) => centres(cells),
            Self::Pairs(pairs) => centres(pairs[row].as_ref().map_or(&[], |ends| ends)),
            Self::Routes(routes) => centres(&routes[row]),
            Self::Points(lines) => {
                lines[row].iter().map(|&[row, col]| [col + 0.5, row + 0.5]).collect()
            }
        }
    }

    /// A row's line. Under wrap it takes the shorter way round, and is cut at the seam.
    pub(crate) fn parts(self, row: usize, grid: Grid) -> Vec<Part> {
        let mut points = self.points(row);
        match points[..] {
            [] => return Vec::new(),
            [only] => points.push(only),
            _ => {}
        }
        if grid.wrap { cut(&points, 0.0, f64::from(grid.cols)) } else { vec![points] }
    }

    /// The parts of every line.
    pub(crate) fn all_parts(self, grid: Grid) -> impl Iterator<Item = Part> {
        (0..self.rows()).flat_map(move |row| self.parts(row, grid))
    }

    /// The first and last point of every line.
    pub(crate) fn all_ends(self) -> impl Iterator<Item = [f64; 2]> {
        let ends = |points: Part| Some([*points.first()?, *points.last()?]);
        (0..self.rows()).filter_map(move |row| ends(self.points(row))).flatten()
    }
}

/// Each row's `from_row`, `from_col`, `to_row` and `to_col`, for [`Lines::Pairs`].
pub fn line_ends(table: &Table) -> Vec<Option<[Cell; 2]>> {
    let columns = ["from_row", "from_col", "to_row", "to_col"].map(|name| table.ints(name));
    let ends = |row: usize| {
        let value = |column: usize| u32::try_from(columns[column]?[row]).ok();
        Some([Cell::new(value(0)?, value(1)?), Cell::new(value(2)?, value(3)?)])
    };
    (0..table.rows()).map(ends).collect()
}

/// A cell's centre as `[across, down]`, in cells from the map's top left corner.
fn centre(cell: Cell) -> [f64; 2] {
    [f64::from(cell.col) + 0.5, f64::from(cell.row) + 0.5]
}

/// Cuts a line on a cylinder whose first coordinate runs from `west` to `east`, wherever the
/// shorter way between two points passes that edge.
pub(crate) fn cut(points: &[[f64; 2]], west: f64, east: f64) -> Vec<Part> {
    let period = east - west;
    let (mut parts, mut part) = (Vec::new(), vec![points[0]]);
    for pair in points.windows(2) {
        let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
        if (x1 - x0).abs() > period / 2.0 {
            let (leaves, enters) = if x1 < x0 { (east, west) } else { (west, east) };
            let (before, after) = ((leaves - x0).abs(), (x1 - enters).abs());
            let y = if before == 0.0 { y0 } else { y0 + (y1 - y0) * before / (before + after) };
            if before > 0.0 {
                part.push([leaves, y]);
            }
            parts.push(std::mem::take(&mut part));
            if after > 0.0 || y != y1 {
                part.push([enters, y]);
            }
        }
        part.push(pair[1]);
    }
    parts.push(part);
    parts.retain(|part| part.len() >= 2);
    parts
}

#[cfg(test)]
mod tests {
    use super::cut;

    #[test]
    fn a_line_over_the_edge_is_cut_there() {
        let parts = cut(&[[170.0, 0.0], [-150.0, 8.0], [-140.0, 8.0]], -180.0, 180.0);
        assert_eq!(
            parts,
            [vec![[170.0, 0.0], [180.0, 2.0]], vec![[-180.0, 2.0], [-150.0, 8.0], [-140.0, 8.0]]]
        );
    }

    #[test]
    fn a_line_that_only_touches_the_edge_stays_whole() {
        assert_eq!(
            cut(&[[180.0, 1.0], [-170.0, 2.0]], -180.0, 180.0),
            [[[-180.0, 1.0], [-170.0, 2.0]]]
        );
        assert_eq!(
            cut(&[[170.0, 1.0], [-180.0, 2.0]], -180.0, 180.0),
            [[[170.0, 1.0], [180.0, 2.0]]]
        );
    }
}
