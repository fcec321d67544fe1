//! Walks through a limited number of cells off land, straight from the definition.

use std::collections::VecDeque;

use archipel::Cell;

use crate::Map;

/// The fewest steps between `ends` through at most `cross` cells off land, ends included, by a
/// breadth-first search over each cell and each number of them used.
pub fn fewest_steps(map: &Map, [start, goal]: [Cell; 2], cross: usize) -> Option<usize> {
    let mut seen = vec![false; map.values.len() * (cross + 1)];
    let mut queue = VecDeque::from([(start, 0, 0)]);
    while let Some((cell, used, steps)) = queue.pop_front() {
        let used = used + usize::from(map.at(cell) == 0);
        if used > cross || std::mem::replace(&mut seen[map.index(cell) * (cross + 1) + used], true)
        {
            continue;
        }
        if cell == goal {
            return Some(steps);
        }
        queue.extend(map.neighbours(cell).map(|next| (next, used, steps + 1)));
    }
    None
}

/// Checks that `cells` is a walk between `ends` through at most `cross` cells off land.
pub fn check_crossing(
    map: &Map,
    cells: &[Cell],
    ends: [Cell; 2],
    cross: usize,
) -> Result<(), String> {
    if [cells.first(), cells.last()] != ends.each_ref().map(Some) {
        return Err(format!("{cells:?} does not join {ends:?}"));
    }
    if let Some(pair) =
        cells.windows(2).find(|pair| map.neighbours(pair[0]).all(|to| to != pair[1]))
    {
        return Err(format!("no step leads from {} to {}", pair[0], pair[1]));
    }
    match cells.iter().filter(|&&cell| map.at(cell) == 0).count() {
        used if used > cross => {
            Err(format!("the walk crosses {used} cells, and may cross {cross}"))
        }
        _ => Ok(()),
    }
}
