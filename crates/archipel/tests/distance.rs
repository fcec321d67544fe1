//! Distance maps against a search of every land cell.

use archipel::*;
use archipel_testkit::{Map, distances, shapes, strategies};
use proptest::prelude::*;

/// The distances and islands, written `rows` rows at a time. The distances alone must be the same.
fn measure(map: &Map, metric: &Metric, rows: usize, threads: usize) -> (Vec<f64>, Vec<u32>) {
    fn fill<T: Distance + Into<f64>>(
        from: &DistanceMap,
        map: &Map,
        rows: usize,
        nearest: &mut [u32],
    ) -> Vec<f64> {
        let mut values: Vec<T> = bytemuck::cast_vec(vec![0xdead_beef_u32; map.values.len()]);
        let cells = rows * map.grid.cols as usize;
        let mut nearest = nearest.chunks_mut(cells);
        for (first_row, values) in (0..).step_by(rows).zip(values.chunks_mut(cells)) {
            from.fill(first_row, values, nearest.next()).unwrap();
        }
        values.into_iter().map(Into::into).collect()
    }
    let fill = if matches!(metric, Metric::Steps) { fill::<u32> } else { fill::<f32> };
    let islands = map.islands(threads);
    let mut nearest = vec![u32::MAX; map.values.len()];
    let lengths =
        fill(&DistanceMap::with_nearest(&islands, metric).unwrap(), map, rows, &mut nearest);
    let land = map.islands_in_strips(&Rules { grouping: Grouping::Whole, ..map.rules() }, 9, 1);
    let alone =
        fill(&DistanceMap::new(&land, metric).unwrap(), map, map.grid.rows as usize, &mut []);
    assert!(alone == lengths, "the distances depend on how they are asked for");
    (lengths, nearest)
}

/// Checks about `samples` cells, spread over the map.
fn check(map: &Map, metric: &Metric, rows: usize, threads: usize, samples: usize) {
    let (lengths, nearest) = measure(map, metric, rows, threads);
    let labels = map.labels();
    let (tolerance, exact_ties) = match metric {
        Metric::Steps => (0.0, true),
        Metric::Euclidean(ground) => match *ground.surface() {
            Surface::Plane { width: 1.0 | 4.0 | 10.0, .. } => (0.0, true),
            Surface::Plane { .. } => (1e-7, false),
            Surface::Globe(_) | Surface::Projected(_) => (1e-3, false),
        },
    };
    let stride = (map.values.len() / samples.max(1)) | 1;
    for cell in map.cells().step_by(stride) {
        let to_islands = distances::to_islands(map, metric, &labels, cell);
        let least = to_islands.iter().copied().fold(f64::INFINITY, f64::min);
        let (length, island) = (lengths[map.index(cell)], nearest[map.index(cell)] as usize);
        if exact_ties {
            let lowest = to_islands.iter().position(|&other| other == least).unwrap() + 1;
            assert_eq!((length, island), (f64::from(least as f32), lowest), "at {cell}");
        } else {
            let slack = tolerance * least + 1e-6;
            assert!((length - least).abs() <= slack, "at {cell}: {length}, not {least}");
            assert!(to_islands[island - 1] - least <= slack, "at {cell}: island {island}");
        }
    }
}

/// As many cells as can be checked in a few milliseconds.
fn affordable(map: &Map, metric: &Metric) -> usize {
    let on_globe = matches!(metric, Metric::Euclidean(ground) if matches!(ground.surface(), Surface::Globe(_)));
    let pair = if on_globe { 100 } else { 1 };
    400_000 / (map.land().count() * pair + map.values.len() / 4 + 1)
}

