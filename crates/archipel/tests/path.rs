//! Paths against plain searches.

use archipel::*;
use archipel_testkit::{Map, crossings, shapes, strategies, walks};
use proptest::{prelude::*, sample::Index};

fn land(map: &Map, threads: usize) -> Islands {
    map.islands_in_strips(&Rules { grouping: Grouping::AllLand, ..map.rules() }, 7, threads)
}

/// Checks the lengths from `start` to about `count` cells, and the walks to a few of them.
fn check_from(map: &Map, metric: &Metric, islands: &Islands, start: Cell, count: usize) {
    let one_class =
        Map { grid: map.grid, values: map.values.iter().map(|&value| value.min(1)).collect() };
    let expected = walks::Walker::new(&one_class, metric).lengths_from(start);
    let queries: Vec<_> =
        map.cells().step_by((map.values.len() / count) | 1).map(|goal| (start, goal)).collect();
    let lengths = path_lengths(islands, metric, &queries, 0).unwrap();
    assert_eq!(lengths.len(), queries.len());
    for (i, (&(_, goal), length)) in queries.iter().zip(lengths).enumerate() {
        let expected = if map.at(start) == 0 { f64::INFINITY } else { expected[map.index(goal)] };
        let both_finite = length.is_finite() && expected.is_finite();
        let same =
            if both_finite { walks::same_length(length, expected) } else { length == expected };
        assert!(same, "from {start} to {goal}: {length}, not {expected}");
        if i % 8 == 0 {
            let found = path(islands, metric, start, goal, 0).unwrap();
            assert_eq!(found.as_ref().map_or(f64::INFINITY, |path| path.length), length);
            if let Some(Path { cells, .. }) = found {
                walks::check_walk(&one_class, metric, &cells, [start, goal], length).unwrap();
            }
        }
    }
}

fn check_crossing(map: &Map, ends: [Cell; 2], cross: usize, threads: usize) {
    let (islands, [start, goal]) = (land(map, threads), ends);
    let expected = crossings::fewest_steps(map, ends, cross);
    let found = path(&islands, &Metric::Steps, start, goal, cross as u64).unwrap();
    assert_eq!(found.as_ref().map(|path| path.length as usize), expected, "{ends:?}");
    if let Some(Path { cells, length, .. }) = &found {
        assert_eq!(cells.len() as f64, length + 1.0);
        crossings::check_crossing(map, cells, ends, cross).unwrap();
    }
    assert_eq!(found, path(&land(map, 1), &Metric::Steps, start, goal, cross as u64).unwrap());
    let both_ways =
        path_lengths(&islands, &Metric::Steps, &[(start, goal), (goal, start)], cross as u64);
    assert_eq!(both_ways.unwrap(), [expected.map_or(f64::INFINITY, |steps| steps as f64); 2]);
}

/// Maps of several tiles, from open ground to mazes.
fn large_maps() -> impl Strategy<Value = Map> {
    let side = || prop_oneof![63..=66u32, 127..=130u32, 20..200u32];
    (side(), side(), 0..5, 0.0..1.0, any::<(u64, [bool; 2])>()).prop_map(
        |(rows, cols, kind, share, (seed, [eight, wrap])): (_, _, _, f64, _)| {
            let map = match kind {
                0 => shapes::noise(rows, cols, 1.0 - share * share / 10.0, 1, seed),
                1 => shapes::noise(rows, cols, 0.3 + share / 2.0, 1, seed),
                2 => shapes::maze(rows, seed),
                _ => {
                    let discs = shapes::blobs(rows, cols, 2 + (share * 30.0) as u32, 1, seed);
                    Map::from_fn(rows, cols, |row, col| discs.at(Cell::new(row, col)) == 0)
                }
            };
            map.with(if eight { Connectivity::Eight } else { Connectivity::Four }, wrap)
        },
    )
}

fn pick(cells: impl Iterator<Item = Cell>, index: Index) -> Cell {
    let cells: Vec<_> = cells.collect();
    if cells.is_empty() { Cell::default() } else { *index.get(&cells) }
}

proptest! {
    #![proptest_config(strategies::config(300))]

    #[test]
    fn equals_dijkstra(
        (map, metric) in prop_oneof![3 => strategies::maps(24), 1 => large_maps()]
            .prop_flat_map(|map| (Just(map.clone()), strategies::metrics(map.grid))),
        start: Index,
        grouping in prop_oneof![Just(Grouping::AllLand), Just(Grouping::ByClass), Just(Grouping::Whole)],
        threads in 1..4usize,
    ) {
        let islands = map.islands_in_strips(&Rules { grouping, ..map.rules() }, 7, threads);
        check_from(&map, &metric, &islands, pick(map.land(), start), 30);
    }

    #[test]
    fn crossing_equals_a_search_over_cells_and_walls(
        map in prop_oneof![strategies::maps(24), large_maps()],
        ends: [Index; 2],
        cross in prop_oneof![3 => 1..4usize, 1 => 4..25usize],
        threads in 1..4usize,
    ) {
        check_crossing(&map, ends.map(|index| pick(map.cells(), index)), cross, threads);
    }
}

#[test]
fn hard_shapes_are_walked() {
    let metrics = [Metric::Steps, Metric::Euclidean(Ground::default())];
    for (_, shape) in shapes::named(70) {
        for connectivity in [Connectivity::Four, Connectivity::Eight] {
            let map = shape.clone().with(connectivity, false);
            let start = map.land().next().unwrap();
            metrics.iter().for_each(|metric| check_from(&map, metric, &land(&map, 2), start, 20));
            check_crossing(&map, [start, Cell::new(35, 36)], 3, 2);
        }
    }
}

