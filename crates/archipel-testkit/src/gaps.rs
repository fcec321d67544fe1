//! Gaps by their definition: every pair of land cells is measured.

use std::collections::BTreeMap;

use archipel::{Between, Bridge, Cell, Connectivity, GapRule, Globe, Metric, Surface};
use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::Map;

/// A map's gaps under one metric and rule.
pub struct Gaps<'a> {
    map: &'a Map,
    labels: Vec<u32>,
    /// The gap between cells, by [`Self::key`], or NaN until it is needed.
    lengths: Vec<f64>,
    /// How closely the engine has to agree, as a share of the length.
    tolerance: f64,
    /// The gap of each pair of islands that has one, the lower number first.
    pub pairs: BTreeMap<(u32, u32), f64>,
}

impl<'a> Gaps<'a> {
    /// Measures every pair of cells.
    pub fn new(map: &'a Map, metric: &Metric, rule: GapRule) -> Self {
        let on_globe = matches!(metric, Metric::Euclidean(ground) if matches!(ground.surface(), Surface::Globe(_)));
        let tolerance = if on_globe { 1e-6 } else { 1e-12 };
        let mut gaps = Self {
            map,
            labels: map.labels().0,
            lengths: vec![f64::NAN; map.values.len() * map.grid.rows as usize],
            tolerance,
            pairs: BTreeMap::new(),
        };
        let land: Vec<Cell> = map.land().collect();
        for (&a, &b) in land.iter().flat_map(|a| land.iter().map(move |b| (a, b))) {
            let pair = (gaps.island(a), gaps.island(b));
            if pair.0 < pair.1 && (rule.any_class || map.at(a) == map.at(b)) {
                let key = gaps.key(a, b);
                if gaps.lengths[key].is_nan() {
                    gaps.lengths[key] = length(map, metric, rule.between, gaps.apart(a, b));
                }
                let length = gaps.lengths[key];
                gaps.pairs
                    .entry(pair)
                    .and_modify(|least| *least = length.min(*least))
                    .or_insert(length);
            }
        }
        gaps
    }

    fn key(&self, a: Cell, b: Cell) -> usize {
        let (upper, lower, cols) = self.apart(a, b);
        upper as usize * self.map.values.len() + self.map.index(Cell::new(lower, cols))
    }

    /// Two cells' rows, the upper first, and the columns between them.
    fn apart(&self, a: Cell, b: Cell) -> (u32, u32, u32) {
        let direct = a.col.abs_diff(b.col);
        let cols =
            if self.map.grid.wrap { direct.min(self.map.grid.cols - direct) } else { direct };
        (a.row.min(b.row), a.row.max(b.row), cols)
    }

    /// The island that `cell` is on, or 0.
    pub fn island(&self, cell: Cell) -> u32 {
        self.labels[self.map.index(cell)]
    }

    /// Whether two lengths agree.
    pub fn agree(&self, a: f64, b: f64) -> bool {
        (a - b).abs() <= self.tolerance * a.max(b) + 1e-7
    }

    /// The least gap from each island, by its number, and at 0 the least of all.
    pub fn least(&self) -> Vec<Option<f64>> {
        let mut least = vec![None; self.count() + 1];
        for (&(a, b), &length) in &self.pairs {
            for island in [0, a as usize, b as usize] {
                least[island] = Some(length.min(least[island].unwrap_or(length)));
            }
        }
        least
    }

    fn count(&self) -> usize {
        self.labels.iter().max().map_or(0, |&count| count as usize)
    }

    /// The total length of a minimum spanning forest, by Kruskal's method, and its number of links.
    pub fn spanning(&self) -> (f64, usize) {
        let mut pairs: Vec<_> = self.pairs.iter().collect();
        pairs.sort_by(|a, b| a.1.total_cmp(b.1));
        let links = self.without_loops(pairs.into_iter().map(|(&pair, _)| pair));
        (links.iter().map(|pair| self.pairs[pair]).sum(), links.len())
    }

    /// The links, less each that closes a loop.
    pub fn without_loops(&self, links: impl Iterator<Item = (u32, u32)>) -> Vec<(u32, u32)> {
        let mut cluster: Vec<usize> = (0..=self.count()).collect();
        let joins = |&(a, b): &(u32, u32)| {
            let (kept, merged) = (cluster[a as usize], cluster[b as usize]);
            if kept != merged {
                cluster
                    .iter_mut()
                    .filter(|cluster| **cluster == merged)
                    .for_each(|cluster| *cluster = kept);
            }
            kept != merged
        };
        links.filter(joins).collect()
    }

