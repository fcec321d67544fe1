//! Pictures of a map and an answer: PNG, animated GIF and text for a terminal.
//!
//! All are drawn from the runs, so their cost follows the picture's size and the number of runs,
//! and never the number of cells.

mod canvas;
mod colour;
mod figure;
mod fronts;
mod gif;
mod layer;
mod legend;
mod lines;
mod overlay;
mod projections;
mod scale;
mod terminal;
mod view;

use archipel::{Between, Cell, Connectivity, Islands, Land, Listed, Metric, Volume};

pub use self::gif::Gif;
pub use fronts::Fronts;
pub use overlay::{Depths, Overlay};
pub use scale::Scale;

use crate::geometry::{Lines, Orientation};
use colour::{NODATA, Palette, Rgb, blend};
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
    orientation: Orientation,
    metric: Option<&'a Metric>,
    between: Between,
    /// Whether the land is the value 0, which on most maps is the sea.
    is_water: bool,
    island_scale: Option<&'a Scale>,
    line_scale: Option<&'a Scale>,
}

impl<'a> Scene<'a> {
    /// The islands alone.
    pub fn new(islands: &'a Islands) -> Self {
        Self {
            islands,
            volume: None,
            lines: Lines::Route(&[]),
            overlay: None,
            caption: String::new(),
            orientation: Orientation::default(),
            metric: None,
            between: Between::Centres,
            is_water: false,
            island_scale: None,
            line_scale: None,
        }
    }

    /// A volume's islands alone, as projections along its three axes.
    pub fn of_volume(volume: &'a Volume) -> Self {
        Self { volume: Some(volume), ..Self::new(volume.islands()) }
    }

    /// Gives a PNG's cells their true shape, and turns it north-up.
    pub fn with_orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// Adds a scale bar, and ends the lines of gaps where they are measured.
    pub fn measured(self, metric: &'a Metric, between: Between) -> Self {
        Self { metric: Some(metric), between, ..self }
    }

    /// Draws the islands as water, if `land` lists nothing but values up to 0.
    pub fn with_land(self, land: &Land) -> Self {
        let is_low = |listed: &Listed| match listed {
            Listed::Value(most) | Listed::Range(_, most) => most.to_f64() <= 0.0,
            _ => false,
        };
        Self { is_water: land.listed().is_some_and(|all| all.iter().all(is_low)), ..self }
    }

    /// Colours island `n` by the scale's row `n - 1`.
    pub fn with_island_scale(self, scale: Option<&'a Scale>) -> Self {
        Self { island_scale: scale, ..self }
    }

    /// Draws each line the thicker and darker, the higher its row is on the scale.
    pub fn with_line_scale(self, scale: Option<&'a Scale>) -> Self {
        Self { line_scale: scale, ..self }
    }

    /// Puts an answer on top.
    pub fn with_lines(self, lines: Lines<'a>) -> Self {
        Self { lines, ..self }
    }

    /// Tints the map under the answer.
    pub fn with_overlay(self, overlay: Overlay<'a>) -> Self {
        Self { overlay: Some(overlay), ..self }
    }

    /// Writes some lines of text under the map.
    pub fn with_caption(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// The colour of the pixel on `cell`. Any land tints it well, so that islets show on a huge map.
    fn colour(&self, cell: Cell, sample: Sample, palette: &Palette) -> Rgb {
        let sea = if sample.is_nodata { NODATA } else { palette.sea() };
        let plain = match sample.island {
            0 if sample.is_nodata => return sea,
            0 => sea,
            island => blend(sea, palette.island(island), 0.4 + 0.6 * sample.cover),
        };
        self.overlay.map_or(plain, |overlay| overlay.tint(cell, plain, sample.cover, palette))
    }

    /// Islands that touch differ in colour, on a map small enough for that to show. So do the two at
    /// a route's ends, unless a search already coloured them.
    fn palette(&self) -> Palette<'a> {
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
        let mut palette = Palette::telling_apart(pairs, self.is_water);
        palette.scale = self.island_scale;
        palette.has_land_depths =
            matches!(self.overlay, Some(Overlay::Depths(depths)) if depths.lie_on(islands));
        palette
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
