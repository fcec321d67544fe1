//! A search's progress: the cells that it has reached, and their numbers.

use archipel::textbook::Frame;
use archipel::{Cell, Grid};

use super::canvas::Canvas;
use super::colour::{ANSWER, INK, PAPER, Palette, Rgb, SEA, blend};
use super::layer::Layer;
use super::legend::key;
use super::view::View;
use crate::geometry::Orientation;

/// The cells that a search has reached so far.
pub struct Fronts {
    layer: Layer<Mark>,
    search: u64,
    frame: u64,
    /// The digits of the greatest number that any cell will get.
    pub(super) digits: usize,
    /// If owners count the cells crossed, from 1, the most that they will.
    layers: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    search: u64,
    frame: u64,
    distance: u32,
    owner: u32,
}

impl Fronts {
    /// A map of this shape on which nothing is reached, and no distance will be above `greatest`.
    /// If the search has `layers`, a cell's owner is its layer.
    pub fn new(grid: Grid, greatest: u32, layers: Option<u32>) -> Self {
        let digits = greatest.to_string().len();
        Self { layer: Layer::new(grid), search: 0, frame: 0, digits, layers }
    }

    /// Adds a frame's cells. A new search hides the one before it.
    pub fn advance(&mut self, frame: Frame) {
        (self.search, self.frame) = (frame.search, self.frame + 1);
        for visit in frame.cells {
            let (search, frame) = (self.search, self.frame);
            self.layer.set(
                visit.cell,
                Mark { search, frame, distance: visit.distance, owner: visit.owner },
            );
        }
    }

    /// Ends the search, after which no cell is the newest.
    pub fn finish(&mut self) {
        self.frame += 1;
    }

    fn mark(&self, cell: Cell) -> Option<Mark> {
        Some(self.layer.get(cell)).filter(|mark| mark.search == self.search && mark.owner != 0)
    }

    /// A reached cell's distance. That of the starts is left out once the search has moved on.
    pub(super) fn number(&self, cell: Cell) -> Option<u32> {
        let is_shown = |mark: &Mark| mark.distance > 0 || mark.frame == self.frame;
        Some(self.mark(cell).filter(is_shown)?.distance)
    }

    pub(super) fn tint(&self, cell: Cell, plain: Rgb, cover: f32, palette: &Palette) -> Rgb {
        match self.mark(cell) {
            Some(mark) if mark.frame == self.frame => blend(palette.island(mark.owner), INK, 0.5),
            Some(mark) if mark.distance > 0 || cover <= 0.5 => {
                let under = if cover > 0.5 { PAPER } else { SEA };
                blend(under, palette.island(mark.owner), 0.32 + 0.1 * (mark.distance % 2) as f32)
            }
            _ => plain,
        }
    }

    pub(super) fn keys(&self, palette: &Palette) -> Vec<Canvas> {
        let reached =
            |owner, label: &str| key(label, |_| blend(PAPER, palette.island(owner), 0.37));
        let mut keys = match self.layers {
            None => vec![reached(1, "reached, with its distance")],
            Some(layers) => (1..=layers.min(6))
                .map(|layer| reached(layer, &format!("reached after crossing {}", layer - 1)))
                .collect(),
        };
        keys.push(key("newest", |_| blend(palette.island(1), INK, 0.5)));
        keys.push(key("answer", |_| ANSWER));
        keys
    }

    /// Writes each reached cell's distance in it, if the greatest fits.
    pub(super) fn write_numbers(&self, canvas: &mut Canvas, view: &View, orientation: Orientation) {
        let room = (view.width / view.cols.len()).min(view.height / view.rows.len());
        for row in view.rows.clone().take_while(|_| Canvas::fits(self.digits, room)) {
            for col in view.cols.clone() {
                let Some(number) = self.number(Cell::new(row, col)) else { continue };
                let [x, y] = view.place([col, row].map(|index| f64::from(index) + 0.5));
                let x = if orientation.is_east_left { view.width as f64 - x } else { x };
                let y = if orientation.is_south_up { view.height as f64 - y } else { y };
                canvas.number(number, [x, y], self.digits, room);
            }
        }
    }
}
