//! Tracing a walk back from the costs that a search found.

use super::Weight;
use crate::{Cell, Result, Work};

/// The nodes of a cheapest walk from `end` back to a source, both included.
///
/// `moves` must cost the same both ways, and more than nothing. Of those that keep the walk
/// cheapest, each step takes the one to the node of lowest `rank`, and of those the first.
#[inline(always)]
pub(crate) fn walk_back<N: Copy, C: Weight>(
    end: N,
    cost: impl Fn(N) -> C,
    moves: impl Fn(N, &mut dyn FnMut(N, C)),
    rank: impl Fn(N) -> u64,
) -> impl Iterator<Item = N> {
    std::iter::successors(Some((end, cost(end))), move |&(node, left)| {
        let (mut best, mut least) = (None, u64::MAX);
        let mut consider = {
            #[inline(always)]
            |next, more| {
                if rank(next) < least
                    && let before = cost(next)
                    && before < left
                    && before + more == left
                {
                    (best, least) = (Some((next, before)), rank(next));
                }
            }
        };
        moves(node, &mut consider);
        best
    })
    .map(|(node, _)| node)
}

/// The cells of a walk that was traced back, from its start to its end.
pub(crate) fn forward(back: impl Iterator<Item = Cell>, work: &Work) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    for cell in back {
        if cells.len() == cells.capacity() && cells.len() >= 1 << 10 {
            work.reserve(2 * size_of_val(&cells[..]) as u64, "the cells of a walk")?;
        }
        if cells.len() % (1 << 16) == 1 << 15 {
            work.check()?;
        }
        cells.push(cell);
    }
    cells.reverse();
    Ok(cells)
}
