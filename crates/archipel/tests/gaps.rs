//! Bridges, the table of islands and links, against brute force.

use archipel::*;
use archipel_testkit::{
    Map,
    gaps::{Gaps, bridge_by_first_contact},
    projections::Projection,
    shapes, strategies,
};
use proptest::{prelude::*, test_runner::TestRunner};

fn cases(side: u32) -> impl Strategy<Value = (Map, Metric, GapRule)> {
    (strategies::measured_maps(side), any::<[bool; 2]>()).prop_map(|((map, metric), [edges, any_class])| {
        // Between edges on the globe, the reference is slow.
        let edges = edges && matches!(&metric, Metric::Euclidean(ground)
            if matches!(ground.surface(), Surface::Plane { .. }) || map.grid.rows * map.grid.rows * map.grid.cols < 300);
        (map, metric, GapRule { between: if edges { Between::Edges } else { Between::Centres }, any_class, same_class: true })
    })
}

fn ends(table: &Table, row: usize) -> [Cell; 2] {
    let at = |name| table.ints(name).unwrap()[row] as u32;
    [Cell::new(at("from_row"), at("from_col")), Cell::new(at("to_row"), at("to_col"))]
}

fn pairs(table: &Table, gaps: &Gaps) -> Vec<(u32, u32)> {
    let pair = |row| {
        let islands = ["island_a", "island_b"].map(|name| table.ints(name).unwrap()[row] as u32);
        gaps.check(islands, table.floats("gap").unwrap()[row], ends(table, row));
        islands.into()
    };
    let pairs: Vec<(u32, u32)> = (0..table.rows()).map(pair).collect();
    assert!(pairs.is_sorted_by(|a, b| a < b) && pairs.iter().all(|(a, b)| a < b));
    pairs
}

fn check_gaps(map: &Map, metric: &Metric, rule: GapRule, share: f64) {
    let (islands, gaps) = (map.islands(2), Gaps::new(map, metric, rule));
    let (table, least) = (island_table(&islands, metric, rule).unwrap(), gaps.least());
    for (row, island) in (1..=islands.count()).enumerate() {
        let (nearest, gap) =
            (table.ints("nearest").unwrap()[row], table.floats("gap").unwrap()[row]);
        match least[island as usize] {
            None => {
                assert!(nearest == 0 && gap.is_nan() && table.ints("to_col").unwrap()[row] == -1)
            }
            Some(least) => {
                assert!(gaps.agree(gap, least), "island {island}: {gap}, not {least}");
                gaps.check([island, nearest as u32], gap, ends(&table, row));
            }
        }
    }
    match bridge(&islands, metric, rule).unwrap() {
        Some(bridge) => gaps.check_bridge(&bridge),
        None => assert!(least[0].is_none()),
    }

    let distance =
        gaps.pairs.values().nth((share * gaps.pairs.len() as f64) as usize).map_or(1.0, |&gap| gap);
    let listed = pairs(&links(&islands, metric, rule, Links::Within(distance)).unwrap(), &gaps);
    let on_plane = !matches!(metric, Metric::Euclidean(ground) if matches!(ground.surface(), Surface::Globe(_)));
    for (pair, &gap) in &gaps.pairs {
        if !gaps.agree(gap, distance) || (on_plane && gap == distance) {
            assert_eq!(
                listed.binary_search(pair).is_ok(),
                gap <= distance,
                "{pair:?} at {gap}, within {distance}"
            );
        }
    }

    let tree = pairs(&links(&islands, metric, rule, Links::Spanning).unwrap(), &gaps);
    let (total, count) = gaps.spanning();
    assert_eq!((tree.len(), gaps.without_loops(tree.iter().copied()).len()), (count, count));
    assert!(gaps.agree(tree.iter().map(|pair| gaps.pairs[pair]).sum(), total));
}

