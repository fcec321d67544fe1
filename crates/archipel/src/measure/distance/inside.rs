//! Distances inside islands on a plane, from ordinary distances to the islands' rims.
//!
//! A rim is the cells that have a neighbour not of their island, so in steps a cell lies one deeper
//! than it is far from a rim. Other islands' rims do no harm, since they lie beyond its own. For
//! euclidean distances that holds down each column, and the ends of the runs settle the rest.

use super::{band::Band, front::UNREACHED, sweep::Step};
use crate::{
    Islands, Result, Span,
    islands::{Neighbour, rim_of},
    simd::vectorized,
};

/// The cells that are one `step` from a cell not of their island, as the land of a map.
pub(super) fn rims(islands: &Islands, step: Step) -> Result<Islands> {
    let grid = islands.grid();
    let neighbour = |row| Neighbour::open(islands.row(row), grid.cols, grid.wrap);
    let (along, corners) =
        (u32::from(step != Step::Vertical), u32::from(step == Step::SidesAndCorners));
    islands.with_land(3 * islands.run_count(), |row, spans| {
        let own = neighbour(row);
        // At the border the row stands in for the one that is missing, and rules nothing out.
        let mut others = [row.saturating_sub(1), (row + 1).min(grid.rows - 1)].map(neighbour);
        let first = spans.len();
        for (span, island) in islands.row(row).iter() {
            rim_of(span, own.inner(span, along), island, &mut others, corners, |part| match spans
                [first..]
                .last_mut()
            {
                Some(last) if last.end == part.start => last.end = part.end,
                _ => spans.push(part),
            });
        }
    })
}

/// Turns a band's steps to the rims into steps to a cell of another owner, and 0 off land.
pub(super) fn step_off(islands: &Islands, band: &mut Band) {
    vectorized!(_ => for (row, (steps, _)) in band.rows.clone().zip(band.rows_mut()) {
        for steps in steps.iter_mut() {
            *steps = (*steps + 1).min(UNREACHED);
        }
        let mut sea = 0;
        for &Span { start, end } in islands.row(row).spans {
            if sea < start {
                steps[sea as usize..start as usize].fill(0);
            }
            sea = end;
        }
        steps[sea as usize..].fill(0);
    });
}

/// Lowers a band's lengths to those along the row, to the cells beyond the ends of each run.
pub(super) fn take_run_ends(islands: &Islands, band: &mut Band, width: f64) {
    let grid = islands.grid();
    vectorized!(_ => for (row, (lengths, _)) in band.rows.clone().zip(band.rows_mut()) {
        let runs = islands.row(row);
        // How far the first run goes on westward, and the last eastward.
        let beyond = match runs.spans {
            [first, .., last] if grid.wrap && runs.joins_round(grid.cols) => {
                [f64::from(last.end - last.start), f64::from(first.end)]
            }
            _ if grid.wrap && !runs.joins_round(grid.cols) => [0.0; 2],
            _ => [f64::INFINITY; 2],
        };
        for &Span { start, end } in runs.spans {
            let west = 1.0 + if start == 0 { beyond[0] } else { 0.0 };
            let east = f64::from(end - start) + if end == grid.cols { beyond[1] } else { 0.0 };
            for (index, bits) in lengths[start as usize..end as usize].iter_mut().enumerate() {
                let (west, east) = (west + f64::from(index as i32), east - f64::from(index as i32));
                let cells = if west < east { west } else { east };
                // As bits, which order as lengths do and put NaN, from a row without rims, last.
                *bits = (*bits).min(((cells * width) as f32).to_bits());
            }
        }
    });
}
