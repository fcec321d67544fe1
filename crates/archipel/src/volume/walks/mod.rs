//! Walks over the land of a volume, on the general search.

mod bricks;
mod candidates;
mod diameter;

use super::{Volume, distance::Whole, norm::apart};
use crate::search::{Cost, Graph, Search, Weight};
use crate::{Cell, DistanceRows, DistanceType, Path, Result, Run, Sources};
use bricks::Bricks;

impl Volume {
    /// The shortest walk from `start` to `goal` within one island, or `None` if there is none. Find
    /// the volume with [`Grouping::AllLand`](crate::Grouping::AllLand) to walk on land of any class.
    ///
    /// Time and space follow the runs of that island, and its cells that lie near enough to the way.
    pub fn path(&self, start: Cell, goal: Cell) -> Result<Option<Path>> {
        let [island, other] = [start, goal].map(|end| self.islands.island_at(end));
        if island.is_none() || island != other {
            return Ok(None);
        }
        let mut bricks = Bricks::new(self);
        bricks.load(self.runs(|of| Some(of) == island))?;
        let (Some(from), Some(to)) = (bricks.node(start), bricks.node(goal)) else {
            return Ok(None);
        };
        let (graph, work) =
            (Toward { bricks: &bricks, goal: self.voxel(goal) }, self.islands.work());
        let mut search = Search::default();
        work.begin("finding a path", None);
        search.start(&graph, [(from, 0, ())], None, work)?;
        if search.run_until(&graph, work, |reached| reached.node == to)?.is_none() {
            return Ok(None);
        }
        let mut cells = bricks.walk_back(&search, to);
        cells.reverse();
        Ok(Some(Path { length: self.length_of(&cells), cells, points: Vec::new() }))
    }

    /// Each cell's shortest walk over land from the nearest of `sources`, if that is `within` a
    /// length. Sources off land reach nothing. It holds about 12 bytes for each cell of land.
    pub fn distances_from(
        &self,
        sources: &Sources,
        within: f64,
    ) -> Result<Box<dyn DistanceRows + '_>> {
        let (mut bricks, work) = (Bricks::new(self), self.islands.work());
        bricks.load(self.runs(|_| true))?;
        let scale = bricks.moves.scale;
        let limit = Some(((within * scale * (1.0 + 1e-9)) as Cost).min(1 << 61));
        let cells = |Run { row, start, end }| (start..end).map(move |col| Cell::new(row, col));
        let sources =
            sources.runs().flat_map(cells).filter_map(|cell| Some((bricks.node(cell)?, 0, ())));
        let mut search = Search::default();
        work.begin("measuring walks", None);
        search.start(&bricks, sources, limit, work)?;
        search.run(&bricks, work)?;
        let (of, unreached) = match self.spacing {
            None => (DistanceType::I32, u32::MAX),
            Some(_) => (DistanceType::F32, f32::INFINITY.to_bits()),
        };
        let fill = move |bits: &mut [u32], _: Option<&mut [u32]>| {
            bits.fill(unreached);
            for node in bricks.nodes().filter(|&node| search.cost(node) < Cost::UNREACHED) {
                let (Cell { row, col }, cost) =
                    (self.cell_at(bricks.voxel(node)), search.cost(node));
                bits[row as usize * self.shape[2] as usize + col as usize] = match of {
                    DistanceType::F32 => ((cost as f64 / scale) as f32).to_bits(),
                    _ => cost as u32,
                };
            }
            Ok(())
        };
        Ok(Box::new(Whole { volume: self, of, may_be_unreached: true, fill }))
    }

    /// The runs of the islands that are `wanted`.
    fn runs(&self, wanted: impl Fn(u32) -> bool + Copy) -> impl Iterator<Item = Run> {
        (0..self.islands.grid().rows).flat_map(move |row| {
            let runs = self.islands.row(row).iter().filter(move |run| wanted(run.1));
            runs.map(move |(span, _)| Run { row, start: span.start, end: span.end })
        })
    }

    /// The true length of a walk, whatever the order of its moves.
    fn length_of(&self, walk: &[Cell]) -> f64 {
        let mut counts = [0u64; 8];
        for pair in walk.windows(2) {
            let [planes, rows, cols] = apart(self.voxel(pair[0]), self.voxel(pair[1]));
            counts[(4 * planes + 2 * rows + cols) as usize] += 1;
        }
        let length = |axes: u32| self.norm().length([axes / 4, axes / 2 % 2, axes % 2]);
        (0..).zip(counts).map(|(axes, count)| length(axes) * count as f64).sum()
    }
}

/// The land, with the cost of an open way to a goal as the estimate.
struct Toward<'a> {
    bricks: &'a Bricks<'a>,
    goal: [u32; 3],
}

impl Graph for Toward<'_> {
    type Cost = Cost;
    const SPARSE: bool = true;

    fn node_count(&self) -> usize {
        self.bricks.node_count()
    }

    #[inline(always)]
    fn moves(&self, from: usize, each: impl FnMut(usize, Cost)) {
        self.bricks.moves(from, each);
    }

    #[inline(always)]
    fn estimate(&self, node: usize) -> Cost {
        self.bricks.moves.least(apart(self.bricks.voxel(node), self.goal))
    }
}
