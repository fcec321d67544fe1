//! The islands as nodes, numbered so that those of one class and near each other lie together.

use std::ops::Range;

use crate::{Numbering, Shape};

/// The most nodes in a batch, whose searches are made at once. More would share more work, but lie
/// farther apart.
pub(super) const BATCH: usize = 64;
/// The same for searches that count links, which need only a bit for each.
pub(super) const WIDE_BATCH: usize = 512;

/// The islands that form one network.
pub(super) struct Class {
    pub nodes: Range<usize>,
    pub batches: Range<usize>,
    pub area: f64,
}

pub(super) struct Batch {
    pub nodes: Range<usize>,
    pub class: usize,
}

#[derive(Default)]
pub(super) struct Nodes {
    /// Each node's island.
    pub islands: Vec<u32>,
    /// Island `n`'s node is at index `n - 1`.
    of_island: Vec<u32>,
    /// Each node's share of its class's area.
    pub shares: Vec<f64>,
    /// In the order of their values.
    pub classes: Vec<Class>,
    pub batches: Vec<Batch>,
}

impl Nodes {
    pub fn new(numbering: &Numbering, shapes: &[Shape], any_class: bool) -> Self {
        let class = |&island: &u32| if any_class { 0 } else { numbering.class(island) };
        let area = |&island: &u32| shapes[island as usize - 1].area;
        let mut islands: Vec<u32> = (1..=numbering.count()).collect();
        islands.sort_by_key(class);
        let mut all = Self { of_island: vec![0; islands.len()], ..Self::default() };
        for members in islands.chunk_by_mut(|a, b| class(a) == class(b)) {
            arrange(members, shapes);
            let nodes = all.shares.len()..all.shares.len() + members.len();
            let first = all.classes.last().map_or(0, |class| class.batches.end);
            let batches = first..first + members.len().div_ceil(BATCH);
            let total = members.iter().map(area).sum::<f64>();
            all.shares.extend(members.iter().map(|island| area(island) / total));
            all.classes.push(Class { nodes, batches, area: total });
        }
        (0..).zip(&islands).for_each(|(node, &island)| all.of_island[island as usize - 1] = node);
        Self { islands, batches: all.batches_of(BATCH), ..all }
    }

    pub fn len(&self) -> usize {
        self.islands.len()
    }

    pub fn of(&self, island: u32) -> usize {
        self.of_island[island as usize - 1] as usize
    }

    pub fn class_of(&self, node: usize) -> usize {
        self.classes.partition_point(|class| class.nodes.end <= node)
    }

    /// Each class's nodes, cut into batches of this size.
    pub fn batches_of(&self, size: usize) -> Vec<Batch> {
        let of_class = |(class, Class { nodes, .. }): (usize, &Class)| {
            let end = nodes.end;
            let batch = move |start| Batch { nodes: start..end.min(start + size), class };
            nodes.clone().step_by(size).map(batch)
        };
        self.classes.iter().enumerate().flat_map(of_class).collect()
    }

    /// Adds up a value for each of some batches, by class.
    pub fn sum_by_class(&self, batches: &[Batch], values: Vec<f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.classes.len()];
        batches.iter().zip(values).for_each(|(batch, value)| sums[batch.class] += value);
        sums
    }

    /// The ordered pairs within each class, as a measure of work.
    pub fn pairs(&self) -> u64 {
        self.classes.iter().map(|class| (class.nodes.len() as u64).pow(2)).sum()
    }
}

/// Halves the islands across their longer side, again and again, between whole batches.
fn arrange(islands: &mut [u32], shapes: &[Shape]) {
    let Some(size) = [WIDE_BATCH, BATCH, 8, 1].into_iter().find(|&size| islands.len() > size)
    else {
        return;
    };
    let place = |island: u32, axis: usize| shapes[island as usize - 1].centroid[axis];
    let spread = |axis| {
        let places = islands.iter().map(|&island| place(island, axis));
        places.clone().fold(f64::MIN, f64::max) - places.fold(f64::MAX, f64::min)
    };
    let (axis, half) =
        (usize::from(spread(1) > spread(0)), islands.len().div_ceil(size) / 2 * size);
    islands.select_nth_unstable_by(half, |&a, &b| place(a, axis).total_cmp(&place(b, axis)));
    arrange(&mut islands[..half], shapes);
    arrange(&mut islands[half..], shapes);
}
