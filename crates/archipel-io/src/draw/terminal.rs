//! The scene as text. Every character means the same without its colour.

use std::fmt::Write;

use anstyle::{Ansi256Color, Style};

use super::colour::{ANSWER, PAPER, Palette, Rgb, ink_on};
use super::figure::wrapped;
use super::view::{Sample, View};
use super::{Overlay, Scene};

/// Half a character counts as land from this share of land cells.
const SOLID: f32 = 0.4;

/// The symbol of nodata.
const NODATA: char = '░';

#[derive(Clone, Copy)]
struct Glyph {
    shows: Shows,
    style: Style,
}

#[derive(Clone, Copy)]
enum Shows {
    Symbol(char),
    Number(u32),
}

impl Scene<'_> {
    /// The scene in at most `columns` × `lines` characters, with ANSI colours.
    ///
    /// Where there is room, a cell takes two columns: a letter for its island, or `.` for sea.
    /// A larger map is scaled down to block characters. The answer is `*`, and its ends are `@`.
    /// Nodata is `░`. A search's distances are whole if they fit, and otherwise their last digits.
    pub fn to_text(&self, columns: usize, lines: usize) -> String {
        if let Some(volume) = self.volume {
            return self.projections_to_text(volume, columns, lines);
        }
        let grid = self.islands.grid();
        let (rows, cols) = (0..grid.rows.max(1), 0..grid.cols.max(1));
        // The frame takes two columns and two lines, and the caption at least a line.
        let columns = columns.saturating_sub(2).max(2);
        let caption: Vec<_> =
            self.caption.lines().flat_map(|line| wrapped(line, columns)).collect();
        let lines = lines.saturating_sub(2 + caption.len().max(1)).max(1);
        let roomy = cols.len() * 2 <= columns && rows.len() <= lines;
        let digits = match self.overlay {
            Some(Overlay::Fronts(fronts)) if cols.len() * (fronts.digits + 1) <= columns => {
                fronts.digits
            }
            _ => 1,
        };
        let (digits, width) = if roomy { (digits, digits + 1) } else { (1, 1) };
        let view = View::fit(rows, cols, columns, lines * 2, 1, 1.0);
        let samples = view.sample(self.islands);
        let mut glyphs =
            if roomy { self.letters(&view, &samples) } else { self.blocks(&view, &samples) };
        self.mark_lines(&mut glyphs, &view, if roomy { 1 } else { 2 });

        let rule = "─".repeat(view.width * width);
        let mut text = format!("┌{rule}┐\n");
        for line in glyphs.chunks(view.width) {
            text.push('│');
            for alike in line.chunk_by(|a, b| a.style == b.style) {
                let style = alike[0].style;
                let symbols = alike.iter().map(|glyph| match glyph.shows {
                    Shows::Symbol(symbol) => format!("{:width$}", format!("{symbol:>digits$}")),
                    Shows::Number(number) if digits == 1 => format!("{:<width$}", number % 10),
                    Shows::Number(number) => format!("{number:digits$} "),
                });
                let _ = write!(text, "{style}{}{style:#}", symbols.collect::<String>());
            }
            text.push_str("│\n");
        }
        let _ = writeln!(text, "└{rule}┘");
        for line in caption {
            let _ = writeln!(text, "{line:.columns$}");
        }
        text
    }

    /// A glyph per cell.
    fn letters(&self, view: &View, samples: &[Sample]) -> Vec<Glyph> {
        let palette = &self.palette();
        let glyph = |(at, &sample): (usize, &Sample)| {
            self.overlaid(view, at, sample, palette).unwrap_or(match sample.island {
                0 => Glyph {
                    shows: Shows::Symbol(if sample.is_nodata { NODATA } else { '.' }),
                    style: Style::new().dimmed(),
                },
                island => Glyph {
                    shows: Shows::Symbol(char::from(b'A' + ((island - 1) % 26) as u8)),
                    style: on(ink_on(palette.island(island)), palette.island(island)),
                },
            })
        };
        samples.iter().enumerate().map(glyph).collect()
    }

    /// A glyph per two pixels, one above the other.
    fn blocks(&self, view: &View, samples: &[Sample]) -> Vec<Glyph> {
        let palette = &self.palette();
        let borders_another = |at: usize, island: u32| {
            let right = (!(at + 1).is_multiple_of(view.width)).then_some(at + 1);
            let beside =
                [right, Some(at + 2 * view.width)].into_iter().filter_map(|at| samples.get(at?));
            beside.filter(|sample| sample.cover >= SOLID).any(|sample| sample.island != island)
        };
        let uppers = (0..view.height).step_by(2).flat_map(|y| y * view.width..(y + 1) * view.width);
        let glyph = |at: usize| {
            let (upper, lower) =
                (samples[at], samples.get(at + view.width).copied().unwrap_or_default());
            let fuller = if lower.cover > upper.cover { lower } else { upper };
            let symbol = match (upper.cover >= SOLID, lower.cover >= SOLID) {
                (true, true) if borders_another(at, fuller.island) => '▒',
                (true, true) => '█',
                (true, false) => '▀',
                (false, true) => '▄',
                (false, false) if fuller.island != 0 => '·',
                (false, false) if upper.is_nodata => NODATA,
                (false, false) => ' ',
            };
            let colour = (fuller.island != 0).then(|| ansi(palette.island(fuller.island)).into());
            self.overlaid(view, at, upper, palette).unwrap_or(Glyph {
                shows: Shows::Symbol(symbol),
                style: Style::new().fg_color(colour),
            })
        };
        uppers.map(glyph).collect()
    }

    fn overlaid(&self, view: &View, at: usize, sample: Sample, palette: &Palette) -> Option<Glyph> {
        let (overlay, cell) = (self.overlay?, view.cell_at(at % view.width, at / view.width));
        let (number, tint) =
            (overlay.number(cell, sample.cover, palette)?, self.colour(cell, sample, palette));
        Some(Glyph { shows: Shows::Number(number), style: on(ink_on(tint), tint) })
    }

    fn mark_lines(&self, glyphs: &mut [Glyph], view: &View, pixels_per_line: usize) {
        let mut mark = |[x, y]: [f64; 2], symbol| {
            let (x, y) = ((x as usize).min(view.width - 1), (y as usize).min(view.height - 1));
            glyphs[y / pixels_per_line * view.width + x] =
                Glyph { shows: Shows::Symbol(symbol), style: on(PAPER, ANSWER).bold() };
        };
        for part in self.lines.all_parts(self.islands.grid()) {
            for pair in part.windows(2) {
                let (from, to) = (view.place(pair[0]), view.place(pair[1]));
                let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).ceil().max(1.0);
                for step in 0..=steps as usize {
                    mark(
                        [0, 1]
                            .map(|axis| from[axis] + (to[axis] - from[axis]) * step as f64 / steps),
                        '*',
                    );
                }
            }
        }
        self.lines.all_ends().for_each(|end| mark(view.place(end), '@'));
    }
}

fn on(text: Rgb, background: Rgb) -> Style {
    ansi(text).on(ansi(background))
}

/// The nearest colour of the 6 × 6 × 6 cube, which terminals without true colour also have.
fn ansi(colour: Rgb) -> Ansi256Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let nearest = |channel: u8| {
        (0..6).min_by_key(|&step| LEVELS[usize::from(step)].abs_diff(channel)).unwrap_or(0)
    };
    let [red, green, blue]: [u8; 3] = colour.map(nearest);
    Ansi256Color(16 + 36 * red + 6 * green + blue)
}
