//! Walks and diameters, straight from their definitions.

use std::{cmp::Reverse, collections::BinaryHeap};

use archipel::{Cell, Connectivity, IslandDiameter, Metric, Surface};

use crate::Map;

/// Whether two lengths are equal but for rounding.
pub fn same_length(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-10 * a.max(b) + 1e-7
}

/// The cells that a walk may move to from `from`, each with the move's length.
pub fn moves(map: &Map, metric: &Metric, from: Cell) -> Vec<(Cell, f64)> {
    let ashore =
        |down, right| map.offset(from, down, right).filter(|&to| map.at(to) == map.at(from));
    let mut moves = Vec::new();
    for (down, right) in [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)] {
        let Some(to) = ashore(down, right) else { continue };
        let joined = down == 0 || right == 0 || map.grid.connectivity == Connectivity::Eight;
        match metric {
            Metric::Steps if joined => moves.push((to, 1.0)),
            Metric::Euclidean(ground)
                if joined || ashore(down, 0).and(ashore(0, right)).is_some() =>
            {
                let centre = |cell: Cell| [cell.row.into(), cell.col.into()];
                let length = match ground.surface() {
                    Surface::Projected(projected) => projected.distance(centre(from), centre(to)),
                    _ => ground.distance(from.row, to.row, right.unsigned_abs()),
                };
                moves.push((to, length));
            }
            _ => {}
        }
    }
    moves
}

/// Every land cell's moves, for searching.
pub struct Walker<'a> {
    map: &'a Map,
    moves: Vec<Vec<(Cell, f64)>>,
}

impl<'a> Walker<'a> {
    /// Lists the moves.
    pub fn new(map: &'a Map, metric: &Metric) -> Self {
        let from = |cell| if map.at(cell) == 0 { Vec::new() } else { moves(map, metric, cell) };
        Self { map, moves: map.cells().map(from).collect() }
    }

    /// The shortest walk's length to each cell, infinite off the island, by Dijkstra's method.
    pub fn lengths_from(&self, source: Cell) -> Vec<f64> {
        let mut lengths = vec![f64::INFINITY; self.moves.len()];
        lengths[self.map.index(source)] = 0.0;
        // Positive floats order as their bits do.
        let mut queue = BinaryHeap::from([Reverse((0, self.map.index(source)))]);
        while let Some(Reverse((bits, index))) = queue.pop() {
            let length = f64::from_bits(bits);
            if length > lengths[index] {
                continue;
            }
            for &(to, step) in &self.moves[index] {
                let to = self.map.index(to);
                if length + step < lengths[to] {
                    lengths[to] = length + step;
                    queue.push(Reverse((lengths[to].to_bits(), to)));
                }
            }
        }
        lengths
    }

    /// The first of the cells farthest from `source`, and how far it is.
    pub fn farthest_from(&self, source: Cell) -> (Cell, f64) {
        let reached = self
            .map
            .cells()
            .zip(self.lengths_from(source))
            .filter(|(_, length)| length.is_finite());
        reached
            .fold((source, 0.0), |best, next| if is_longer(next.1, best.1) { next } else { best })
    }

    /// Each island's diameter with its first pair of ends, by a search from every cell.
    pub fn diameters(&self) -> Vec<IslandDiameter> {
        let (labels, _) = self.map.labels();
        let mut longest: Vec<IslandDiameter> = Vec::new();
        for source in self.map.land() {
            let (far, length) = self.farthest_from(source);
            let found = IslandDiameter { length, ends: [source, far] };
            match longest.get_mut(labels[self.map.index(source)] as usize - 1) {
                None => longest.push(found),
                Some(best) if is_longer(length, best.length) => *best = found,
                Some(_) => {}
            }
        }
        longest
    }

    /// A popular and wrong shortcut: the farthest from the cell farthest from the first land cell.
    pub fn two_sweeps(&self) -> Option<f64> {
        let (end, _) = self.farthest_from(self.map.land().next()?);
        Some(self.farthest_from(end).1)
    }
}

fn is_longer(a: f64, b: f64) -> bool {
    a > b && !same_length(a, b)
}

/// Checks that `cells` is a walk on land from one end to the other, of this length.
pub fn check_walk(
    map: &Map,
    metric: &Metric,
    cells: &[Cell],
    ends: [Cell; 2],
    length: f64,
) -> Result<(), String> {
    if [cells.first(), cells.last()] != ends.each_ref().map(Some) || map.at(ends[0]) == 0 {
        return Err(format!("{cells:?} does not join {ends:?} on land"));
    }
    let mut walked = 0.0;
    for pair in cells.windows(2) {
        let lengths = moves(map, metric, pair[0]).into_iter().filter(|&(to, _)| to == pair[1]);
        let step = lengths.map(|(_, length)| length).reduce(f64::min);
        walked += step.ok_or_else(|| format!("no move leads from {} to {}", pair[0], pair[1]))?;
    }
    if same_length(walked, length) {
        Ok(())
    } else {
        Err(format!("the walk is {walked} long, not {length}"))
    }
}
