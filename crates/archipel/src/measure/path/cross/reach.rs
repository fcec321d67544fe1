//! A quick proof that there is no walk: from each end, half the walls lead nowhere near the other.

use super::window::{OUTSIDE, Place, Window};
use crate::{Result, Work, work::Pace};

/// Each end gives up after one place in this many. On open land the proof would fail anyway.
const PATIENCE: usize = 6;

/// Whether it can show that every walk in `window` crosses more than `walls` walls. `effort` is
/// what searching the whole window is worth to a second thread.
pub(super) fn is_cut_off<const N: usize>(
    window: &Window,
    walls: u32,
    work: &Work,
    effort: u64,
) -> Result<bool> {
    work.reserve(2 * window.kinds.len() as u64, "more of the search for a path with --cross")?;
    // One wall of a walk would border both regions, and the others lie within them.
    let within = walls.saturating_sub(1);
    let ends = [(window.start, within / 2), (window.goal, within.div_ceil(2))];
    let regions = work.map(ends, effort / PATIENCE as u64, |(end, walls)| {
        region::<N>(window, end, walls, work)
    })?;
    let [Some(one), Some(other)] = &regions[..] else { return Ok(false) };
    let places = one.iter().zip(other).zip(&window.kinds);
    Ok(places.fold(0, |shared, ((one, other), kind)| shared | one & other & !kind) & OUTSIDE == 0)
}

/// The window's kinds, with [`OUTSIDE`] on all that `end` reaches through at most `walls` walls and
/// on the walls around that. `None` if that is too much.
fn region<const N: usize>(
    window: &Window,
    end: Place,
    walls: u32,
    work: &Work,
) -> Result<Option<Vec<u8>>> {
    let mut kinds = window.kinds.clone();
    kinds[end as usize] = OUTSIDE;
    let (mut batch, mut border, mut seen) = (vec![end], Vec::new(), Vec::new());
    let (mut crossed, mut visited, mut pace) = (window.walls(end), 0, Pace::default());
    while crossed <= walls && !batch.is_empty() {
        visited += batch.len();
        if visited > kinds.len() / PATIENCE {
            return Ok(None);
        }
        pace.step(batch.len(), work)?;
        let (land, more_walls) = window.spread::<N>(&batch, &mut kinds, &mut seen);
        border.extend_from_slice(more_walls);
        batch.clear();
        batch.extend_from_slice(land);
        if batch.is_empty() {
            std::mem::swap(&mut batch, &mut border);
            crossed += 1;
        }
    }
    Ok(Some(kinds))
}