    /// Panics unless `length` is the gap between the islands, and the ends lie on them that far apart.
    pub fn check(&self, islands: [u32; 2], length: f64, ends: [Cell; 2]) {
        assert_eq!(ends.map(|end| self.island(end)), islands, "the ends are on other islands");
        let least = self.pairs[&(islands[0].min(islands[1]), islands[0].max(islands[1]))];
        assert!(self.agree(length, least), "the gap of {islands:?} is {least}, not {length}");
        let between_ends = self.lengths[self.key(ends[0], ends[1])];
        assert!(
            self.agree(length, between_ends),
            "the ends are {between_ends} apart, not {length}"
        );
    }

    /// Panics unless `bridge` is a shortest one, and its cells join its ends.
    pub fn check_bridge(&self, bridge: &Bridge) {
        self.check(bridge.islands, bridge.length, bridge.ends);
        assert!(self.agree(bridge.length, self.least()[0].unwrap()), "a shorter bridge exists");
        let route = [&bridge.ends[..1], &bridge.cells, &bridge.ends[1..]].concat();
        assert!(
            route.windows(2).all(|step| self.map.neighbours(step[0]).any(|cell| cell == step[1]))
        );
        let fewest = length(
            self.map,
            &Metric::Steps,
            Between::Centres,
            self.apart(route[0], route[route.len() - 1]),
        );
        assert_eq!(bridge.cells.len() as f64, fewest);
    }
}

fn length(
    map: &Map,
    metric: &Metric,
    between: Between,
    (upper, lower, cols): (u32, u32, u32),
) -> f64 {
    let Metric::Euclidean(ground) = metric else {
        let four = map.grid.connectivity == Connectivity::Four;
        return f64::from(if four { lower - upper + cols } else { cols.max(lower - upper) }) - 1.0;
    };
    let inset = if between == Between::Edges { 1.0 } else { 0.0 };
    let apart = |cells: f64| (cells - inset).max(0.0);
    match ground.surface() {
        Surface::Plane { width, height } => ((width * apart(cols.into())).powi(2)
            + (height * apart((lower - upper).into())).powi(2))
        .sqrt(),
        Surface::Projected(_) => panic!("rows and columns apart do not settle a projected gap"),
        Surface::Globe(globe) => {
            let cols = f64::from(cols).min(360.0 / globe.column_degrees() - f64::from(cols));
            on_globe(globe, between, [upper, lower], apart(cols) * globe.column_degrees())
        }
    }
}

fn on_globe(globe: &Globe, between: Between, rows: [u32; 2], degrees: f64) -> f64 {
    let line = |from: f64, to: f64| -> f64 { Geodesic::wgs84().inverse(from, 0.0, to, degrees) };
    if between == Between::Centres {
        return line(globe.centre(rows[0]).latitude, globe.centre(rows[1]).latitude);
    }
    // From each corner, a ternary search along the other cell's facing side.
    let [a, b] = rows.map(|row| [globe.edge(row).latitude, globe.edge(row + 1).latitude]);
    let to_side = |(corner, side): (f64, [f64; 2])| {
        let [mut low, mut high] = side;
        for _ in 0..40 {
            let (first, second) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
            if line(corner, first) < line(corner, second) { high = second } else { low = first }
        }
        line(corner, low).min(line(corner, side[0])).min(line(corner, side[1]))
    };
    [(a[0], b), (a[1], b), (b[0], a), (b[1], a)]
        .into_iter()
        .map(to_side)
        .fold(f64::INFINITY, f64::min)
}

/// A wrong method, kept to show that the tests catch it: grow all islands at once, and stop at the
/// first contact between two of them.
pub fn bridge_by_first_contact(map: &Map) -> Option<u32> {
    let mut owners = map.labels().0;
    let mut depths = vec![0; owners.len()];
    let mut queue: std::collections::VecDeque<Cell> = map.land().collect();
    while let Some(cell) = queue.pop_front() {
        for neighbour in map.neighbours(cell) {
            let (here, there) = (map.index(cell), map.index(neighbour));
            if owners[there] == 0 {
                (owners[there], depths[there]) = (owners[here], depths[here] + 1);
                queue.push_back(neighbour);
            } else if owners[there] != owners[here] {
                return Some(depths[here] + depths[there]);
            }
        }
    }
    None
}
