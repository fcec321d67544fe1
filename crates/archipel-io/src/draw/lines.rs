//! An answer's lines, on a picture.

use archipel::Between;

use super::Scene;
use super::canvas::Canvas;
use super::colour::{self, ANSWER, PAPER, Rgb};
use super::view::View;
use crate::geometry::{Lines, Part};

impl Scene<'_> {
    /// Whether the answer is one line, rather than a crowd.
    pub(super) fn has_lone_line(&self) -> bool {
        matches!(self.lines, Lines::Route(_) | Lines::Points([_]))
    }

    /// The parts of a row's line. A gap between edges runs straight from one outline to the other.
    fn parts(&self, row: usize) -> Vec<Part> {
        let grid = self.islands.grid();
        let ends = match self.lines {
            Lines::Route(&[from, .., to]) => Some([from, to]),
            Lines::Pairs(pairs) => pairs[row],
            _ => None,
        };
        let is_gap =
            |&[from, to]: &[_; 2]| self.islands.island_at(from) != self.islands.island_at(to);
        let Some([from, to]) = ends.filter(|ends| self.between == Between::Edges && is_gap(ends))
        else {
            return self.lines.parts(row, grid);
        };
        let way = [i64::from(to.row) - i64::from(from.row), grid.col_offset(from.col, to.col)];
        let [down, right] = way.map(|cells| cells.signum() as f64 / 2.0);
        let points = vec![
            [f64::from(from.row) + down, f64::from(from.col) + right],
            [f64::from(to.row) - down, f64::from(to.col) - right],
        ];
        Lines::Points(&[points]).parts(0, grid)
    }

    /// The radius and the colour of a line at this share of its scale.
    pub(super) fn weighted(&self, view: &View, share: f32) -> (f64, Rgb) {
        let thickest = (view.scale() * 0.7).clamp(1.5, 4.5);
        (thickest * (0.25 + 0.75 * f64::from(share).powi(2)), colour::weight(share))
    }

    pub(super) fn draw_lines(&self, canvas: &mut Canvas, view: &View) {
        if let Some(scale) = self.line_scale {
            let mut rows: Vec<_> =
                (0..self.lines.rows()).map(|row| (scale.share(row).unwrap_or(0.0), row)).collect();
            rows.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (share, row) in rows {
                self.draw_line(canvas, view, row, self.weighted(view, share));
            }
            return;
        }
        let (radius, discs) = match self.has_lone_line() {
            true => {
                let radius = (view.scale() * 0.14).clamp(1.6, 5.0);
                (radius, vec![(radius * 1.7 + 3.0, PAPER), (radius * 1.7 + 1.8, ANSWER)])
            }
            false => {
                let radius = (view.scale() * 0.08).clamp(0.6, 3.0);
                (radius, Vec::from_iter((radius > 1.0).then_some((radius * 2.0, ANSWER))))
            }
        };
        // Thin lines come in crowds, where halos would hide the map.
        let halo = (radius > 1.0).then_some((radius + 1.3, PAPER));
        for pen in halo.into_iter().chain([(radius, ANSWER)]) {
            (0..self.lines.rows()).for_each(|row| self.draw_line(canvas, view, row, pen));
        }
        for (radius, colour) in discs {
            for parts in (0..self.lines.rows()).map(|row| self.parts(row)) {
                let points = parts.iter().flatten();
                for &end in points.clone().next().into_iter().chain(points.last()) {
                    canvas.stroke(view.place(end), view.place(end), radius, colour);
                }
            }
        }
    }

    fn draw_line(
        &self,
        canvas: &mut Canvas,
        view: &View,
        row: usize,
        (radius, colour): (f64, Rgb),
    ) {
        for part in self.parts(row) {
            let mut from = view.place(part[0]);
            for (index, &point) in part.iter().enumerate().skip(1) {
                let to = view.place(point);
                let moved = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()) >= 1.0;
                if moved || index + 1 == part.len() {
                    canvas.stroke(from, to, radius, colour);
                    from = to;
                }
            }
        }
    }
}
