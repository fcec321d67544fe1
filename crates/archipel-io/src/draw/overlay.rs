//! What tints the map under the answer: distances from land, or a search's progress.

use archipel::{Cell, Grid, Islands, Volume};

use super::Fronts;
use super::colour::{self, Palette, Rgb};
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

    /// From 0 at a source to 1 at the farthest cell, if the cell is reached.
    fn share(&self, cell: Cell) -> Option<f32> {
        let share = self.layer.get(cell) / (self.deepest as f32).max(f32::MIN_POSITIVE);
        Some(share).filter(|share| (0.0..=1.0).contains(share))
    }

    /// Whether some land has a distance, as when they are from chosen cells.
    pub(super) fn lie_on(&self, islands: &Islands) -> bool {
        let stride = self.layer.stride;
        (0..islands.grid().rows).step_by(stride as usize).any(|row| {
            let cols = islands.row(row).iter().flat_map(|(span, _)| {
                (span.start.next_multiple_of(stride)..span.end).step_by(stride as usize)
            });
            cols.filter_map(|col| self.share(Cell::new(row, col))).any(|share| share > 0.0)
        })
    }
}

/// A tint between the map and the answer.
#[derive(Clone, Copy)]
pub enum Overlay<'a> {
    /// Cells darken with their distance. Those that are unreached keep their colour.
    Depths(&'a Depths),
    /// Reached cells are pale, and the newest level is dark.
    Fronts(&'a Fronts),
}

impl Overlay<'_> {
    /// The colour of `cell` where it has `cover` of land in the colour `plain`.
    pub(super) fn tint(self, cell: Cell, plain: Rgb, cover: f32, palette: &Palette) -> Rgb {
        match self {
            Self::Depths(_) if cover > 0.0 && !palette.has_land_depths => plain,
            Self::Depths(depths) => depths
                .share(cell)
                .map_or(plain, |share| colour::depth(share, palette.has_land_depths)),
            Self::Fronts(fronts) => fronts.tint(cell, plain, cover, palette),
        }
    }

    /// The number that stands for the tint in text: tenths of the greatest distance, or a search's
    /// distance.
    pub(super) fn number(self, cell: Cell, cover: f32, palette: &Palette) -> Option<u32> {
        match self {
            Self::Depths(_) if cover > 0.0 && !palette.has_land_depths => None,
            Self::Depths(depths) => Some(((depths.share(cell)? * 10.0) as u32).min(9)),
            Self::Fronts(fronts) => fronts.number(cell),
        }
    }
}
