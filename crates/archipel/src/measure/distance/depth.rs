//! How deep each island is, and how much of it lies deep.

use foldhash::HashMap;

use super::{DistanceMap, is_filled};
use crate::{
    Cell, Error, Islands, Metric, Opt, Result, Span, measure::Weights, message, simd::vectorized,
};

/// What lies inside an island, by the distances of [`DistanceMap::inside`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interior {
    /// The greatest distance, and the first cell that has it. An island that fills the map has none.
    pub depth: Option<(f64, Cell)>,
    /// The area of the cells whose distance is above the one that was given.
    pub core: f64,
}

/// The same, for some of an island's rows.
#[derive(Clone, Copy, Default)]
struct Part {
    /// Its bits, which order as it does.
    depth: u32,
    cell: Cell,
    /// In quanta.
    core: u128,
}

/// Each island's depth, and its core beyond the distance `edge`: island `n`'s is at index `n - 1`.
///
/// It takes about the time of a distance map, and holds one band of that for each thread.
///
/// ```
/// use archipel::{Cell, Islands, Metric, Rules, interiors};
///
/// let islands = Islands::from_cells(&[0u8, 3, 3, 3, 8, 8, 8, 8, 8, 0], 10, &Rules::default())?;
/// let wider = interiors(&islands, &Metric::Steps, 1.0)?[1];
/// assert_eq!((wider.depth, wider.core), (Some((3.0, Cell::new(0, 6))), 3.0));
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn interiors(islands: &Islands, metric: &Metric, edge: f64) -> Result<Vec<Interior>> {
    let (grid, work) = (islands.grid(), islands.work());
    if edge.is_nan() || edge < 0.0 {
        let cause = format!(" must be a distance of 0 or more, not {edge}");
        return Err(Error::wrong_call(message![Opt::Core, cause]));
    }
    if is_filled(islands, metric)? {
        return Ok(vec![Interior { depth: None, core: crate::shapes(islands, metric)?[0].area }]);
    }
    work.reserve(200 * u64::from(islands.count()), "the depths of the islands")?;
    let (map, weights) =
        (DistanceMap::inside(islands, metric)?, Weights::new(metric, grid, 0..grid.rows));
    let in_steps = matches!(metric, Metric::Steps);
    let edge = if in_steps { edge as u32 } else { (edge as f32).abs().to_bits() };
    let measure = |bits: &mut Vec<u32>, band: u32| {
        let (rows, cols) = (map.bands.rows(band), grid.cols as usize);
        if bits.len() < rows.len() * cols {
            work.reserve(4 * (rows.len() * cols) as u64, "a band of the distance map")?;
            *bits = vec![0; rows.len() * cols];
        }
        map.fill_bits(rows.start, &mut bits[..rows.len() * cols], None)?;
        let mut parts = HashMap::<u32, Part>::default();
        vectorized!(_ => for (row, bits) in rows.zip(bits.chunks_exact(cols)) {
            for (Span { start, end }, island) in islands.row(row).iter() {
                let (part, run) = (parts.entry(island).or_default(), &bits[start as usize..end as usize]);
                let depth = run.iter().fold(0, |most, &bits| most.max(bits));
                if depth > part.depth {
                    let first = run.iter().position(|&bits| bits == depth).unwrap_or(0);
                    (part.depth, part.cell) = (depth, Cell::new(row, start + first as u32));
                }
                let mut col = start;
                for cells in run.chunk_by(|a, b| (*a > edge) == (*b > edge)).take_while(|_| depth > edge) {
                    let cols = col..col + cells.len() as u32;
                    col = cols.end;
                    part.core += if cells[0] > edge { weights.area(row, cols) } else { 0 };
                }
            }
        });
        Ok(parts)
    };
    let mut all = vec![Part::default(); islands.count() as usize];
    for parts in work.map_with(0..map.bands.count(), 3 * grid.cells(), Vec::new, measure)? {
        for (island, part) in parts {
            let whole = &mut all[island as usize - 1];
            let deeper = if part.depth > whole.depth { part } else { *whole };
            *whole = Part { core: whole.core + part.core, ..deeper };
        }
    }
    let interior = |Part { depth: bits, cell, core }| Interior {
        depth: Some((if in_steps { bits.into() } else { f32::from_bits(bits).into() }, cell)),
        core: core as f64 * weights.quantum.area,
    };
    Ok(all.into_iter().map(interior).collect())
}
