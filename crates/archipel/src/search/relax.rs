//! Lowering the costs of many cells of a row at once, with vector instructions.

use super::{Cost, RowCosts, UNREACHED};

/// Applies the moves along cells that lie side by side.
#[inline(always)]
pub(crate) fn spread(costs: &mut [Cost], across: Cost) {
    let (mut rightward, mut leftward) = (0, 0);
    for (left, right) in costs.iter().zip(&costs[1..]) {
        rightward |= across - (right - left);
        leftward |= across + (right - left);
    }
    let carry = |before: Cost, cost: &mut Cost| {
        *cost = (*cost).min(before + across);
        *cost
    };
    if rightward < 0 {
        costs.iter_mut().fold(UNREACHED, carry);
    }
    if leftward < 0 {
        costs.iter_mut().rev().fold(UNREACHED, carry);
    }
}

/// Applies the moves from `source` to `target`, which lies along it from `source[offset]` on.
/// Returns the least cost that changed, or `UNREACHED`.
#[inline(always)]
pub(crate) fn pass_on(
    source: &[Cost],
    offset: usize,
    target: &mut [Cost],
    moves: RowCosts,
) -> Cost {
    let offer = |left: Cost, over: Cost, right: Cost, cost: &mut Cost| {
        let offered = (over + moves.down).min(left.min(right) + moves.diagonal);
        let changed = if offered < *cost { offered } else { UNREACHED };
        *cost = offered.min(*cost);
        changed
    };
    let mut least = UNREACHED;
    let last = target.len() - 1;
    for end in [0, last] {
        let at = offset + end;
        let beside = |at: usize| source.get(at).copied().unwrap_or(UNREACHED);
        least = least.min(offer(
            beside(at.wrapping_sub(1)),
            source[at],
            beside(at + 1),
            &mut target[end],
        ));
    }
    if last > 1 {
        let source = &source[offset..];
        let sources = source.iter().zip(&source[1..]).zip(&source[2..]);
        for (((&left, &over), &right), cost) in sources.zip(&mut target[1..last]) {
            least = least.min(offer(left, over, right, cost));
        }
    }
    least
}
