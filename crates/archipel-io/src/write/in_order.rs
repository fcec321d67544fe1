//! Pieces of a file, made on all threads and written in order.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use archipel::{Result, Work};

/// Pieces are made in rounds, which limits how many can pile up behind a stalled thread.
const PIECES_PER_THREAD: usize = 64;

/// Calls `make` for pieces `0..count` in parallel, and `take` on each result in that order.
///
/// A thread that finishes a piece also writes whatever is due, so that writing overlaps making,
/// and a slow output holds the makers back. `cost` is as in [`Work::map`].
pub(super) fn in_order<T: Send>(
    work: &Work,
    count: usize,
    cost: u64,
    make: impl Fn(usize) -> Result<T> + Sync,
    take: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let writer = Mutex::new((0, BTreeMap::new(), take));
    let round = PIECES_PER_THREAD * work.threads();
    for first in (0..count).step_by(round) {
        work.map(first..count.min(first + round), cost, |index| {
            let piece = make(index)?;
            let (due, waiting, take) = &mut *writer.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(index, piece);
            while let Some(piece) = waiting.remove(due) {
                take(piece)?;
                *due += 1;
            }
            Ok(())
        })?;
    }
    Ok(())
}
