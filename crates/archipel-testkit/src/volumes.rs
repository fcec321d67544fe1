//! Random volumes, and their measures straight from the definitions.

use std::collections::{BTreeMap, BinaryHeap};

use archipel::{Connectivity, Grouping, Rules, Volume, Work};
use proptest::prelude::*;

/// A plane, a row and a column.
pub type Voxel = [u32; 3];

/// A small volume, cell by cell.
#[derive(Clone, Debug)]
pub struct Stack {
    /// Its planes, rows and columns.
    pub shape: Voxel,
    /// Its values, in order.
    pub cells: Vec<u8>,
    /// Whether cells have 26 neighbours rather than 6.
    pub corners: bool,
    /// A cell's depth, height and width, or `None` in steps.
    pub spacing: Option<[f64; 3]>,
}

/// Noise and blocks of every density, of one class or several, up to `side` a side or thin and long.
pub fn stacks(side: u32) -> impl Strategy<Value = Stack> {
    let shape = prop_oneof![
        4 => [1..=side, 1..=side, 1..=side],
        1 => [1..=3u32, 1..=3u32, 60..=70u32],
        1 => [1..=3u32, 1..=5 * side, 1..=3u32],
        1 => [1..=8 * side, 1..=2u32, 1..=4u32],
    ];
    let spacing = prop_oneof![
        3 => Just(None),
        1 => Just(Some([1.0; 3])),
        1 => Just(Some([3.0, 0.5, 0.5])),
        2 => [0.1..9.0, 0.1..9.0, 0.1..9.0].prop_map(Some),
    ];
    let density = prop_oneof![0.0..0.05, 0.0..0.4, 0.0..1.0, 0.9..1.01];
    let classes = prop_oneof![2 => Just(1u64), 1 => 2..=4u64];
    let grain = prop_oneof![Just(1), 2..=4u32];
    (shape, spacing, density, classes, grain, any::<(u64, bool)>()).prop_map(
        |(shape, spacing, density, classes, grain, (seed, corners))| {
            let mut stack = Stack { shape, cells: Vec::new(), corners, spacing };
            let value = |voxel: Voxel| {
                let mix = |hash: u64, at: u32| {
                    let hash =
                        (hash ^ u64::from((at + 1) / grain)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    hash ^ hash >> 29
                };
                let hash = mix(voxel.into_iter().fold(seed, mix), 0);
                if ((hash >> 40) as f64) < density * 16_777_216.0 {
                    1 + (hash % classes) as u8
                } else {
                    0
                }
            };
            stack.cells = stack.voxels().map(value).collect();
            stack
        },
    )
}

impl Stack {
    /// What Archipel makes of it, from strips of a few rows that ignore its planes.
    pub fn volume(&self, grouping: Grouping, threads: usize) -> Volume {
        struct Strips<'a>(std::slice::Chunks<'a, u8>, &'a Stack);
        impl<'a> archipel::RowSource<'a> for Strips<'a> {
            fn cols(&self) -> usize {
                self.1.shape[2] as usize
            }
            fn rows(&self) -> Option<u64> {
                Some((self.1.shape[0] * self.1.shape[1]).into())
            }
            fn next_strip(&mut self) -> archipel::Result<Option<archipel::Strip<'a>>> {
                Ok(self.0.next().map(|rows| -> archipel::Strip {
                    Box::new(move |sink| sink.push(rows.into()))
                }))
            }
        }
        let connectivity = if self.corners { Connectivity::Eight } else { Connectivity::Four };
        let rules = Rules { connectivity, grouping, ..Rules::default() };
        let mut source = Strips(self.cells.chunks(5 * self.shape[2] as usize), self);
        let work = Work::new(Some(threads)).unwrap();
        let volume = Volume::find(&mut source, self.shape[0].into(), &rules, &work).unwrap();
        self.spacing.map_or(volume.clone(), |spacing| volume.with_spacing(spacing).unwrap())
    }

    /// Every cell, in order.
    pub fn voxels(&self) -> impl Iterator<Item = Voxel> + Clone + use<> {
        let [planes, rows, cols] = self.shape;
        (0..planes * rows * cols).map(move |at| [at / cols / rows, at / cols % rows, at % cols])
    }

    /// A cell's place in that order.
    pub fn index(&self, [plane, row, col]: Voxel) -> usize {
        ((plane * self.shape[1] + row) * self.shape[2] + col) as usize
    }

    /// The straight distance between two cells, with `inset` taken off each axis.
    pub fn distance(&self, a: Voxel, b: Voxel, inset: u32) -> f64 {
        let apart =
            [0, 1, 2].map(|axis| f64::from(a[axis].abs_diff(b[axis]).saturating_sub(inset)));
        match self.spacing {
            Some(sides) => {
                (0..3).map(|axis| (apart[axis] * sides[axis]).powi(2)).sum::<f64>().sqrt()
            }
            None if self.corners => apart.into_iter().fold(0.0, f64::max),
            None => apart.into_iter().sum(),
        }
    }

    /// The cells round one: those across its faces, or with `corners` all 26.
    pub fn neighbours(&self, of: Voxel, corners: bool) -> Vec<Voxel> {
        let moved = |by: Voxel| [0, 1, 2].map(|axis| (of[axis] + by[axis]).wrapping_sub(1));
        let all = (0..27).map(|index| moved([index / 9, index / 3 % 3, index % 3]));
        let axes = |to: &Voxel| (0..3).filter(|&axis| to[axis] != of[axis]).count();
        all.filter(|to| (0..3).all(|axis| to[axis] < self.shape[axis]))
            .filter(|to| axes(to) == 1 || (corners && axes(to) > 1))
            .collect()
    }

    /// Each cell's island, by flood fill.
    pub fn labels(&self) -> Vec<u32> {
        let (mut labels, mut count) = (vec![0; self.cells.len()], 0);
        for first in self.voxels() {
            let class = self.cells[self.index(first)];
            count += u32::from(class != 0 && labels[self.index(first)] == 0);
            let mut open = vec![first];
            while let Some(at) = open.pop() {
                if class != 0 && self.cells[self.index(at)] == class && labels[self.index(at)] == 0
                {
                    labels[self.index(at)] = count;
                    open.extend(self.neighbours(at, self.corners));
                }
            }
        }
        labels
    }

    /// The distance between the nearest cells of each two islands, the lower first.
    pub fn nearest_pairs(&self, labels: &[u32], inset: u32) -> BTreeMap<[u32; 2], f64> {
        let land: Vec<_> = self.voxels().zip(labels).filter(|cell| *cell.1 != 0).collect();
        let mut pairs = BTreeMap::new();
        for &(from, &a) in &land {
            for &(to, &b) in land.iter().filter(|to| *to.1 > a) {
                let least = pairs.entry([a, b]).or_insert(f64::INFINITY);
                *least = self.distance(from, to, inset).min(*least);
            }
        }
        pairs
    }

    /// The moves of a walk from a cell, over the cells that are `open`.
    pub fn moves(&self, from: Voxel, open: impl Fn(usize) -> bool) -> Vec<Voxel> {
        let is_clear = |to: &Voxel| {
            let corner = |pick: usize| [0, 1, 2].map(|axis| [from, *to][pick >> axis & 1][axis]);
            (if self.corners { 7 } else { 0 }..8).all(|pick| open(self.index(corner(pick))))
        };
        let all = self.neighbours(from, self.corners || self.spacing.is_some());
        all.into_iter().filter(is_clear).collect()
    }

    /// Each cell's shortest walk from the nearest source, over the cells that are `open`.
    pub fn walks(&self, sources: &[Voxel], open: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut lengths = vec![f64::INFINITY; self.cells.len()];
        let sources = sources.iter().filter(|&&source| open(self.index(source)));
        let mut queue: BinaryHeap<_> = sources.map(|&source| (!0f64.to_bits(), source)).collect();
        while let Some((key, at)) = queue.pop() {
            if lengths[self.index(at)].is_infinite() {
                let length = f64::from_bits(!key);
                lengths[self.index(at)] = length;
                let onward = |to| (!(length + self.distance(at, to, 0)).to_bits(), to);
                queue.extend(self.moves(at, &open).into_iter().map(onward));
            }
        }
        lengths
    }
}
