//! `dijkstra` and `a-star`: a priority queue, by the distance so far plus an estimate of the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Answer;
use super::maze::Maze;
use super::trace::Trace;
use crate::{Result, Work};

/// Dijkstra's method estimates 0, and A* the straight steps to the goal. Neither estimate falls by
/// more than 1 in a step, so a state first leaves the queue by a shortest walk.
///
/// Time is O(states · log states), and space O(states).
pub(super) fn path(
    maze: &mut Maze,
    estimate: fn(&Maze, usize) -> u32,
    trace: &mut Trace,
    work: &Work,
) -> Result<Option<Answer>> {
    // Of equal totals, the walk that has come farthest goes first.
    let entry = |maze: &Maze, distance: u32, state: usize, parent: usize| {
        (Reverse(distance + estimate(maze, state)), distance, state, parent)
    };
    let mut queue = BinaryHeap::from_iter(maze.start().map(|start| entry(maze, 0, start, start)));
    let mut last = None;
    while let Some((Reverse(total), distance, state, parent)) = queue.pop() {
        if maze.is_settled(state) {
            continue;
        }
        if last.replace((total, distance)) != Some((total, distance)) {
            work.check()?;
            trace.end_level();
            trace.level = total;
        }
        maze.settle(state, distance, parent, trace);
        if maze.is_goal(state) {
            trace.end_level();
            return Ok(Some(maze.answer_to(state)));
        }
        let unsettled = maze.neighbours(state).into_iter().filter(|&next| !maze.is_settled(next));
        queue.extend(unsettled.map(|next| entry(maze, distance + 1, next, state)));
    }
    trace.end_level();
    Ok(None)
}
