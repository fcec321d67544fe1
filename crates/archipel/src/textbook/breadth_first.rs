//! `breadth-first`, and over several layers `layered`: the search of Baekjoon 2178 and 2206.

use super::Answer;
use super::maze::Maze;
use super::trace::Trace;
use crate::{Result, Work};

/// Every step has length 1, so the first walk to reach a state is a shortest one.
///
/// Time and space are O(cells × layers).
pub(super) fn path(maze: &mut Maze, trace: &mut Trace, work: &Work) -> Result<Option<Answer>> {
    let mut front = Vec::from_iter(maze.start());
    front.iter().for_each(|&start| maze.settle(start, 0, start, trace));
    for distance in 1.. {
        work.check()?;
        trace.end_level();
        if let Some(&goal) = front.iter().find(|&&state| maze.is_goal(state)) {
            return Ok(Some(maze.answer_to(goal)));
        }
        if front.is_empty() {
            break;
        }
        for state in std::mem::take(&mut front) {
            for next in maze.neighbours(state) {
                if !maze.is_settled(next) {
                    maze.settle(next, distance, state, trace);
                    front.push(next);
                }
            }
        }
    }
    Ok(None)
}
