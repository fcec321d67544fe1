//! Diameters in a volume, by bounds on pairs as on a map.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::{bricks::Bricks, candidates::Candidates};
use crate::search::{Cost, Search};
use crate::{Cell, Diameter, IslandDiameter, Result, Run, Volume};

/// The runs that a thread takes at a time, unless one island has more.
const BATCH_RUNS: usize = 512;

/// An island's longest walk. The least is the dearest, and of those the one with the first ends.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Longest {
    cost: Reverse<Cost>,
    island: u32,
    ends: [Cell; 2],
    length: f64,
}

impl Volume {
    /// The largest diameter of any island: see [`diameter`](crate::diameter()).
    pub fn diameter(&self) -> Result<Option<Diameter>> {
        let all = self.longest_walks(Some(&AtomicI64::new(0)))?.into_iter();
        let Some(best) = all.reduce(|best, next| if next < best { next } else { best }) else {
            return Ok(None);
        };
        let Longest { island, ends, .. } = best;
        let walk = self.path(ends[0], ends[1])?;
        Ok(walk.map(|walk| Diameter {
            length: walk.length,
            island,
            ends,
            cells: walk.cells,
            points: Vec::new(),
        }))
    }

    /// Every island's diameter: see [`diameters`](crate::diameters).
    pub fn diameters(&self) -> Result<Vec<IslandDiameter>> {
        let mut each = vec![None::<Longest>; self.islands.count() as usize];
        for piece in self.longest_walks(None)? {
            let best = &mut each[piece.island as usize - 1];
            *best = best.filter(|&best| best < piece).or(Some(piece));
        }
        let found = |Longest { length, ends, .. }| IslandDiameter { length, ends };
        Ok(each.into_iter().flatten().map(found).collect())
    }

    /// The longest walk of each connected piece, or only of those that may match the `record`.
    fn longest_walks(&self, record: Option<&AtomicI64>) -> Result<Vec<Longest>> {
        let (pieces, objects) = self.islands.pieces().unwrap_or((self.islands.clone(), &[]));
        let (members, work) = (pieces.members()?, pieces.work());
        work.reserve(100 * u64::from(pieces.count()), "the islands' diameters")?;
        let mut order: Vec<u32> = (1..=pieces.count()).collect();
        order.sort_by_key(|&piece| Reverse(members.of(piece).len().ilog2()));
        let mut rest = &order[..];
        let batches = std::iter::from_fn(|| {
            let count = BATCH_RUNS.div_ceil(members.of(*rest.first()?).len());
            rest.split_off(..count.min(rest.len()))
        });
        work.begin("measuring diameters", Some(pieces.run_count()));
        let (cost, scratch) = (2000 * pieces.run_count(), || Searcher::new(self));
        let found = work.map_with(batches, cost, scratch, |searcher, batch| {
            let mut found = Vec::new();
            for &piece in batch {
                let (runs, at_least) = (members.of(piece), record.map_or(0, |r| r.load(Relaxed)));
                let island = objects.get(piece as usize - 1).copied().unwrap_or(piece);
                if let Some(walk) = searcher.measure(island, runs, at_least)? {
                    record.inspect(|record| _ = record.fetch_max(walk.cost.0, Relaxed));
                    found.push(walk);
                }
                work.advance(runs.len() as u64);
            }
            Ok(found)
        })?;
        Ok(found.concat())
    }
}

/// Measures one island after another, in the same memory.
struct Searcher<'a> {
    bricks: Bricks<'a>,
    search: Search<Cost>,
}

impl<'a> Searcher<'a> {
    fn new(volume: &'a Volume) -> Self {
        Self { bricks: Bricks::new(volume), search: Search::default() }
    }

    /// The longest walk over these runs, unless it costs less than `at_least`.
    ///
    /// It searches from the first cell, and then in turn from a likely end and from the middle of
    /// that end's longest walk, which bounds the pairs on either side of it tightly.
    fn measure(&mut self, island: u32, runs: &[Run], at_least: Cost) -> Result<Option<Longest>> {
        let Self { bricks, search } = self;
        let (volume, work) = (bricks.volume, bricks.volume.islands.work());
        let cells: Cost = runs.iter().map(|run| Cost::from(run.end - run.start)).sum();
        if (cells - 1) * bricks.moves.dearest() < at_least {
            return Ok(None);
        }
        if let [Run { row, start, end }] = *runs {
            let (ends, apart) =
                ([start, end - 1].map(|col| Cell::new(row, col)), [0, 0, end - 1 - start]);
            let (cost, length) = (Reverse(bricks.moves.least(apart)), volume.norm().length(apart));
            return Ok(Some(Longest { cost, island, ends, length }));
        }
        bricks.load(runs.iter().copied())?;
        work.reserve(16 * cells as u64, "listing an island's cells")?;
        let (bricks, mut candidates) = (&*bricks, Candidates::default());
        let all =
            runs.iter().flat_map(|run| (run.start..run.end).map(|col| Cell::new(run.row, col)));
        candidates.cells.reserve_exact(cells as usize);
        candidates.cells.extend(all.filter_map(|cell| Some((cell, bricks.node(cell)?))));

        let (first, mut source) = candidates.cells[0];
        let mut best = Longest { cost: Reverse(0), island, ends: [first; 2], length: 0.0 };
        let (mut partner, mut is_end) = (None, false);
        for round in 0.. {
            search.start(bricks, [(source, 0, ())], None, work)?;
            search.run(bricks, work)?;
            let cost = |node| search.cost(node);
            let Some(&(end, far)) = candidates.cells.iter().min_by_key(|cell| -cost(cell.1)) else {
                break;
            };
            let (reach, start) = (cost(far), volume.cell_at(bricks.voxel(source)));
            let ends = [start.min(end), start.max(end)];
            if (Reverse(reach), ends) < (best.cost, best.ends) {
                let length = volume.length_of(&bricks.walk_back(search, far));
                best = Longest { cost: Reverse(reach), island, ends, length };
            }
            let needed = best.cost.0.max(at_least);
            if 2 * reach < needed {
                break;
            }
            // The middle of the way to the partner settles that pair, if it is a long one.
            let ends = partner.filter(|&end| 4 * cost(end) >= 3 * reach).into_iter().chain([far]);
            let middle_of =
                |end| search.walk_back(bricks, end).find(|&at| 2 * cost(at) <= cost(end));
            let mut middles = ends.filter(|_| is_end).filter_map(middle_of);
            let (middle, mut next) = (middles.find(|at| !candidates.sources.contains(at)), far);
            // Costs from before the first middle would drop few cells.
            if round >= 2 {
                candidates.record(source, cost, needed - reach, work)?;
                let (limit, ties_until) = match best.cost.0 >= at_least {
                    true => (best.cost.0, Some(best.ends[0])),
                    false => (at_least - 1, None),
                };
                let Some([end, other]) = candidates.open_pair(limit, ties_until, work)? else {
                    break;
                };
                (next, partner) = (end, Some(other));
            }
            (source, is_end) = middle.map_or((next, true), |middle| (middle, false));
        }
        Ok((best.cost.0 >= at_least).then_some(best))
    }
}
