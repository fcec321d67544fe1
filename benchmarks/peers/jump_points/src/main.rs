//! Times grid_pathfinding's jump point search, without its set-up.
//!
//! It reads the number of threads, the queries as `row col row col` on one line, and the map's rows
//! of `0` and `1`. It prints the seconds of the fastest of three runs, and each query's length.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Instant,
};

use grid_pathfinding::PathingGrid;
use grid_util::{grid::ValueGrid, point::Point};

fn prepare(rows: &[&str]) -> PathingGrid {
    let mut grid = PathingGrid::new(rows[0].len(), rows.len(), true);
    for (y, row) in (0..).zip(rows) {
        (0..).zip(row.bytes()).for_each(|(x, cell)| grid.set(x, y, cell == b'0'));
    }
    grid.initialize();
    grid.generate_components();
    grid
}

fn length(grid: &PathingGrid, query: &[i32]) -> f64 {
    let (start, goal) = (Point::new(query[1], query[0]), Point::new(query[3], query[2]));
    let path = grid.get_path_single_goal(start, goal, false).expect("a walk joins the ends");
    let is_diagonal = |pair: &&[Point]| pair[0].x != pair[1].x && pair[0].y != pair[1].y;
    let diagonals = path.windows(2).filter(is_diagonal).count();
    (path.len() - 1 - diagonals) as f64 + diagonals as f64 * 2f64.sqrt()
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let lines: Vec<&str> = input.lines().collect();
    let numbers: Vec<i32> = lines[1].split(' ').map(|word| word.parse().unwrap()).collect();
    // A grid answers one query at a time, so each thread has its own.
    let grids: Vec<_> = (0..lines[0].parse().unwrap()).map(|_| prepare(&lines[2..])).collect();
    let (mut seconds, mut lengths) = (f64::INFINITY, Vec::new());
    for _ in 0..3 {
        let (started, next) = (Instant::now(), AtomicUsize::new(0));
        let answer = |grid| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let found = |index| Some((index, length(grid, numbers.chunks(4).nth(index)?)));
            indices.map_while(found).collect::<Vec<_>>()
        };
        lengths = std::thread::scope(|scope| {
            let threads: Vec<_> =
                grids.iter().map(|grid| scope.spawn(move || answer(grid))).collect();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
        });
        seconds = seconds.min(started.elapsed().as_secs_f64());
    }
    lengths.sort_by_key(|&(index, _)| index);
    println!("{seconds}");
    lengths.iter().for_each(|(_, length)| println!("{length}"));
}
