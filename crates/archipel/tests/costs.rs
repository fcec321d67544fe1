//! Measures by cost, and walking distances, against a plain Dijkstra.

use std::collections::BTreeMap;

use archipel::*;
use archipel_testkit::{
    Map,
    costs::{CostGraph, same_cost},
    projections::Projection,
    shapes, strategies, walks,
};
use proptest::prelude::*;

const INF: f64 = f64::INFINITY;

/// Costs of several kinds: even, patches, noise over nine powers of ten, free areas and barriers.
fn costs_for(map: &Map, seed: u64) -> Vec<f64> {
    let Grid { rows, cols, .. } = map.grid;
    let palettes: [&[f64]; 6] = [
        &[1.0],
        &[1.0, 2.0, 5.0, 20.0, 100.0],
        &[1e-3, 0.1, 1.0, 30.0, 1e3, 1e6],
        &[0.0, 0.0, 1.0, 7.5],
        &[1.0, 1.0, 3.0, INF],
        &[0.0, 2.0, 2.0, f64::NAN, 9.0],
    ];
    let palette = palettes[(seed % 6) as usize];
    let classes = match seed / 6 % 2 {
        0 => shapes::noise(rows, cols, 0.9, palette.len() as u8, seed),
        _ => shapes::blobs(rows, cols, 6, palette.len() as u8, seed),
    };
    classes.values.iter().map(|&class| palette[usize::from(class) % palette.len()]).collect()
}

fn cost_map(map: &Map, costs: &[f64], metric: &Metric, threads: usize) -> CostMap {
    let costs = Costs::from_cells(costs, map.grid.cols as usize).unwrap();
    CostMap::new(&map.islands(threads), &costs, metric).unwrap()
}

/// All of a raster, taken 23 rows at a time.
fn raster(map: &Map, rows: &dyn DistanceRows, mut nearest: Option<&mut [u32]>) -> Vec<f64> {
    let (mut bits, cells) = (vec![7; map.values.len()], 23 * map.grid.cols as usize);
    for (first, bits) in (0..).step_by(23).zip(bits.chunks_mut(cells)) {
        let nearest = nearest.as_mut().and_then(|nearest| nearest.split_off_mut(..bits.len()));
        rows.fill(first, bits, nearest).unwrap();
    }
    let value = |bits| match rows.distance_type() {
        DistanceType::F32 => f32::from_bits(bits).into(),
        _ if bits == u32::MAX => INF,
        _ => bits.into(),
    };
    bits.into_iter().map(value).collect()
}

fn assert_field(found: &[f64], expected: &[f64], within: f64) {
    for (at, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let may_be_cut = expected > within;
        let must_be_cut = may_be_cut && !same_cost(expected, within);
        let is_right = if found == INF && may_be_cut {
            true
        } else {
            same_cost(found, expected) && !must_be_cut
        };
        // Moves round a pole have no length.
        assert!(is_right || found.max(expected) < 1e-6, "cell {at}: {found}, not {expected}");
    }
}

/// The cost from each island to each cell, and between each two islands that may be linked.
fn all_gaps(
    map: &Map,
    graph: &CostGraph,
    any_class: bool,
) -> (Vec<Vec<f64>>, BTreeMap<[u32; 2], f64>) {
    let (labels, count) = map.labels();
    let mut cells = vec![Vec::new(); count as usize + 1];
    map.land().for_each(|cell| cells[labels[map.index(cell)] as usize].push(cell));
    let fields: Vec<_> =
        cells.iter().map(|cells| graph.costs_from(cells.iter().copied())).collect();
    let mut gaps = BTreeMap::new();
    for (a, b) in (1..=count).flat_map(|a| (a + 1..=count).map(move |b| (a, b))) {
        let (from, to) = (&fields[a as usize], &cells[b as usize]);
        let gap = to.iter().map(|&cell| from[map.index(cell)]).fold(INF, f64::min);
        if gap < INF && (any_class || map.at(cells[a as usize][0]) == map.at(to[0])) {
            gaps.insert([a, b], gap);
        }
    }
    (fields, gaps)
}