/// Maps of several bands, from a few specks of land to noise.
fn tall_maps() -> impl Strategy<Value = (Map, Metric)> {
    let density = prop_oneof![0.0..0.002, 0.0..0.05, 0.3..0.9];
    (129..420u32, 1..90u32, density, any::<(u64, [bool; 3])>())
        .prop_map(|(rows, cols, density, (seed, [eight, wrap, smooth]))| {
            let map = match smooth {
                true => shapes::blobs(rows, cols, 5, 2, seed),
                false => shapes::noise(rows, cols, density, 2, seed),
            };
            map.with(if eight { Connectivity::Eight } else { Connectivity::Four }, wrap)
        })
        .prop_flat_map(|map| (Just(map.clone()), strategies::metrics(map.grid)))
}

proptest! {
    #![proptest_config(strategies::config(400))]

    #[test]
    fn equals_brute_force(
        (map, metric) in prop_oneof![strategies::measured_maps(40), tall_maps()],
        rows in prop_oneof![Just(128), Just(1000), 20..200usize],
        threads in 1..4usize,
    ) {
        prop_assume!(map.land().next().is_some());
        check(&map, &metric, rows, threads, affordable(&map, &metric));
    }
}

fn globe(rows: u32, column_degrees: f64, latitude: impl Fn(f64) -> f64) -> Metric {
    let globe = Globe::new(6_378_137.0, 1.0 / 298.257_223_563, rows, column_degrees, latitude);
    Metric::Euclidean(Ground::globe(globe.unwrap()))
}

#[test]
fn holds_its_accuracy_at_the_antipodes() {
    // A belt round the equator, where a geodesic may go over a pole rather than along the belt.
    for (degrees, land) in [(0.1, vec![(70, 0)]), (0.25, vec![(70, 5), (64, 1), (75, 0), (70, 9)])]
    {
        let map =
            Map::from_fn(141, (360.0 / degrees) as u32, |row, col| land.contains(&(row, col)));
        let (map, metric) =
            (map.with(Connectivity::Four, true), globe(141, degrees, |row| (70.5 - row) * degrees));
        let (lengths, _) = measure(&map, &metric, 141, 2);
        for cell in map.cells().filter(|cell| cell.col.abs_diff(map.grid.cols / 2) < 20) {
            let to = |&(row, col)| distances::between(&map, &metric, cell, Cell::new(row, col));
            let least = land.iter().map(to).fold(f64::INFINITY, f64::min);
            assert!((lengths[map.index(cell)] / least - 1.0).abs() < 1e-3, "at {cell}");
        }
    }
}

#[test]
fn finds_land_over_the_poles_and_on_repeated_meridians() {
    // Rows centred on both poles, and columns on both 180° meridians, or nearly.
    for (cols, degrees) in [(37, 10.0), (52, 7.0), (36, 10.3)] {
        let map = shapes::noise(19, cols, 0.03, 1, cols.into());
        check(&map, &globe(19, degrees, |row| 95.0 - 10.0 * row), 19, 1, usize::MAX);
    }
}

#[test]
fn low_wide_maps_are_exact_across_their_bands() {
    let map = shapes::noise(21, 33_000, 0.0003, 1, 4);
    for metric in [Metric::Euclidean(Ground::default()), globe(21, 0.001, |row| 50.0 - row / 20.0)]
    {
        check(&map, &metric, 13, 2, 40);
    }
}

#[test]
fn is_exact_past_the_range_of_small_numbers() {
    let metric = Metric::Euclidean(Ground::default());
    for (rows, cols) in [(3, 9000), (3, 46_000), (3, 70_000), (70_000, 3)] {
        let map = Map::from_fn(rows, cols, |row, col| matches!((row, col), (0, 2) | (2, 0)));
        check(&map, &metric, rows as usize, 2, 40);
    }
}

#[test]
fn a_map_without_land_is_refused() {
    for map in [Map::drawn("00/00"), Map::from_fn(0, 0, |_, _| false)] {
        let error = DistanceMap::new(&map.islands(1), &Metric::Steps).unwrap_err();
        assert!(error.to_string().contains("no land") && !error.is_wrong_call());
    }
}
