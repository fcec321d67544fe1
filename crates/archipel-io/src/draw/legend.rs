//! The scale bar and the keys under a map, each a small canvas.

use archipel::{Metric, Surface};

use super::canvas::{Canvas, LETTER_WIDTH, LINE_HEIGHT};
use super::colour::{self, INK, MISSING, NODATA, PAPER, Palette, Rgb};
use super::view::{Sample, View};
use super::{Overlay, Scale, Scene};

// Sizes in pixels.
const SWATCH: [usize; 2] = [28, 14];
const RAMP_WIDTH: usize = 280;
const LONGEST_BAR: f64 = 220.0;

impl Scene<'_> {
    /// The scale bar for `view`, and a key for each thing that the picture shows.
    pub(super) fn legend(&self, view: &View, samples: &[Sample]) -> Vec<Canvas> {
        let palette = &self.palette();
        let mut keys = Vec::from_iter(self.scale_bar(view));
        let (land, sea) = if self.is_water { ("value 0", "other") } else { ("land", "not land") };
        match self.island_scale {
            None => keys.push(key(land, |share| palette.island(1 + (share * 3.99) as u32))),
            Some(scale) => {
                keys.extend(island_keys(scale));
                keys.extend(scale.has_missing().then(|| key("none", |_| MISSING)));
            }
        }
        keys.push(key(sea, |_| palette.sea()));
        keys.extend(
            samples.iter().any(|sample| sample.is_nodata).then(|| key("no data", |_| NODATA)),
        );
        match self.overlay {
            Some(Overlay::Depths(depths)) => {
                let tint = |share| colour::depth(share, palette.has_land_depths);
                keys.push(ramp("distance", |share| share * depths.deepest(), tint));
            }
            Some(Overlay::Fronts(fronts)) => keys.extend(fronts.keys(palette)),
            None => {}
        }
        if let Some(scale) = self.line_scale.filter(|_| self.lines.rows() > 0) {
            let mut key = ramp(&scale.name, |share| scale.value(share), |_| PAPER);
            let (left, top) = (text_width(&scale.name) + LETTER_WIDTH, LINE_HEIGHT as f64 / 2.0);
            for x in 2..RAMP_WIDTH - 2 {
                let (radius, colour) = self.weighted(view, x as f32 / RAMP_WIDTH as f32);
                key.stroke([(left + x) as f64, top], [(left + x) as f64, top], radius, colour);
            }
            keys.push(key);
        }
        keys
    }

    /// A bar of a round length. Off a plane, it holds across the middle of the map.
    fn scale_bar(&self, view: &View) -> Option<Canvas> {
        let grid = self.islands.grid();
        let (row, col) = (f64::from(grid.rows / 2), f64::from(grid.cols / 2));
        let (column, unit, place) = match self.metric? {
            Metric::Steps => (1.0, "cells", ""),
            Metric::Euclidean(ground) => {
                let column = match ground.surface() {
                    Surface::Projected(map) => map.distance([row, col - 0.5], [row, col + 0.5]),
                    _ => ground.distance(grid.rows / 2, grid.rows / 2, 1),
                };
                let is_plane = matches!(ground.surface(), Surface::Plane { .. });
                (column, ground.unit(), if is_plane { "" } else { " at the centre" })
            }
        };
        let pixel = column * view.cols.len() as f64 / view.width as f64;
        let most = pixel * LONGEST_BAR.min(view.width as f64);
        let power = Some(10f64.powf(most.log10().floor())).filter(|power| power.is_normal())?;
        let length =
            [5.0, 2.0].map(|first| first * power).into_iter().find(|&length| length <= most);
        let length = length.unwrap_or(power);
        let label = match unit {
            "m" if length >= 1e3 => format!("{} km{place}", rounded(length / 1e3)),
            "cells" if length == 1.0 => "1 cell".into(),
            _ => format!("{} {unit}{place}", rounded(length)),
        };
        let halves = |share| if share < 0.5 { INK } else { PAPER };
        Some(labelled([((length / pixel).round() as usize).max(3) - 2, 6], &label, &halves))
    }
}

fn island_keys(scale: &Scale) -> Vec<Canvas> {
    match &scale.names {
        None => vec![ramp(&scale.name, |share| scale.value(share), colour::amount)],
        Some(names) if names.len() > Palette::COLOURS => {
            let label = format!("{}: {} values", scale.name, names.len());
            vec![key(&label, |share| colour::name((share * 3.99) as usize))]
        }
        Some(names) => (names.iter().enumerate())
            .map(|(index, name)| key(&format!("{} {name}", scale.name), |_| colour::name(index)))
            .collect(),
    }
}

/// A swatch, coloured from left (0) to right (1), and its label.
pub(super) fn key(label: &str, colour: impl Fn(f32) -> Rgb) -> Canvas {
    labelled(SWATCH, label, &colour)
}

fn labelled(size: [usize; 2], label: &str, colour: &dyn Fn(f32) -> Rgb) -> Canvas {
    let left = size[0] + 2 + LETTER_WIDTH;
    let mut key = Canvas::filled(left + text_width(label), LINE_HEIGHT, PAPER);
    key.paste_framed(&swatch(size, colour), 1, (LINE_HEIGHT - size[1]) / 2);
    key.text(label, left, 0);
    key
}

fn swatch([width, height]: [usize; 2], colour: impl Fn(f32) -> Rgb) -> Canvas {
    let row: Vec<_> = (0..width).map(|x| colour((x as f32 + 0.5) / width as f32)).collect();
    Canvas { width, height, pixels: row.repeat(height) }
}

/// A name, and a long swatch with the values at its ends and its middle.
fn ramp(name: &str, value: impl Fn(f64) -> f64, colour: impl Fn(f32) -> Rgb) -> Canvas {
    let left = text_width(name) + LETTER_WIDTH;
    let mut key = Canvas::filled(left + RAMP_WIDTH + 1, 2 * LINE_HEIGHT, PAPER);
    key.text(name, 0, 0);
    key.paste_framed(&swatch([RAMP_WIDTH, SWATCH[1]], colour), left, (LINE_HEIGHT - SWATCH[1]) / 2);
    for share in [0.0, 0.5, 1.0] {
        let label = rounded(value(share));
        key.text(
            &label,
            left + (share * (RAMP_WIDTH - text_width(&label)) as f64) as usize,
            LINE_HEIGHT,
        );
    }
    key
}

pub(super) fn text_width(text: &str) -> usize {
    text.chars().count() * LETTER_WIDTH
}

/// A number to three digits, in at most nine letters.
fn rounded(number: f64) -> String {
    let short: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    let plain = short.to_string();
    if plain.len() <= 8 { plain } else { format!("{short:e}") }
}
