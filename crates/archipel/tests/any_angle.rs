//! Walks at any angle, against a plain visibility graph and against geodesics.

use archipel::{
    Cell, Connectivity, Globe, Ground, Grouping, Islands, Metric, Rules, Sources, diameter,
    diameters, path, path_lengths, walking_distances,
};
use archipel_testkit::{
    Map,
    projections::Projection,
    shapes,
    sight::{VisibilityGraph, checked_line},
    strategies::{config, maps, metrics},
};
use proptest::prelude::*;

fn any_angle(ground: Ground) -> Metric {
    Metric::Euclidean(ground.at_any_angle())
}

fn plane([height, width]: [f64; 2]) -> Metric {
    any_angle(Ground::plane(width, height, "m").unwrap())
}

/// Square cells of so many degrees, southward from a latitude.
fn globe(rows: u32, north: f64, degrees: f64) -> Ground {
    let latitude = |row| north - row * degrees;
    Ground::globe(Globe::new(6_378_137.0, 1.0 / 298.257_223_563, rows, degrees, latitude).unwrap())
}

fn all_land(map: &Map) -> Islands {
    map.islands_in_strips(&Rules { grouping: Grouping::AllLand, ..map.rules() }, 7, 2)
}

fn field(map: &Map, metric: &Metric, sources: &[Cell], within: f64) -> Vec<f64> {
    let (sources, mut bits) = (Sources::Cells(sources.to_vec()), vec![0; map.values.len()]);
    let rows = walking_distances(&all_land(map), metric, sources, within).unwrap();
    rows.fill(0, &mut bits, None).unwrap();
    bits.into_iter().map(|bits| f32::from_bits(bits).into()).collect()
}

fn is_near(found: f64, expected: f64, share: f64) -> bool {
    found == expected || (found - expected).abs() <= share * found.min(expected)
}

fn some_land(map: &Map, picks: &[usize]) -> Vec<Cell> {
    let land: Vec<Cell> = map.land().collect();
    picks.iter().filter_map(|pick| land.get(pick % land.len().max(1)).copied()).collect()
}

fn sizes() -> impl Strategy<Value = [f64; 2]> {
    prop_oneof![3 => Just([1.0, 1.0]), 1 => Just([40.0, 10.0]), 1 => [0.1..9.0, 0.1..9.0]]
}

