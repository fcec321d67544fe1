//! The shore of a map on an ellipsoid: the cells that can be their island's nearest to another cell.
//!
//! On sheared ground these are more than the ends of runs and the cells beside the sea.

use std::{array::from_fn, ops::Range};

use super::IslandRun;
use crate::{
    Cell, CellPositions, MOST_NEIGHBOUR_ROWS, Result, Row, Span, Work,
    islands::{Neighbour, rim_of},
};

/// Shore cells are sorted within squares whose side is 2 to the power of this.
pub(super) const SQUARE_BITS: u32 = 8;

/// `rows`, and the rows round them that settle which of their cells are on the shore.
pub(super) fn with_neighbours(rows: &Range<u32>) -> Range<u32> {
    rows.start.saturating_sub(MOST_NEIGHBOUR_ROWS)..rows.end + MOST_NEIGHBOUR_ROWS
}

/// Lists the shore cells of `rows`, as runs of one cell. `runs` are those of [`with_neighbours`],
/// in row-major order.
pub(super) fn shore_cells(
    runs: &[IslandRun],
    rows: Range<u32>,
    positions: &dyn CellPositions,
    work: &Work,
    cells: &mut Vec<IslandRun>,
) -> Result<()> {
    let spans: Vec<_> =
        runs.iter().map(|run| Span { start: run.left, end: run.right + 1 }).collect();
    let owners: Vec<_> = runs.iter().map(|run| run.owner).collect();
    let runs_of = |row: u32| {
        let range =
            runs.partition_point(|run| run.row < row)..runs.partition_point(|run| run.row <= row);
        Row { spans: &spans[range.clone()], islands: &owners[range] }
    };
    let around = with_neighbours(&rows);
    let all: Vec<Row> = around.clone().map(runs_of).collect();
    let get = |row: u32| all.get(row.wrapping_sub(around.start) as usize).copied();
    let mut parts = Vec::new();
    for row in rows {
        let Some(own) = get(row).filter(|own| !own.spans.is_empty()) else { continue };
        work.check()?;
        // The nearest rows first.
        let mut others: [_; 2 * MOST_NEIGHBOUR_ROWS as usize] = from_fn(|index| {
            let apart = (index as i32 / 2 + 1) * if index % 2 == 0 { 1 } else { -1 };
            let runs = get(row.wrapping_add_signed(apart));
            Neighbour::closed(runs.unwrap_or(Row { spans: &[], islands: &[] }))
        });
        let (mut neighbourhood, mut valid_to) = (None, 0);
        parts.clear();
        for (run, owner) in own.iter() {
            let mut start = run.start;
            while start < run.end {
                if start >= valid_to {
                    (neighbourhood, valid_to) = positions.neighbourhood(Cell::new(row, start));
                }
                let span = Span { start, end: run.end.min(valid_to) };
                let [down, across] = neighbourhood.unwrap_or([0, u32::MAX]);
                let inner = Neighbour::closed(own).inner(run, across);
                let others = &mut others[..2 * down as usize];
                rim_of(span, inner, owner, others, across, |part| parts.push((part, owner)));
                start = span.end;
            }
        }
        let count = parts.iter().map(|(part, _)| (part.end - part.start) as usize).sum::<usize>();
        if cells.capacity() - cells.len() < count {
            // For the list as it doubles, its sorted copy, and its part of the tree.
            work.reserve(150 * (cells.len() + count) as u64, "searching along the shores")?;
        }
        for range in positions.on_earth(row) {
            for &(Span { start, end }, owner) in &parts {
                let cols = start.max(range.start)..end.min(range.end);
                cells.extend(cols.map(|col| IslandRun { row, left: col, right: col, owner }));
            }
        }
    }
    Ok(())
}

/// The place of a point on a Hilbert curve through a square whose side is 2 to the power of `bits`.
pub(super) const fn hilbert(mut x: u32, mut y: u32, mut bits: u32) -> u64 {
    let mut place = 0;
    while bits > 0 {
        bits -= 1;
        let (right, down) = (x >> bits & 1, y >> bits & 1);
        place = place << 2 | ((3 * right) ^ down) as u64;
        if down == 0 {
            (x, y) = if right == 1 { (!y, !x) } else { (y, x) };
        }
    }
    place
}

/// The order of the blocks of four rows and four columns in a square.
pub(super) fn place_in_square(cell: &IslandRun) -> u32 {
    const SIDE: u32 = 1 << (SQUARE_BITS - 2);
    static PLACES: [u16; (SIDE * SIDE) as usize] = {
        let (mut places, mut block) = ([0; (SIDE * SIDE) as usize], 0);
        while block < SIDE * SIDE {
            places[block as usize] = hilbert(block % SIDE, block / SIDE, SQUARE_BITS - 2) as u16;
            block += 1;
        }
        places
    };
    PLACES[(cell.row / 4 % SIDE * SIDE + cell.left / 4 % SIDE) as usize].into()
}
