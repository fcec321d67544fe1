//! Pictures of a map and an answer: PNG, animated GIF and text for a terminal.
//!
//! All are drawn from the runs, so their cost follows the picture's size and the number of runs,
//! and never the number of cells.

mod canvas;
mod colour;
mod figure;
mod gif;
mod layer;
mod overlay;
mod projections;
mod terminal;
mod view;

use archipel::{Cell, Connectivity, Islands, Volume};

pub use self::gif::Gif;
pub use crate::geometry::Orientation as Posture;
pub use overlay::{Depths, Fronts, Overlay};

use crate::geometry::Lines;
use colour::{Palette, Rgb, SEA, blend};
use view::Sample;

/// A map, and what to draw on it.
///
/// ```
/// use archipel::{Cell, Islands, Rules};
/// use archipel_io::{draw::Scene, geometry::Lines};
///
/// let islands = Islands::from_cells(&[1u8, 0, 0, 1], 4, &Rules::default())?;
/// let ends = [Cell::new(0, 0), Cell::new(0, 3)];
/// let scene = Scene::new(&islands).with_lines(Lines::Route(&ends));
/// assert!(scene.with_caption("Bridge: 2 steps").to_png().starts_with(b"\x89PNG"));
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone)]
pub struct Scene<'a> {
    islands: &'a Islands,
    volume: Option<&'a Volume>,
    lines: Lines<'a>,
    overlay: Option<Overlay<'a>>,
    caption: String,
    posture: Posture,
}

impl<'a> Scene<'a> {
    /// The islands alone.
    pub fn new(islands: &'a Islands) -> Self {
        let (lines, caption) = (Lines::Route(&[]), String::new());
        Self { islands, volume: None, lines, overlay: None, caption, posture: Posture::default() }
    }

    /// A volume's islands alone, as projections along its three axes.
    pub fn of_volume(volume: &'a Volume) -> Self {
        Self { volume: Some(volume), ..Self::new(volume.islands()) }
    }

    /// Gives a PNG's cells their true shape, and turns it north-up.
    pub fn with_posture(self, posture: Posture) -> Self {
        Self { posture, ..self }
    }

    /// Puts an answer on top.
    pub fn with_lines(self, lines: Lines<'a>) -> Self {
        Self { lines, ..self }
    }

    /// Tints the map under the answer.
    pub fn with_overlay(self, overlay: Overlay<'a>) -> Self {
        Self { overlay: Some(overlay), ..self }
    }

    /// Writes a sentence under the map.
    pub fn with_caption(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// The colour of the pixel on `cell`. Any land tints it well, so that islets show on a huge map.
    fn colour(&self, cell: Cell, sample: Sample, palette: &Palette) -> Rgb {
        let plain = match sample.island {
            0 => SEA,
            island => blend(SEA, palette.island(island), 0.4 + 0.6 * sample.cover),
        };
        self.overlay.map_or(plain, |overlay| overlay.tint(cell, plain, sample.cover, palette))
    }

    /// Islands that touch differ in colour, on a map small enough for that to show. So do the two at
    /// a route's ends, unless a search already coloured them.
    fn palette(&self) -> Palette {
        let (islands, mut pairs) = (self.islands, Vec::new());
        let grid = islands.grid();
        for row in (0..grid.rows).take_while(|_| grid.rows.max(grid.cols) <= layer::MAX_SIDE) {
            let here = islands.row(row);
            for other in (row..grid.rows).take(2).map(|row| islands.row(row)) {
                here.contacts(other, Connectivity::Eight, |a, b| {
                    pairs.extend(Some((here.islands[a], other.islands[b])).filter(|(a, b)| a != b));
                });
            }
        }
        if let (Lines::Route(&[from, .., to]), None) = (self.lines, self.overlay) {
            pairs
                .extend(islands.island_at(from).zip(islands.island_at(to)).filter(|(a, b)| a != b));
        }
        Palette::telling_apart(pairs)
    }
}

#[cfg(test)]
mod tests {
    use archipel_testkit::shapes;

    use super::*;

    #[test]
    fn touching_islands_differ_in_colour() {
        let map = shapes::noise(30, 30, 0.8, 4, 1);
        let (islands, labels) = (map.islands(1), map.labels().0);
        let (palette, around) =
            (Scene::new(&islands).palette(), map.clone().with(Connectivity::Eight, false));
        for cell in map.land() {
            for other in around.neighbours(cell).filter(|&other| map.at(other) != 0) {
                let [a, b] = [cell, other].map(|cell| labels[map.index(cell)]);
                assert_eq!(palette.island(a) == palette.island(b), a == b);
            }
        }
    }
}