proptest! {
    #![proptest_config(strategies::config(500))]

    #[test]
    fn gaps_equal_brute_force((map, metric, rule) in cases(18), share in 0.0..1.0) {
        check_gaps(&map, &metric, rule, share);
    }

    #[test]
    fn sizes_and_bounds_equal_brute_force((map, metric, rule) in cases(40)) {
        let (table, (labels, count)) = (island_table(&map.islands(2), &metric, rule)?, map.labels());
        let value = |name, row: usize| table.floats(name).map_or_else(|| table.ints(name).unwrap()[row] as f64, |floats| floats[row]);
        let shape = |row| match &metric {
            Metric::Steps => Ground::default().cell_shape(row),
            Metric::Euclidean(ground) => ground.cell_shape(row),
        };
        for (row, island) in (1..=count).enumerate() {
            let cells: Vec<Cell> = map.land().filter(|&cell| labels[map.index(cell)] == island).collect();
            let outline = |&cell: &Cell| -> f64 {
                let CellShape { top, bottom, side, .. } = shape(cell.row);
                [(-1, 0, top), (1, 0, bottom), (0, -1, side), (0, 1, side)].into_iter()
                    .filter(|&(down, right, _)| map.offset(cell, down, right).is_none_or(|next| labels[map.index(next)] != island))
                    .map(|(_, _, length)| length).sum()
            };
            // Columns are counted from one that the island leaves free, if the map wraps.
            let cols = map.grid.cols;
            let free = (0..cols).find(|&col| map.grid.wrap && cells.iter().all(|cell| cell.col != col)).unwrap_or(0);
            let turned: Vec<u32> = cells.iter().map(|cell| cell.col + if cell.col < free { cols } else { 0 }).collect();
            let mean = |sum: u32| f64::from(sum) / cells.len() as f64;
            let expected = [
                ("island", island.into()),
                ("class", map.at(cells[0]).into()),
                ("cells", cells.len() as f64),
                ("area", cells.iter().map(|cell| shape(cell.row).area).sum()),
                ("perimeter", cells.iter().map(outline).sum()),
                ("min_row", cells[0].row.into()),
                ("max_row", cells[cells.len() - 1].row.into()),
                ("min_col", (turned.iter().min().unwrap() % cols).into()),
                ("max_col", (turned.iter().max().unwrap() % cols).into()),
                ("centroid_row", mean(cells.iter().map(|cell| cell.row).sum())),
                ("centroid_col", mean(turned.iter().sum()) % f64::from(cols)),
            ];
            for (name, expected) in expected {
                prop_assert!((value(name, row) - expected).abs() <= 1e-8 * (expected + 1.0), "{} of {}: {}, not {}", name, island, value(name, row), expected);
            }
        }
    }
}

proptest! {
    #![proptest_config(strategies::config(12))]

    #[test]
    fn gaps_across_many_slabs_equal_brute_force(
        (map, metric) in (any::<(u64, [bool; 2])>(), 1..4u8).prop_flat_map(|((seed, [eight, wrap]), classes)| {
            let connectivity = if eight { Connectivity::Eight } else { Connectivity::Four };
            let map = shapes::noise(100, 24 + seed as u32 % 8, 0.3, classes, seed).with(connectivity, wrap);
            (Just(map.clone()), strategies::metrics(map.grid))
        })
    ) {
        check_gaps(&map, &metric, GapRule { same_class: true, ..GapRule::default() }, 0.0);
    }

    #[test]
    fn threads_do_not_change_the_output(seed: u64, density in 0.05..0.7, classes in 1..4u8, wrap: bool) {
        let map = shapes::noise(400, 330, density, classes, seed).with(Connectivity::Four, wrap);
        let [one, four] = [1, 4].map(|threads| {
            let (islands, metric, rule) = (map.islands(threads), Metric::Steps, GapRule::default());
            let mut tables = [Links::Within(2.0), Links::Spanning].map(|which| links(&islands, &metric, rule, which).unwrap()).to_vec();
            tables.push(island_table(&islands, &metric, rule).unwrap());
            (bridge(&islands, &metric, rule).unwrap().unwrap(), tables)
        });
        prop_assert!(one == four);
        // The bridge stops early, yet is the first of all the islands' gaps.
        let (bridge, table) = (one.0, &one.1[2]);
        let key = |row| {
            let [from, to] = ends(table, row);
            (table.floats("gap").unwrap()[row] as u32, from.row, map.grid.col_offset(from.col, to.col).abs(), from, to)
        };
        let (_, _, _, from, to) = (0..table.rows()).map(key).min().unwrap();
        prop_assert_eq!([from, to], [bridge.ends[0].min(bridge.ends[1]), bridge.ends[0].max(bridge.ends[1])]);
        prop_assert_eq!(table.ints("cells").unwrap().iter().sum::<i64>(), map.land().count() as i64);
    }
}

