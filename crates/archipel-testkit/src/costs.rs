//! Costs from the definitions: Dijkstra's method with a binary heap, in 64-bit floats.

use std::{cmp::Reverse, collections::BinaryHeap};

use archipel::{Cell, Connectivity, Metric, Surface};

use crate::Map;

/// Whether two costs are equal but for the rounding of moves to 32 bits.
pub fn same_cost(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-6 * a.min(b)
}

/// A map's cells, each with its moves.
pub struct CostGraph<'a> {
    map: &'a Map,
    open: Vec<bool>,
    /// Where each move goes, its cost and its length.
    moves: Vec<Vec<(Cell, f64, f64)>>,
}

impl<'a> CostGraph<'a> {
    /// Lists the moves. A cost that is not finite is a barrier.
    pub fn new(map: &'a Map, costs: &[f64], metric: &Metric) -> Self {
        let point = |cell: Cell| [cell.row.into(), cell.col.into()];
        let length = |from: Cell, to: Cell, right: i32| match metric.ground() {
            None => 1.0,
            Some(ground) => match ground.surface() {
                Surface::Projected(projected) => projected.distance(point(from), point(to)),
                _ => ground.distance(from.row, to.row, right.unsigned_abs()),
            },
        };
        let cost = |cell| costs[map.index(cell)];
        let is_open = |cell| cost(cell).is_finite() && length(cell, cell, 0).is_finite();
        let open: Vec<bool> = map.cells().map(is_open).collect();
        let moves_from = |from: Cell| {
            let to = |down, right| map.offset(from, down, right).filter(|&to| open[map.index(to)]);
            let ways = (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right)));
            let allowed = ways.filter(|&(down, right)| {
                let beside = [to(down, 0), to(0, right)].iter().flatten().count();
                match map.grid.connectivity {
                    _ if down == 0 || right == 0 => down != right,
                    Connectivity::Four => metric.ground().is_some() && beside == 2,
                    Connectivity::Eight => beside >= 1,
                }
            });
            let moves = allowed.filter(|_| open[map.index(from)]).filter_map(|(down, right)| {
                let to = to(down, right)?;
                let length = length(from, to, right);
                Some((to, length * (cost(from) + cost(to)) / 2.0, length))
            });
            moves.collect()
        };
        Self { map, moves: map.cells().map(moves_from).collect(), open }
    }

    /// Each cell's cost from the nearest source.
    pub fn costs_from(&self, sources: impl IntoIterator<Item = Cell>) -> Vec<f64> {
        let mut costs = vec![f64::INFINITY; self.moves.len()];
        let sources = sources.into_iter().map(|cell| self.map.index(cell));
        let mut heap: BinaryHeap<_> =
            sources.filter(|&at| self.open[at]).map(|at| Reverse((0, at))).collect();
        while let Some(Reverse((bits, at))) = heap.pop() {
            if costs[at].is_infinite() {
                costs[at] = f64::from_bits(bits);
                for &(to, more, _) in &self.moves[at] {
                    heap.push(Reverse(((costs[at] + more).to_bits(), self.map.index(to))));
                }
            }
        }
        costs
    }

    /// Checks that `cells` is a walk of this cost and length.
    pub fn check_route(&self, cells: &[Cell], cost: f64, length: f64) {
        let (mut costs, mut lengths) = (0.0, 0.0);
        for pair in cells.windows(2) {
            let moves = self.moves[self.map.index(pair[0])].iter().filter(|way| way.0 == pair[1]);
            let way = moves.min_by(|a, b| a.2.total_cmp(&b.2));
            let way = way.unwrap_or_else(|| panic!("no move from {} to {}", pair[0], pair[1]));
            (costs, lengths) = (costs + way.1, lengths + way.2);
        }
        assert!(same_cost(costs, cost), "the route costs {costs}, not {cost}");
        assert!(same_cost(lengths, length), "the route is {lengths} long, not {length}");
    }
}