fn check_gaps(map: &Map, costs: &[f64], metric: &Metric, any_class: bool) {
    let graph = CostGraph::new(map, costs, metric);
    let ((fields, gaps), (labels, count)) = (all_gaps(map, &graph, any_class), map.labels());
    let (ours, rule) = (
        cost_map(map, costs, metric, 2),
        GapRule { any_class, same_class: true, ..GapRule::default() },
    );
    let same = |a: f64, b: f64| same_cost(a, b) || a.max(b) < 1e-6;
    let check = |routed: &RoutedLink| {
        let Link { islands: [a, b], gap, ends } = routed.link;
        assert!(same(gap, gaps[&[a.min(b), a.max(b)]]), "{routed:?}");
        assert_eq!(ends.map(|end| labels[map.index(end)]), [a, b]);
        assert_eq!(ends, [routed.cells[0], *routed.cells.last().unwrap()]);
        graph.check_route(&routed.cells, gap, routed.length);
    };
    let least = |island: Option<u32>| {
        let own =
            gaps.iter().filter(|(pair, _)| island.is_none_or(|island| pair.contains(&island)));
        own.map(|(_, &gap)| gap).fold(INF, f64::min)
    };
    let gap_of = |found: &Option<RoutedLink>| {
        found.as_ref().inspect(|routed| check(routed)).map_or(INF, |routed| routed.link.gap)
    };
    assert!(same(gap_of(&ours.bridge(rule).unwrap()), least(None)));
    for (island, nearest) in (1..).zip(ours.nearest_islands(rule).unwrap()) {
        assert!(same(gap_of(&nearest), least(Some(island))));
        assert!(nearest.is_none_or(|routed| routed.link.islands[0] == island));
    }

    let mut by_gap: Vec<_> = gaps.iter().collect();
    by_gap.sort_by(|a, b| a.1.total_cmp(b.1));
    let (mut parts, mut tree): (Vec<u32>, _) = ((0..=count).collect(), Vec::new());
    for &(pair, &gap) in &by_gap {
        let [a, b] = pair.map(|island| parts[island as usize]);
        parts.iter_mut().filter(|part| **part == a).for_each(|part| *part = b);
        tree.extend((a != b).then_some(gap));
    }
    let spanning = ours.links(rule, Links::Spanning, true).unwrap();
    spanning.iter().for_each(check);
    assert_eq!(spanning.len(), tree.len());
    assert!(same(spanning.iter().map(|routed| routed.link.gap).sum(), tree.iter().sum()));

    // The limit is itself a gap, which must be listed.
    let limit = by_gap.get(by_gap.len().min(3 * count as usize) / 2).map_or(1.0, |entry| *entry.1);
    let within = ours.links(rule, Links::Within(limit * (1.0 + 1e-7)), true).unwrap();
    within.iter().for_each(check);
    let listed: Vec<_> = within.iter().map(|routed| routed.link.islands).collect();
    assert!(listed.is_sorted());
    for (pair, &gap) in &gaps {
        let is_listed = listed.binary_search(pair).is_ok();
        assert!(is_listed == (gap <= limit) || (gap > limit && same(gap, limit)), "{pair:?}");
    }

    for (links, slack) in [(&spanning, limit / 3.0), (&within, 0.0)] {
        let plain: Vec<_> = links.iter().map(|routed| routed.link).collect();
        let noise = 2e-6 * (slack + plain.iter().map(|link| link.gap).fold(1e-3, f64::max));
        let found = ours.corridors(&plain, slack).unwrap().cells;
        for (at, found) in found.iter().map(|&found| f64::from(found)).enumerate() {
            let extra = |link: &Link| {
                link.islands.iter().map(|&end| fields[end as usize][at]).sum::<f64>() - link.gap
            };
            let expected = plain.iter().map(extra).fold(INF, f64::min);
            let is_right =
                if found == INF { expected > slack } else { (found - expected).abs() <= noise };
            assert!(
                is_right && (found == INF || found as f32 <= slack as f32),
                "cell {at}: {found}, not {expected}"
            );
        }
        assert!(
            links
                .iter()
                .flat_map(|routed| &routed.cells)
                .all(|&cell| f64::from(found[map.index(cell)]) <= noise)
        );
    }

    if count > 0 {
        let mut nearest = vec![u32::MAX; labels.len()];
        let found = raster(map, &*ours.distances(limit, true).unwrap(), Some(&mut nearest));
        assert_field(&found, &graph.costs_from(map.land()), limit);
        for (at, &island) in nearest.iter().enumerate() {
            assert!(same(fields[island as usize][at], found[at]), "cell {at}");
        }
    }
}

