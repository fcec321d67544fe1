//! The picture for a report: the map, the answer, a close-up when the answer is tiny, a legend
//! and a caption.

use archipel::Cell;

use super::canvas::{Canvas, LETTER_WIDTH, LINE_HEIGHT};
use super::colour::{INK, PAPER, Palette, SEA, blend};
use super::legend::text_width;
use super::view::{Sample, View};
use super::{Overlay, Scene};
use crate::geometry::Orientation;

// Sizes in pixels.
const MARGIN: usize = 16;
const LARGEST_CELL: usize = 48;
const THINNEST: usize = 24;
const CLOSE_UP_SIDE: usize = 400;
/// A route that spans fewer pixels than this gets a close-up.
const TINY_ROUTE: f64 = 24.0;
/// A narrow map's page is widened to this many letters of its text, which then wraps.
const LETTERS: usize = 72;
/// Cells of this many pixels have room for an outline around each island.
const OUTLINED_CELL: f64 = 5.0;

/// The most room that the map may take, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub width: usize,
    pub height: usize,
}

impl Scene<'_> {
    /// The scene as a PNG file, with the map at most 1600 × 1200 pixels.
    pub fn to_png(&self) -> Vec<u8> {
        if let Some(volume) = self.volume {
            return self.projections_to_png(volume);
        }
        let view = self.whole_view(Room { width: 1600, height: 1200 });
        let samples = view.sample(self.islands);
        let mut panels = vec![self.panel(&view, &samples)];
        if let Some(close) = self.close_up(&view) {
            outline_window(&mut panels[0], &view, &close);
            panels.push(self.panel(&close, &close.sample(self.islands)));
        }
        panels.iter_mut().for_each(|panel| self.turn_north_up(panel));
        self.write_numbers(&mut panels[0], &view);
        let grid = self.islands.grid();
        let mut size = format!("Map: {} rows, {} columns.", grid.rows, grid.cols);
        if panels.len() > 1 {
            size += " Right: the boxed part, enlarged.";
        }
        let page = page(&panels, &self.legend(&view, &samples), &[&self.caption, &size]);
        page.to_png().expect("a canvas has pixels, and memory takes any write")
    }

    pub(super) fn whole_view(&self, room: Room) -> View {
        let grid = self.islands.grid();
        thickened(View::fit(
            0..grid.rows.max(1),
            0..grid.cols.max(1),
            room.width,
            room.height,
            LARGEST_CELL,
            self.orientation.aspect,
        ))
    }

    /// A window around the route, if the route is too small to read in `whole`.
    fn close_up(&self, whole: &View) -> Option<View> {
        let points = self.has_lone_line().then(|| self.lines.points(0))?;
        let route: Vec<_> = points.iter().map(|&[x, y]| Cell::new(y as u32, x as u32)).collect();
        let (top, bottom) =
            (route.iter().map(|c| c.row).min()?, route.iter().map(|c| c.row).max()?);
        let (left, right) =
            (route.iter().map(|c| c.col).min()?, route.iter().map(|c| c.col).max()?);
        let grid = self.islands.grid();
        // A route over the seam is shown where it starts.
        let crosses_seam =
            grid.wrap && right - left > grid.cols / 2 && route.len() < grid.cols as usize / 2;
        let (left, right) = if crosses_seam { (route[0].col, route[0].col) } else { (left, right) };
        let span = (bottom - top).max(right - left) + 1;
        if f64::from(span) * whole.scale() >= TINY_ROUTE || whole.scale() >= OUTLINED_CELL {
            return None;
        }
        let around = |middle: u32, size: u32| {
            let side = span.saturating_mul(2).max(40).min(size);
            let start = middle.saturating_sub(side / 2).min(size - side);
            start..start + side
        };
        let (rows, cols) =
            (around(top.midpoint(bottom), grid.rows), around(left.midpoint(right), grid.cols));
        Some(thickened(View::fit(
            rows,
            cols,
            CLOSE_UP_SIDE,
            CLOSE_UP_SIDE,
            LARGEST_CELL,
            self.orientation.aspect,
        )))
    }

    /// The part of the scene in `view`, given its samples.
    pub(super) fn panel(&self, view: &View, samples: &[Sample]) -> Canvas {
        let palette = &self.palette();
        let mut canvas = Canvas::filled(view.width, view.height, SEA);
        let cols: Vec<u32> = (0..view.width).map(|x| view.cell_at(x, 0).col).collect();
        for y in 0..view.height {
            let (row, start) = (view.cell_at(0, y).row, y * view.width);
            // An enlarged cell's colour is worked out once.
            if y > 0 && row == view.cell_at(0, y - 1).row {
                canvas.pixels.copy_within(start - view.width..start, start);
                continue;
            }
            let mut at = start;
            for same in cols.chunk_by(|a, b| a == b) {
                let colour = self.colour(Cell::new(row, same[0]), samples[at], palette);
                canvas.pixels[at..at + same.len()].fill(colour);
                at += same.len();
            }
        }
        if view.scale() >= OUTLINED_CELL {
            outline_islands(&mut canvas, samples, palette);
        }
        self.draw_lines(&mut canvas, view);
        canvas
    }

    /// Writes a search's distances on a panel that has been turned north-up.
    pub(super) fn write_numbers(&self, panel: &mut Canvas, view: &View) {
        if let Some(Overlay::Fronts(fronts)) = self.overlay {
            fronts.write_numbers(panel, view, self.orientation);
        }
    }

    pub(super) fn turn_north_up(&self, panel: &mut Canvas) {
        let Orientation { is_south_up, is_east_left, .. } = self.orientation;
        // Reversing all the pixels mirrors both axes.
        if is_south_up {
            panel.pixels.reverse();
        }
        if is_south_up != is_east_left {
            panel.pixels.chunks_mut(panel.width).for_each(<[_]>::reverse);
        }
    }
}

