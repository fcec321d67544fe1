//! A window of the map, sampled from the runs at a picture's resolution.

use std::ops::Range;

use archipel::{Cell, Islands};

/// The cells that a picture shows, and how large.
#[derive(Clone, Debug)]
pub(super) struct View {
    pub rows: Range<u32>,
    pub cols: Range<u32>,
    pub width: usize,
    pub height: usize,
}

/// What lies under one pixel.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    /// The island with the longest stretch of cells there, or 0.
    pub island: u32,
    /// The share of the cells that are land.
    pub cover: f32,
    /// Whether most of the others are nodata.
    pub is_nodata: bool,
}

impl View {
    /// The largest view within `width` × `height` pixels, with cells of at most `zoom` pixels
    /// that are `aspect` times as wide as high. Square cells that are enlarged all
    /// get the same whole number of pixels.
    pub fn fit(
        rows: Range<u32>,
        cols: Range<u32>,
        width: usize,
        height: usize,
        zoom: usize,
        aspect: f64,
    ) -> Self {
        let (across, down) =
            (cols.len() as f64 * aspect.min(1.0), rows.len() as f64 / aspect.max(1.0));
        let scale = (width as f64 / across).min(height as f64 / down).min(zoom as f64);
        let scale = if scale >= 1.0 && aspect == 1.0 { scale.floor() } else { scale };
        let pixels = |cells: f64| ((cells * scale).round() as usize).max(1);
        Self { rows, cols, width: pixels(across), height: pixels(down) }
    }

    /// Pixels to a cell.
    pub fn scale(&self) -> f64 {
        self.width.max(self.height) as f64 / self.cols.len().max(self.rows.len()).max(1) as f64
    }

    /// The pixel position of a point given in cells from the map's top left corner.
    pub fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let along = |at: f64, cells: &Range<u32>, pixels: usize| {
            (at - f64::from(cells.start)) * pixels as f64 / cells.len() as f64
        };
        [along(x, &self.cols, self.width), along(y, &self.rows, self.height)]
    }

    /// The cell at the middle of a pixel.
    pub fn cell_at(&self, x: usize, y: usize) -> Cell {
        let middle = |cells: Range<u32>| cells.start + (cells.end - cells.start) / 2;
        Cell {
            row: middle(share(&self.rows, y, self.height)),
            col: middle(share(&self.cols, x, self.width)),
        }
    }

    /// A sample per pixel, by rows. Every run counts, so no islet falls between the pixels.
    ///
    /// Time is O(runs in the window + pixels covered by them); space is O(pixels).
    pub fn sample(&self, islands: &Islands) -> Vec<Sample> {
        let mut samples = self.sample_land(islands);
        if let Some(nodata) = islands.nodata().filter(|nodata| nodata.count() > 0) {
            for (sample, nodata) in samples.iter_mut().zip(self.sample_land(&nodata)) {
                sample.is_nodata = 2.0 * nodata.cover > 1.0 - sample.cover;
            }
        }
        samples
    }

    fn sample_land(&self, islands: &Islands) -> Vec<Sample> {
        let mut samples = Vec::with_capacity(self.width * self.height);
        let columns: Vec<_> = (0..self.width).map(|x| share(&self.cols, x, self.width)).collect();
        for y in 0..self.height {
            let rows = share(&self.rows, y, self.height);
            if y > 0 && rows == share(&self.rows, y - 1, self.height) {
                samples.extend_from_within(samples.len() - self.width..);
                continue;
            }
            let mut tallies = vec![Tally::default(); self.width];
            for row in rows.clone().take_while(|&row| row < islands.grid().rows) {
                tally_row(islands, row, &columns, &mut tallies);
            }
            samples.extend(tallies.iter().zip(&columns).map(|(tally, cols)| Sample {
                island: tally.island,
                cover: tally.land as f32 / (rows.len() as f32 * cols.len() as f32),
                is_nodata: false,
            }));
        }
        samples
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    land: u64,
    longest: u32,
    island: u32,
}

fn tally_row(islands: &Islands, row: u32, columns: &[Range<u32>], tallies: &mut [Tally]) {
    let row = islands.row(row);
    let first = row.spans.partition_point(|span| span.end <= columns[0].start);
    let mut x = 0;
    for (span, &island) in row.spans[first..].iter().zip(&row.islands[first..]) {
        while x < columns.len() && columns[x].end <= span.start {
            x += 1;
        }
        if x == columns.len() {
            return;
        }
        let under = columns[x..].iter().take_while(|cols| cols.start < span.end);
        for (cols, tally) in under.zip(&mut tallies[x..]) {
            let cells = span.end.min(cols.end) - span.start.max(cols.start);
            tally.land += u64::from(cells);
            if cells > tally.longest {
                (tally.longest, tally.island) = (cells, island);
            }
        }
    }
}

/// The cells under one of `pixels` pixels: at least one.
fn share(cells: &Range<u32>, pixel: usize, pixels: usize) -> Range<u32> {
    let edge =
        |pixel: usize| cells.start + (pixel as u64 * cells.len() as u64 / pixels as u64) as u32;
    edge(pixel)..edge(pixel + 1).max(edge(pixel) + 1)
}

#[cfg(test)]
mod tests {
    use archipel_testkit::strategies::{config, maps};
    use proptest::prelude::*;

    use super::*;
    use crate::draw::Scene;
    use crate::geometry::Lines;

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn samples_equal_a_count_of_the_cells(map in maps(30), width in 1..50usize, height in 1..50usize, skip in 0..9u32) {
            let (rows, cols) = (map.grid.rows, map.grid.cols);
            let view = View { rows: skip % rows..rows, cols: skip % cols..cols, width, height };
            let (labels, _) = map.labels();
            for (at, sample) in view.sample(&map.islands(1)).into_iter().enumerate() {
                let (rows, cols) = (share(&view.rows, at / width, height), share(&view.cols, at % width, width));
                let cells = rows.flat_map(|row| cols.clone().map(move |col| Cell::new(row, col)));
                let under: Vec<u32> = cells.map(|cell| labels[map.index(cell)]).collect();
                let land = under.iter().filter(|&&label| label != 0).count();
                prop_assert_eq!(sample.cover, land as f32 / under.len() as f32);
                prop_assert!(under.contains(&sample.island) && (sample.island == 0) == (land == 0));
            }
        }

        #[test]
        fn text_fits_any_terminal_and_shows_the_answer(map in maps(30), columns in 4..90usize, lines in 4..40usize) {
            let ends = [Cell::new(0, 0), Cell::new(map.grid.rows - 1, map.grid.cols - 1)];
            let text = Scene::new(&map.islands(1)).with_lines(Lines::Route(&ends)).to_text(columns, lines);
            prop_assert!(text.lines().count() <= lines && text.contains('@'));
            prop_assert!(text.lines().next().unwrap().chars().count() <= columns);
        }
    }
}