#[test]
fn drawn_maps_have_their_known_lengths() {
    let metric = plane([1.0, 1.0]);
    let between =
        |map: Map, from, to| path(&all_land(&map), &metric, from, to, 0).unwrap().unwrap();
    let open = between(Map::drawn("LLLLL/LLLLL/LLLLL"), Cell::new(0, 0), Cell::new(2, 4));
    assert_eq!((open.length, open.points), (20f64.sqrt(), vec![[0.0, 0.0], [2.0, 4.0]]));
    let (pinch, from, to) = (Map::drawn("LLWW/LWLW/LLLW"), Cell::new(0, 1), Cell::new(1, 2));
    assert!(is_near(between(pinch.clone(), from, to).length, 3.414_213_562_373_095, 1e-12));
    let through = between(pinch.with(Connectivity::Eight, false), from, to);
    assert_eq!((through.cells, through.points.len()), (vec![from, to], 2));
    let bent = diameter(&Map::drawn("LWWW/LWWW/LLLL").islands(1), &metric).unwrap().unwrap();
    assert!(is_near(bent.length, 4.130_648_586_880_582, 1e-12));
    assert_eq!(bent.points, [[0.0, 0.0], [1.5, 0.5], [2.0, 3.0]]);
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn paths_and_fields_are_those_of_the_visibility_graph(
        map in maps(16), size in sizes(), picks in prop::collection::vec(0..9999usize, 1..6),
    ) {
        let (sources, metric, land) = (some_land(&map, &picks), plane(size), all_land(&map));
        let Some(&start) = sources.first() else { return Ok(()) };
        let graph = VisibilityGraph::new(&map, size);
        let mut expected = graph.distances(start);
        let queries: Vec<_> = map.cells().map(|goal| (start, goal)).collect();
        for (goal, length) in map.cells().zip(path_lengths(&land, &metric, &queries, 0).unwrap()) {
            prop_assert!(is_near(length, expected[map.index(goal)], 1e-11), "{start} {goal} {length}");
        }
        for &goal in &sources {
            let Some(walk) = path(&land, &metric, start, goal, 0).unwrap() else { continue };
            let part = |a: [f64; 2], b: [f64; 2]| ((a[0] - b[0]) * size[0]).hypot((a[1] - b[1]) * size[1]);
            let length = checked_line(&map, [start, goal], (&walk.points, &walk.cells), part);
            prop_assert!(is_near(length, walk.length, 1e-11), "{walk:?}");
        }
        for &source in &sources[1..] {
            expected.iter_mut().zip(graph.distances(source)).for_each(|(a, b)| *a = a.min(b));
        }
        for within in [f64::INFINITY, 4.321 * size[0]] {
            for (cell, found) in map.cells().zip(field(&map, &metric, &sources, within)) {
                let length = expected[map.index(cell)];
                let length = if length <= within { length } else { f64::INFINITY };
                prop_assert!(is_near(found, length, 1e-6), "{sources:?} {cell} {found} {length}");
            }
        }
    }

    #[test]
    fn diameters_are_the_longest_paths(
        (map, metric) in maps(18).prop_flat_map(|map| (Just(map.clone()), metrics(map.grid))),
    ) {
        let metric = any_angle(metric.ground().cloned().unwrap_or_default());
        let is_plane = matches!(metric.ground().unwrap().surface(), archipel::Surface::Plane { .. });
        let (each, labels) = (diameters(&map.islands(2), &metric).unwrap(), map.labels().0);
        for (island, found) in (1..).zip(&each).take(4) {
            let values = labels.iter().map(|&label| u8::from(label == island)).collect();
            let alone = Map { grid: map.grid, values };
            let mut longest = 0.0;
            for source in alone.land().step_by(if is_plane { 1 } else { 5 }) {
                let lengths = field(&alone, &metric, &[source], f64::INFINITY);
                longest = alone.land().map(|cell| lengths[alone.index(cell)]).fold(longest, f64::max);
            }
            prop_assert!(found.length * if is_plane { 1.001 } else { 1.004 } >= longest, "{found:?} {longest}");
            let walk = path(&all_land(&alone), &metric, found.ends[0], found.ends[1], 0).unwrap().unwrap();
            prop_assert!(is_near(walk.length, found.length, if is_plane { 1e-11 } else { 2e-3 }), "{found:?} {walk:?}");
            checked_line(&alone, found.ends, (&walk.points, &walk.cells), |_, _| 0.0);
        }
        let longest = diameter(&map.islands(2), &metric).unwrap().map(|longest| longest.length);
        prop_assert_eq!(longest, each.iter().map(|found| found.length).reduce(f64::max));
    }

    #[test]
    fn a_small_part_of_the_ellipsoid_is_a_plane(
        map in maps(16), north in prop_oneof![Just(0.0), -80.0..80.0],
        degrees in prop_oneof![Just(1e-7), Just(1e-4)], pick in 0..9999usize,
    ) {
        let Some(&source) = some_land(&map, &[pick]).first() else { return Ok(()) };
        let ground = globe(map.grid.rows, north, degrees);
        let shape = ground.cell_shape(0);
        let expected = VisibilityGraph::new(&map, [shape.side, shape.top]).distances(source);
        for (found, length) in field(&map, &any_angle(ground), &[source], f64::INFINITY).into_iter().zip(expected) {
            prop_assert!(is_near(found, length, 1e-3), "{source} {found} {length}");
        }
    }
}

#[test]
fn larger_maps_have_the_fields_of_the_visibility_graph() {
    for seed in 0..2 {
        let lakes = shapes::noise(60, 60, 0.97, 1, seed);
        for map in [lakes, shapes::blobs(70, 70, 9, 1, seed), shapes::ring(40 + seed as u32)] {
            let source = some_land(&map, &[seed as usize * 331])[0];
            let expected = VisibilityGraph::new(&map, [1.0, 1.0]).distances(source);
            let found = field(&map, &plane([1.0, 1.0]), &[source], f64::INFINITY);
            assert!(found.iter().zip(expected).all(|(&a, b)| is_near(a, b, 1e-6)), "{seed}");
        }
    }
}

