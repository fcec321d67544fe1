//! What tints the map under the answer: distances from land, or a search's progress.

use archipel::{Cell, Grid, Volume};

use super::colour::{self, INK, PAPER, Palette, Rgb, SEA, blend};
use super::layer::Layer;
use super::projections::Farthest;

/// A distance map thinned out for drawing. It takes the rows as they are computed.
pub struct Depths {
    layer: Layer<f32>,
    cols: u32,
    next_row: u32,
    deepest: f64,
    pub(super) farthest: Option<Farthest>,
}

impl Depths {
    /// Depths for a map of this shape, with no rows yet.
    pub fn new(grid: Grid) -> Self {
        Self { layer: Layer::new(grid), cols: grid.cols, next_row: 0, deepest: 0.0, farthest: None }
    }

    /// Depths for a volume, whose picture shows the greatest along each line of sight.
    pub fn of_volume(volume: &Volume) -> Self {
        Self { farthest: Some(Farthest::new(volume)), ..Self::new(volume.islands().grid()) }
    }

    /// Takes the next whole rows.
    pub fn push(&mut self, rows: &[f32]) {
        let stride = self.layer.stride;
        self.deepest = rows
            .iter()
            .filter(|distance| distance.is_finite())
            .map(|&distance| distance.into())
            .fold(self.deepest, f64::max);
        for values in rows.chunks(self.cols as usize) {
            let row = self.next_row;
            self.next_row += 1;
            self.farthest.iter_mut().for_each(|farthest| farthest.push(row, values));
            if !row.is_multiple_of(stride) {
                continue;
            }
            for col in (0..self.cols).step_by(stride as usize) {
                self.layer.set(Cell { row, col }, values[col as usize]);
            }
        }
    }

    /// The greatest distance so far.
    pub fn deepest(&self) -> f64 {
        self.deepest
    }

    /// From 0 on land to 1 at the farthest cell.
    fn share(&self, cell: Cell) -> f32 {
        self.layer.get(cell) / (self.deepest as f32).max(f32::MIN_POSITIVE)
    }
}

/// The cells that a breadth-first search has reached so far.
pub struct Fronts {
    layer: Layer<Visit>,
    search: u64,
    level: u32,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    search: u64,
    level: u32,
    island: u32,
}

impl Fronts {
    /// A map of this shape on which nothing is reached.
    pub fn new(grid: Grid) -> Self {
        Self { layer: Layer::new(grid), search: 0, level: 0 }
    }

    /// Adds one level: its cells, each with the island that it was reached from. Searches count
    /// from 1, and a new one hides the one before it.
    pub fn advance(
        &mut self,
        search: u64,
        level: u32,
        cells: impl IntoIterator<Item = (Cell, u32)>,
    ) {
        (self.search, self.level) = (search, level);
        for (cell, island) in cells {
            self.layer.set(cell, Visit { search, level, island });
        }
    }

    fn visit(&self, cell: Cell) -> Option<Visit> {
        Some(self.layer.get(cell)).filter(|visit| visit.search == self.search && visit.island != 0)
    }
}

/// A tint between the map and the answer.
#[derive(Clone, Copy)]
pub enum Overlay<'a> {
    /// The sea darkens with its distance from land.
    Depths(&'a Depths),
    /// Reached cells are pale, and the newest level is dark.
    Fronts(&'a Fronts),
}

impl Overlay<'_> {
    /// The colour of `cell` where it has `cover` of land in the colour `plain`.
    pub(super) fn tint(self, cell: Cell, plain: Rgb, cover: f32, palette: &Palette) -> Rgb {
        match self {
            Self::Depths(_) if cover > 0.0 => plain,
            Self::Depths(depths) => colour::depth(depths.share(cell)),
            Self::Fronts(fronts) => match fronts.visit(cell) {
                None => plain,
                Some(visit) if visit.level == fronts.level => {
                    blend(palette.island(visit.island), INK, 0.5)
                }
                Some(visit) if cover > 0.5 && visit.level == 0 => plain,
                Some(visit) => {
                    let under = if cover > 0.5 { PAPER } else { SEA };
                    blend(
                        under,
                        palette.island(visit.island),
                        0.32 + 0.1 * (visit.level % 2) as f32,
                    )
                }
            },
        }
    }

    /// The digit that stands for the tint where there is no colour: tenths of the greatest distance,
    /// or the last digit of a search's level.
    pub(super) fn digit(self, cell: Cell, cover: f32) -> Option<char> {
        let digit = match self {
            Self::Depths(_) if cover > 0.0 => return None,
            Self::Depths(depths) => ((depths.share(cell) * 10.0) as u32).min(9),
            Self::Fronts(fronts) => {
                fronts.visit(cell).filter(|visit| visit.level > 0 || fronts.level == 0)?.level % 10
            }
        };
        char::from_digit(digit, 10)
    }
}