fn check_from(map: &Map, costs: &[f64], metric: &Metric, seed: u64) {
    let (graph, ours) = (CostGraph::new(map, costs, metric), cost_map(map, costs, metric, 2));
    let cell = |turn: u64| map.cells().nth((seed / turn) as usize % map.values.len()).unwrap();
    let (sources, expected) = (vec![cell(3), cell(1)], graph.costs_from([cell(1), cell(3)]));
    for within in [INF, expected[map.index(cell(5))]] {
        let found = ours.distances_from(Sources::Cells(sources.clone()), within).unwrap();
        assert_field(&raster(map, &*found, None), &expected, within);
    }
    let (start, goals) = (cell(1), [1, 3, 5, 7, 11].map(cell));
    let (expected, all) =
        (graph.costs_from([start]), ours.path_costs(&goals.map(|goal| (start, goal))).unwrap());
    assert_field(&all, &goals.map(|goal| expected[map.index(goal)]), INF);
    for (goal, cost) in goals.into_iter().zip(all) {
        let (there, back) = (ours.path(start, goal).unwrap(), ours.path(goal, start).unwrap());
        assert_eq!(
            [&there, &back].map(|route| route.as_ref().map_or(INF, |route| route.cost)),
            [cost; 2]
        );
        if let Some(Route { cost, length, cells }) = there {
            assert_eq!([cells[0], cells[cells.len() - 1]], [start, goal]);
            graph.check_route(&cells, cost, length);
        }
    }
}

/// The map with only so many of its islands.
fn with_few_islands(mut map: Map, most: u32) -> Map {
    let (labels, count) = map.labels();
    let dropped = map
        .values
        .iter_mut()
        .zip(labels)
        .filter(|(_, label)| label % count.div_ceil(most).max(1) != 0);
    dropped.for_each(|(value, _)| *value = 0);
    map
}

proptest! {
    #![proptest_config(strategies::config(120))]

    #[test]
    fn gaps_corridors_and_nearest_land((map, metric) in strategies::measured_maps(70), seed: u64, any_class: bool) {
        let map = with_few_islands(map, 9);
        check_gaps(&map, &costs_for(&map, seed), &metric, any_class);
    }

    #[test]
    fn paths_and_fields((map, metric) in strategies::measured_maps(100), seed: u64) {
        check_from(&map, &costs_for(&map, seed), &metric, seed);
    }

    #[test]
    fn walks_over_land((map, metric) in strategies::measured_maps(70), seed: usize) {
        let map = Map { values: map.values.iter().map(|&class| class.min(1)).collect(), ..map };
        let source = map.land().nth(seed % map.land().count().max(1));
        prop_assume!(source.is_some());
        let expected = walks::Walker::new(&map, &metric).lengths_from(source.unwrap());
        for within in [INF, 12.0] {
            let found = walking_distances(&map.islands(2), &metric, Sources::Cells(source.into_iter().collect()), within).unwrap();
            assert_field(&raster(&map, &*found, None), &expected, within);
        }
    }
}

#[test]
fn on_any_projection() {
    let (rows, cols) = (40, 75);
    let korea = Projection::Sinusoidal.region(rows, cols, [1.8, 0.62], 463.0).ground();
    for (seed, ground) in [
        (4, korea.clone()),
        (9, korea),
        (10, Projection::Polar.region(rows, cols, [0.1, 0.2], 9e3).ground()),
    ] {
        let (map, metric) =
            (with_few_islands(shapes::blobs(rows, cols, 5, 1, seed), 6), Metric::Euclidean(ground));
        check_gaps(&map, &costs_for(&map, seed), &metric, false);
        check_from(&map, &costs_for(&map, seed), &metric, 1_234_567 * seed);
    }
}

#[test]
fn nothing_off_the_earth_is_reached() {
    let (world, map) = (Projection::Mollweide.world(50, 100), Map::from_fn(50, 100, |_, _| 0));
    let ours = cost_map(&map, &[0.0; 5000], &Metric::Euclidean(world.ground()), 2);
    let found = raster(
        &map,
        &*ours.distances_from(Sources::Cells(vec![Cell::new(25, 50)]), INF).unwrap(),
        None,
    );
    for (cell, found) in map.cells().zip(found) {
        assert_eq!(found, world.lon_lat([cell.row.into(), cell.col.into()]).map_or(INF, |_| 0.0));
    }
}

#[test]
fn the_threads_change_nothing() {
    let map = shapes::blobs(300, 400, 12, 1, 5);
    for seed in [0, 2, 9, 10] {
        let answers = [1, 3].map(|threads| {
            let ours = cost_map(
                &map,
                &costs_for(&map, seed),
                &Metric::Euclidean(Ground::default()),
                threads,
            );
            let links = [Links::Spanning, Links::Within(30.0)]
                .map(|which| ours.links(GapRule::default(), which, true).unwrap());
            (links, ours.path(Cell::new(3, 3), Cell::new(290, 350)).unwrap())
        });
        assert!(answers[0] == answers[1]);
    }
}