#[test]
fn walks_on_the_globe_cross_patches_poles_and_the_seam() {
    // Patches meet at multiples of 63.
    let cases =
        [(127, 126, 1.0), (126, 190, 0.998), (64, 127, 0.7), (190, 63, 0.9), (130, 2, 0.99)];
    for (seed, (rows, cols, share)) in (0..).zip(cases) {
        let latitude = |row: f64| 90.0 - 180.0 * row / f64::from(rows);
        let earth =
            Globe::new(6_378_137.0, 0.003, rows, 360.0 / f64::from(cols), latitude).unwrap();
        let metric = Metric::Euclidean(Ground::globe(earth));
        for connectivity in [Connectivity::Four, Connectivity::Eight] {
            for wrap in [false, true] {
                let map = shapes::noise(rows, cols, share, 1, seed).with(connectivity, wrap);
                let start = map.land().find(|cell| cell.row == 63 && cell.col % 63 == 0);
                let start = start.or(map.land().next()).unwrap();
                check_from(&map, &metric, &land(&map, 2), start, 25);
            }
        }
    }
}

#[test]
fn near_ends_may_need_a_long_way_round() {
    // A wall three cells thick, between ends that lie on either side of the seam or far from it.
    for (wall, wrap) in [(200, false), (399, true), (0, true)] {
        for length in [10, 60, 140, 300] {
            let is_wall = |row, col| (col + 400 - wall) % 400 < 3 && row < length;
            let map = Map::from_fn(300, 400, |row, col| !is_wall(row, col))
                .with(Connectivity::Four, wrap);
            check_crossing(
                &map,
                [Cell::new(2, (wall + 398) % 400), Cell::new(3, (wall + 5) % 400)],
                2,
                1,
            );
        }
    }
}

#[test]
fn a_goal_just_over_the_seam_is_reached() {
    let map = shapes::noise(65, 64, 0.5, 1, 3).with(Connectivity::Four, true);
    for row in 22..38 {
        check_crossing(&map, [Cell::new(30, 50), Cell::new(row, 0)], 2, 1);
    }
}

#[test]
fn long_walks_cross_few_walls_or_many() {
    let cases = [
        (260, 0.9, 2),
        (260, 0.66, 3),
        (260, 0.6, 9),
        (120, 0.2, 126),
        (120, 0.2, 127),
        (130, 0.1, 170),
    ];
    for (seed, (side, land, cross)) in (0..).zip(cases) {
        for connectivity in [Connectivity::Four, Connectivity::Eight] {
            let (side, land) = if connectivity == Connectivity::Four {
                (side, land)
            } else {
                (side + 40, land * 0.65)
            };
            let map = shapes::noise(side, side, land, 1, seed).with(connectivity, false);
            check_crossing(&map, [Cell::new(1, 0), Cell::new(side - 1, side - 3)], cross, 2);
        }
    }
}

#[test]
fn one_wall_fewer_than_needed_leaves_no_walk() {
    for seed in 0..24 {
        let connectivity = if seed % 2 == 0 { Connectivity::Four } else { Connectivity::Eight };
        let map = shapes::noise(60, 70, 0.25, 1, seed).with(connectivity, seed % 3 == 0);
        let ends = [Cell::new(25, 2), Cell::new(27 + seed as u32 % 9, 12)];
        let needed = (0..).find(|&cross| crossings::fewest_steps(&map, ends, cross).is_some());
        for cross in needed.unwrap().max(2) - 1..=needed.unwrap() {
            check_crossing(&map, ends, cross, 2);
        }
    }
}

#[test]
fn any_number_of_crossings_is_allowed() {
    let sea = land(&Map::from_fn(300, 200, |_, _| false), 1);
    let length = |cross| {
        path_lengths(&sea, &Metric::Steps, &[(Cell::new(0, 0), Cell::new(299, 199))], cross)
            .unwrap()[0]
    };
    assert_eq!([498, 499, u64::MAX].map(length), [f64::INFINITY, 498.0, 498.0]);
}

#[test]
fn thin_cells_keep_their_lengths() {
    let map = shapes::noise(40, 70, 0.8, 1, 5);
    for (width, height) in [(1e-6, 1.0), (1e20, 1e-20)] {
        let metric = Metric::Euclidean(Ground::plane(width, height, "m").unwrap());
        check_from(&map, &metric, &land(&map, 1), Cell::new(20, 30), 50);
    }
}

#[test]
fn wrong_calls_name_their_cause() {
    let (islands, inside) = (land(&Map::drawn("111/111"), 1), Cell::new(1, 2));
    let off_map =
        path_lengths(&islands, &Metric::Steps, &[(inside, inside), (inside, Cell::new(2, 0))], 0);
    let crossing = path(&islands, &Metric::Euclidean(Ground::default()), inside, inside, 1);
    for (error, cause) in [
        (
            off_map.unwrap_err(),
            "query 2: the goal (2, 0) is off the map, which has 2 rows and 3 columns",
        ),
        (crossing.unwrap_err(), "--cross above 0 works only with --metric steps"),
    ] {
        assert!(error.is_wrong_call() && error.to_string().starts_with(cause), "{error}");
    }
}