#[test]
fn named_shapes_and_their_seas_equal_brute_force() {
    for (_, map) in shapes::named(25) {
        let both = Map { values: map.values.iter().map(|value| value + 1).collect(), ..map };
        for any_class in [false, true] {
            check_gaps(
                &both,
                &Metric::Steps,
                GapRule { any_class, same_class: true, ..GapRule::default() },
                0.5,
            );
        }
    }
}

#[test]
fn random_maps_catch_stopping_at_first_contact() {
    let outcome = TestRunner::new(strategies::config(500)).run(&strategies::maps(18), |map| {
        let map = Map { values: map.values.iter().map(|&value| value.min(1)).collect(), ..map };
        let least = Gaps::new(&map, &Metric::Steps, GapRule::default()).least()[0];
        prop_assert_eq!(bridge_by_first_contact(&map).map(f64::from), least);
        Ok(())
    });
    assert!(outcome.is_err());
    let map = Map::drawn("10001/00000/00000/00000/11001");
    assert_eq!(bridge_by_first_contact(&map), Some(3));
    assert_eq!(
        bridge(&map.islands(1), &Metric::Steps, GapRule::default()).unwrap().unwrap().length,
        2.0
    );
}

#[test]
fn a_distance_is_met_despite_rounding_and_must_not_be_negative() {
    let (islands, rule) = (Map::drawn("1001").islands(1), GapRule::default());
    let tenths = Metric::Euclidean(Ground::plane(0.1, 0.1, "m").unwrap());
    assert_eq!(links(&islands, &tenths, rule, Links::Within(0.3)).unwrap().rows(), 1);
    assert_eq!(links(&islands, &tenths, rule, Links::Within(f64::INFINITY)).unwrap().rows(), 1);
    assert!(links(&islands, &tenths, rule, Links::Within(-1.0)).unwrap_err().is_wrong_call());
}

#[test]
fn links_between_long_coasts_are_their_bridges_whatever_the_reach() {
    let stripes = Map::from_fn(300, 40, |row, col| col % 9 < 2 || (row % 70, col % 9) == (5, 5));
    let bands = Map::from_fn(150, 150, |row, col| (row + col) % 37 < 4);
    let rings = Map::from_fn(140, 140, |row, col| row.abs_diff(70).max(col.abs_diff(70)) % 11 == 0);
    for map in [stripes.clone().with(Connectivity::Eight, true), stripes, bands, rings] {
        let (islands, Grid { rows, cols, .. }) = (map.islands(2), map.grid);
        let sheared = Projection::Sinusoidal.region(rows, cols, [1.8, 0.62], 1.0).ground();
        for metric in
            [Metric::Steps, Metric::Euclidean(Ground::default()), Metric::Euclidean(sheared)]
        {
            let within =
                |reach| find_links(&islands, &metric, GapRule::default(), Links::Within(reach));
            let all = within(f64::INFINITY).unwrap();
            assert_eq!(all.len() as u32, islands.count() * (islands.count() - 1) / 2);
            for link in all.iter().step_by(all.len() / 25 + 1) {
                let two = islands.retain(&|island| link.islands.contains(&island)).unwrap();
                let bridge = bridge(&two, &metric, GapRule::default()).unwrap().unwrap();
                assert_eq!((link.gap, link.ends), (bridge.length, bridge.ends));
            }
            for reach in [10.0, 30.0, 110.0] {
                let near: Vec<_> = all.iter().copied().filter(|link| link.gap <= reach).collect();
                assert_eq!(within(reach).unwrap(), near);
            }
        }
    }
}

#[test]
fn a_repeated_meridian_counts_once() {
    let world = |cols| {
        let globe = Globe::new(6_378_137.0, 0.003, 18, 10.0, |row| 90.0 - 10.0 * row).unwrap();
        let map = Map::from_fn(18, cols, |row, col| {
            matches!((row, col % 36), (3..6, 0 | 35) | (9, 1 | 34))
        });
        let islands = map.with(Connectivity::Four, true).islands(1);
        island_table(&islands, &Metric::Euclidean(Ground::globe(globe)), GapRule::default())
            .unwrap()
    };
    let (once, twice) = (world(36), world(37));
    for column in ["area", "perimeter", "gap"] {
        let [once, twice] = [&once, &twice].map(|table| table.floats(column).unwrap());
        assert!(once.len() == 3 && once.iter().zip(twice).all(|(a, b)| (a / b - 1.0).abs() < 1e-9));
    }
}