#[test]
fn walks_on_an_open_globe_are_geodesics() {
    // The last has rows of centres on the poles.
    for (rows, north, degrees) in [(18, 90.0, 10.0), (360, 90.0, 0.5), (91, 91.0, 2.0)] {
        let map = Map::from_fn(rows, (360.0 / degrees) as u32, |_, _| true)
            .with(Connectivity::Four, true);
        let (ground, cols) = (globe(rows, north, degrees), map.grid.cols);
        let metric = any_angle(ground.clone());
        for source in [Cell::new(0, 0), Cell::new(rows / 12, 3), Cell::new(rows / 2, cols - 1)] {
            let lengths = field(&map, &metric, &[source], f64::INFINITY);
            assert!(lengths.iter().all(|length| length.is_finite()));
            for cell in map.cells().step_by(1 + map.values.len() / 3000) {
                let geodesic = ground.distance(source.row, cell.row, source.col.abs_diff(cell.col));
                let length = lengths[map.index(cell)];
                assert!(
                    (length - geodesic).abs() <= 2e-3 * geodesic + 0.1,
                    "{source} {cell} {length} {geodesic}"
                );
            }
        }
        let longest = diameter(&map.islands(1), &metric).unwrap().unwrap();
        assert!(is_near(longest.length, 20_003_931.0, 4e-3), "{}", longest.length);
        checked_line(&map, longest.ends, (&longest.points, &longest.cells), |_, _| 0.0);
    }
}

#[test]
fn a_walk_follows_a_parallel_that_is_in_its_way() {
    let (map, ground) = (Map::from_fn(1, 900, |_, _| true), globe(1, 75.0, 0.1));
    let ends = [Cell::new(0, 0), Cell::new(0, 899)];
    let walk =
        path(&all_land(&map), &any_angle(ground.clone()), ends[0], ends[1], 0).unwrap().unwrap();
    assert!(is_near(walk.length, 899.0 * ground.cell_shape(0).top, 1e-3), "{}", walk.length);
    checked_line(&map, ends, (&walk.points, &walk.cells), |_, _| 0.0);
}

#[test]
fn walks_on_open_projections_are_geodesics() {
    for (projected, source) in [
        (Projection::Sinusoidal.region(90, 90, [1.8, 0.62], 463.0), Cell::new(3, 80)),
        (Projection::Polar.region(60, 60, [0.1, 0.0], 70_000.0), Cell::new(10, 20)),
        (Projection::Mollweide.world(90, 180), Cell::new(25, 90)),
    ] {
        let [rows, cols] = projected.size;
        let place = |cell: Cell| [cell.row.into(), cell.col.into()];
        let map = Map::from_fn(rows, cols, |row, col| {
            projected.lon_lat(place(Cell::new(row, col))).is_some()
        });
        let metric = any_angle(projected.ground());
        let lengths = field(&map, &metric, &[source], f64::INFINITY);
        assert!(map.land().all(|cell| lengths[map.index(cell)].is_finite()));
        // The geodesics to these stay on the map. Stretched cells can take the error past 0.5 %.
        let is_inner = |cell: &Cell| {
            cell.row.abs_diff(rows / 2) < rows / 3 && cell.col.abs_diff(cols / 2) < cols / 3
        };
        for cell in map.land().filter(is_inner).step_by(7) {
            let (length, geodesic) =
                (lengths[map.index(cell)], projected.distance(place(source), place(cell)));
            assert!(is_near(length, geodesic, 1e-2), "{projected:?} {cell} {length} {geodesic}");
        }
        let ends = [source, Cell::new(rows * 2 / 3, cols / 4)];
        let walk = path(&all_land(&map), &metric, ends[0], ends[1], 0).unwrap().unwrap();
        let length =
            checked_line(&map, ends, (&walk.points, &walk.cells), |a, b| projected.distance(a, b));
        assert!(is_near(length, walk.length, 2e-3), "{length} {}", walk.length);
    }
}