/// Darkens each island's pixels that lie beside the sea or another island.
fn outline_islands(canvas: &mut Canvas, samples: &[Sample], palette: &Palette) {
    let width = canvas.width;
    let mut compare = |a: usize, b: usize| {
        if samples[a].island != samples[b].island {
            for at in [a, b].into_iter().filter(|&at| samples[at].island != 0) {
                canvas.pixels[at] = blend(palette.island(samples[at].island), INK, 0.45);
            }
        }
    };
    (width..samples.len()).for_each(|at| compare(at - width, at));
    for start in (0..samples.len()).step_by(width) {
        (start + 1..start + width).for_each(|at| compare(at - 1, at));
    }
}

/// Stretches the view of a very thin map, so that it shows at all.
fn thickened(view: View) -> View {
    View { width: view.width.max(THINNEST), height: view.height.max(THINNEST), ..view }
}

/// Draws a box, large enough to find, around the cells of `window`.
fn outline_window(canvas: &mut Canvas, view: &View, window: &View) {
    let [left, top] = view.place([window.cols.start, window.rows.start].map(f64::from));
    let [right, bottom] = view.place([window.cols.end, window.rows.end].map(f64::from));
    let (x, y) = (left.midpoint(right), top.midpoint(bottom));
    let [dx, dy] = [right - left, bottom - top].map(|side| (side / 2.0).max(18.0));
    let corners = [[x - dx, y - dy], [x + dx, y - dy], [x + dx, y + dy], [x - dx, y + dy]];
    for (radius, colour) in [(2.4, PAPER), (1.2, INK)] {
        for side in 0..4 {
            canvas.stroke(corners[side], corners[(side + 1) % 4], radius, colour);
        }
    }
}

/// The panels side by side on white, above the keys of the legend and the lines of text.
pub(super) fn page(panels: &[Canvas], keys: &[Canvas], texts: &[&str]) -> Canvas {
    let lines = texts.iter().flat_map(|text| text.lines());
    let widest = lines.clone().map(text_width).max().unwrap_or(0).min(LETTERS * LETTER_WIDTH);
    let panels_width = panels.iter().map(|panel| panel.width + MARGIN).sum::<usize>() - MARGIN;
    let width = keys.iter().map(|key| key.width).fold(panels_width.max(widest), usize::max);

    // Each key goes after the last, or on a new line.
    let mut top = MARGIN + panels.iter().map(|panel| panel.height).max().unwrap_or(0) + MARGIN / 2;
    let (mut places, mut left, mut bottom) = (Vec::new(), 0, top);
    for key in keys {
        (left, top) = if left + key.width > width { (0, bottom) } else { (left, top) };
        places.push((MARGIN + left, top));
        (left, bottom) = (left + key.width + 2 * MARGIN, bottom.max(top + key.height + MARGIN / 4));
    }
    let lines: Vec<_> = lines.flat_map(|line| wrapped(line, width / LETTER_WIDTH)).collect();
    let height = bottom + lines.len() * LINE_HEIGHT + MARGIN / 2;
    let (mut page, mut left) = (Canvas::filled(width + 2 * MARGIN, height, PAPER), MARGIN);
    for panel in panels {
        page.paste_framed(panel, left, MARGIN);
        left += panel.width + MARGIN;
    }
    keys.iter().zip(places).for_each(|(key, (left, top))| page.paste(key, left, top));
    for (index, line) in lines.iter().enumerate() {
        page.text(line, MARGIN, bottom + index * LINE_HEIGHT);
    }
    page
}

/// A line of text, broken at spaces into lines of at most so many letters.
pub(super) fn wrapped(text: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < letters => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