#[test]
fn routes_through_tiles_that_are_found_again() {
    // More tiles than a search for gaps holds at once.
    let cols = 200_000;
    let map = Map::from_fn(2, cols, |row, col| row == 0 && col % 49_999 == 0);
    let walls = |cell: Cell| cell.col % 4 == 3 - 2 * cell.row && map.at(cell) == 0;
    let costs: Vec<_> = map.cells().map(|cell| if walls(cell) { INF } else { 0.3 }).collect();
    let (metric, rule) = (Metric::Steps, GapRule::default());
    let links = cost_map(&map, &costs, &metric, 2).links(rule, Links::Spanning, true).unwrap();
    let graph = CostGraph::new(&map, &costs, &metric);
    assert!(links.len() >= 2);
    for RoutedLink { link, length, cells } in links {
        graph.check_route(&cells, link.gap, length);
        assert!(same_cost(link.gap, graph.costs_from([link.ends[0]])[map.index(link.ends[1])]));
    }
}

#[test]
fn a_sum_of_many_moves_keeps_its_precision() {
    let map = Map::from_fn(2, 100_000, |_, col| col == 0);
    let ours = cost_map(&map, &vec![0.1; 200_000], &Metric::Steps, 1);
    assert!(same_cost(raster(&map, &*ours.distances(INF, false).unwrap(), None)[99_999], 9_999.9));
}

/// The cost from the top left cell to the bottom right, where 9 is a barrier and 8 is very dear.
fn corner_to_corner(picture: &str, connectivity: Connectivity) -> Option<f64> {
    let map = Map::drawn(picture).with(connectivity, false);
    let costs: Vec<_> = map
        .values
        .iter()
        .map(|&value| match value {
            9 => INF,
            8 => 1e3,
            _ => value.into(),
        })
        .collect();
    let [start, goal] = map.grid.corners();
    cost_map(&map, &costs, &Metric::Steps, 1).path(start, goal).unwrap().map(|route| route.cost)
}

#[test]
fn the_faults_of_other_tools() {
    let (four, eight) = (Connectivity::Four, Connectivity::Eight);
    assert_eq!(corner_to_corner("1119/1191/1911/9111", eight), None, "a diagonal river leaks");
    assert_eq!(corner_to_corner("191/191/191", eight), None, "a route goes round the map's edge");
    assert_eq!(corner_to_corner("911", four), None, "a start on a barrier is left");
    assert_eq!(corner_to_corner("9", four), None, "a barrier is reached from itself");
    assert_eq!(corner_to_corner("188/111", four), Some(3.0), "a dear link hides a cheap route");
    assert_eq!(corner_to_corner("19/11", eight), Some(1.0));
}

#[test]
fn costs_are_read_through_a_table_or_refused_by_name() {
    let read = |cells: Values, table: Option<&str>| {
        let mut source = ArraySource::new(cells, 2)?.with_nodata(Some(Number::Int(99)));
        let costs = Costs::read(
            &mut source,
            table.map(str::parse).transpose()?.as_ref(),
            &Work::default(),
        )?;
        Ok::<_, Error>([0, 1, 2, 3].map(|at| costs.at(Cell::new(at / 2, at % 2))))
    };
    let (bytes, wide, floats) = ([11, 22, 23, 99], [11, 22, 23, 99], [11.0, 22.0, 23.0, 99.0]);
    for cells in [Values::U8(&bytes), Values::I64(&wide), Values::F32(&floats)] {
        assert_eq!(read(cells, Some("*:1,21..24:20,23:0.1")).unwrap(), [1.0, 20.0, 0.1, INF]);
        assert_eq!(read(cells, None).unwrap(), [11.0, 22.0, 23.0, INF]);
        assert!(read(cells, Some("22:1")).unwrap_err().to_string().contains("values 11, 23:"));
    }
    let many: Vec<_> = (0..300).map(|value| format!("{value}:{value}.5")).collect();
    assert_eq!(read(Values::I64(&wide), Some(&many.join(","))).unwrap(), [11.5, 22.5, 23.5, INF]);
    let odd = Values::F32(&[0.1, -7.0, 1e9, f32::NAN]);
    assert_eq!(read(odd, Some("0.1:2,..0:3,5..:4")).unwrap(), [2.0, 3.0, 4.0, INF]);
    assert!(read(odd, None).unwrap_err().to_string().contains("(0, 1) is -7"));
    for table in ["", "1", "1:", "1:-2", "1:2,1:3", "forest:1", "1:1e31", "5..1:1"] {
        assert!(table.parse::<CostTable>().unwrap_err().is_wrong_call(), "{table}");
    }
}
