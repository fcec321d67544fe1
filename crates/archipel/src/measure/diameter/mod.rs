//! Diameters: each island's longest shortest walk, exactly.
//!
//! `schedule` orders the islands and shares them among the threads. For each, `island` searches
//! from a few ends and from the `middle` of their walks, `candidates` keeps the cells that may
//! still be an end, and `pairs` finds the next one to search from, or proves that none is left,
//! from the `extent` of their costs. Tiny islands are measured once for each of their `shapes`.
//! On a whole globe, `rough` first rules out most pairs by rounded costs.
//! Walks at any angle have a search of their own, in `any_angle`.

mod any_angle;
mod candidates;
mod extent;
mod island;
mod middle;
mod pairs;
mod rough;
mod schedule;
mod shapes;

use crate::{Cell, Islands, Metric, Result, search::any_angle::AnyGeometry};
use schedule::Schedule;

/// The longest shortest walk on a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Diameter {
    /// Its length, in the metric's unit.
    pub length: f64,
    /// The island that it is on.
    pub island: u32,
    /// Its first and last cell, in row-major order.
    pub ends: [Cell; 2],
    /// Every cell of the walk, ends included.
    pub cells: Vec<Cell>,
    /// As for a [`Path`](crate::Path::points).
    pub points: Vec<[f64; 2]>,
}

/// The longest shortest walk on one island.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IslandDiameter {
    /// Its length, in the metric's unit.
    pub length: f64,
    /// Its first and last cell, in row-major order.
    pub ends: [Cell; 2],
}

/// One of the searches that [`diameter`] makes.
#[derive(Clone, Debug, PartialEq)]
pub struct DiameterSearch {
    /// The cell that it starts from.
    pub source: Cell,
    /// Every cell of the source's island in row-major order, with its distance from the source.
    pub reached: Vec<(Cell, f64)>,
}

/// The largest diameter of any island, or `None` with no land.
///
/// Of equally long ones it is on the island with the lowest number, and has the ends that come
/// first in row-major order.
///
/// It takes a few searches of each island that could win, and at worst one from each of its cells.
/// A search takes time and space in proportion to the runs on a plane with few lakes, and
/// otherwise to the cells.
///
/// ```
/// use archipel::{Cell, Islands, Metric, Rules, diameter};
///
/// let cells: [u8; 12] = [
///     1, 0, 1, 0,
///     1, 0, 1, 0,
///     1, 1, 1, 0,
/// ];
/// let islands = Islands::from_cells(&cells, 4, &Rules::default())?;
/// let longest = diameter(&islands, &Metric::Steps)?.unwrap();
/// assert_eq!(longest.length, 6.0);
/// assert_eq!(longest.ends, [Cell::new(0, 0), Cell::new(0, 2)]);
/// assert_eq!(longest.cells.len(), 7);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn diameter(islands: &Islands, metric: &Metric) -> Result<Option<Diameter>> {
    if let Some((pieces, objects)) = islands.pieces() {
        let of_object =
            |walk: Diameter| Diameter { island: objects[walk.island as usize - 1], ..walk };
        return Ok(diameter(&pieces, metric)?.map(of_object));
    }
    match AnyGeometry::of(metric, islands.grid(), islands.work())? {
        Some(geometry) => any_angle::diameter(islands, &geometry),
        None => Schedule::new(islands, metric)?.longest(None),
    }
}

/// Every island's diameter: island `n`'s is at index `n - 1`. Ties and costs are as for
/// [`diameter`], with no island skipped. An object's is the largest of its pieces'.
///
/// ```
/// use archipel::{Islands, Metric, Rules, diameters};
///
/// let cells: [u8; 8] = [
///     1, 1, 0, 1,
///     0, 1, 0, 1,
/// ];
/// let islands = Islands::from_cells(&cells, 4, &Rules::default())?;
/// let each = diameters(&islands, &Metric::Steps)?;
/// assert_eq!([each[0].length, each[1].length], [2.0, 1.0]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn diameters(islands: &Islands, metric: &Metric) -> Result<Vec<IslandDiameter>> {
    let Some((pieces, objects)) = islands.pieces() else {
        return match AnyGeometry::of(metric, islands.grid(), islands.work())? {
            Some(geometry) => any_angle::diameters(islands, &geometry),
            None => Schedule::new(islands, metric)?.each(),
        };
    };
    let unmeasured = IslandDiameter { length: -1.0, ..IslandDiameter::default() };
    let mut largest = vec![unmeasured; islands.count() as usize];
    for (&object, piece) in objects.iter().zip(diameters(&pieces, metric)?) {
        let best = &mut largest[object as usize - 1];
        *best = if piece.length > best.length { piece } else { *best };
    }
    Ok(largest)
}

/// [`diameter`] on one thread, showing each of its searches to `observe`. Listing the cells makes
/// each search cost its island's area.
///
/// ```
/// use archipel::{Islands, Metric, Rules, diameter_observed};
///
/// let islands = Islands::from_cells(&[1u8; 400], 20, &Rules::default())?;
/// let mut visited = 0;
/// diameter_observed(&islands, &Metric::Steps, |search| visited += search.reached.len())?;
/// assert!((400..10 * 400).contains(&visited));
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn diameter_observed(
    islands: &Islands,
    metric: &Metric,
    mut observe: impl FnMut(DiameterSearch),
) -> Result<Option<Diameter>> {
    Schedule::new(islands, metric)?.longest(Some(&mut |island, search, source| {
        let mut reached = Vec::new();
        for part in island.parts() {
            reached.extend(part.cells().map(|cell| {
                (island.cell(cell), island.costs.length_of_cost(search.cost(island, cell)))
            }));
        }
        observe(DiameterSearch { source: island.cell(source), reached });
    }))
}
