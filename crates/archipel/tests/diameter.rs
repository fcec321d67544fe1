//! Diameters against a search from every cell.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use archipel::*;
use archipel_testkit::{
    Map, shapes, strategies,
    walks::{Walker, check_walk, same_length},
};
use proptest::prelude::*;

fn plane(width: f64, height: f64) -> Metric {
    Metric::Euclidean(Ground::plane(width, height, "m").unwrap())
}

fn globe(grid: Grid) -> Metric {
    let latitude = |row: f64| 80.0 - 110.0 * row / f64::from(grid.rows);
    let column = 360.0 / f64::from(grid.cols);
    Metric::Euclidean(Ground::globe(
        Globe::new(6_378_137.0, 0.003, grid.rows, column, latitude).unwrap(),
    ))
}

/// A map under each connectivity and wrap.
fn variants(map: &Map) -> impl Iterator<Item = Map> {
    let rules = [Connectivity::Four, Connectivity::Eight].map(|rule| [(rule, false), (rule, true)]);
    rules.into_iter().flatten().map(|(connectivity, wrap)| map.clone().with(connectivity, wrap))
}

/// Whether walks that tie do so in any arithmetic, so that the reference finds the same ends.
fn ties_exactly(metric: &Metric) -> bool {
    match metric {
        Metric::Steps => true,
        Metric::Euclidean(ground) => {
            matches!(*ground.surface(), Surface::Plane { width, height } if width.fract() + height.fract() == 0.0)
        }
    }
}

fn assert_exact(map: &Map, metric: &Metric, threads: usize) {
    let (islands, walker) = (map.islands(threads), Walker::new(map, metric));
    let (found, expected) = (diameters(&islands, metric).unwrap(), walker.diameters());
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        assert!(same_length(found.length, expected.length), "{found:?} {expected:?} {map:?}");
        let apart = walker.lengths_from(found.ends[0])[map.index(found.ends[1])];
        assert!(same_length(found.length, apart) && found.ends.is_sorted());
        if ties_exactly(metric) {
            assert_eq!(found.ends, expected.ends, "{map:?}");
        }
    }

    let Some(longest) = diameter(&islands, metric).unwrap() else {
        return assert!(found.is_empty());
    };
    let Diameter { length, island, ends, cells, .. } = longest;
    assert_eq!(found[island as usize - 1], IslandDiameter { length, ends });
    assert!(found.iter().all(|other| other.length < length || same_length(other.length, length)));
    if ties_exactly(metric) {
        assert!(found[..island as usize - 1].iter().all(|earlier| earlier.length < length));
    }
    check_walk(map, metric, &cells, ends, length).unwrap();
}

fn searches(map: &Map, metric: &Metric) -> usize {
    let mut count = 0;
    diameter_observed(&map.islands(1), metric, |_| count += 1).unwrap();
    count
}

proptest! {
    #![proptest_config(strategies::config(700))]

    #[test]
    fn equals_a_search_from_every_cell((map, metric) in strategies::measured_maps(14), threads in 1..4usize) {
        assert_exact(&map, &metric, threads);
    }
}

/// Bands of land all the way round, with any metric.
fn full_bands() -> impl Strategy<Value = (Map, Metric)> {
    (1..10u32, 1..16u32, 0..4usize).prop_flat_map(|(rows, cols, sea)| {
        let connectivity = [Connectivity::Four, Connectivity::Eight][sea % 2];
        let map =
            Map::from_fn(rows, cols, |row, _| row as usize != 2 * sea + 3).with(connectivity, true);
        (Just(map.clone()), strategies::metrics(map.grid))
    })
}

proptest! {
    #![proptest_config(strategies::config(200))]

    #[test]
    fn full_bands_are_exact((map, metric) in full_bands()) {
        assert_exact(&map, &metric, 1);
    }

    #[test]
    fn every_search_equals_dijkstra((map, metric) in strategies::measured_maps(90)) {
        let (islands, walker) = (map.islands(2), Walker::new(&map, &metric));
        let mut left = 6;
        let observed = diameter_observed(&islands, &metric, |search| {
            left -= 1;
            if left >= 0 {
                let expected = walker.lengths_from(search.source);
                assert_eq!(search.reached.len(), expected.iter().filter(|length| length.is_finite()).count());
                for (cell, length) in search.reached {
                    assert!((length - expected[map.index(cell)]).abs() <= 1e-9 * length + 1e-5, "{cell}");
                }
            }
        })?;
        prop_assert_eq!(observed, diameter(&islands, &metric)?);
    }
}

#[test]
fn hard_shapes_are_exact() {
    let mut maps = shapes::named(17);
    maps.push(("rectangle", Map::from_fn(8, 21, |_, _| true)));
    maps.push(("pillars", Map::from_fn(11, 20, |row, col| row % 2 == 0 || col % 2 == 0)));
    for map in maps.iter().flat_map(|(_, map)| variants(map)) {
        for metric in [Metric::Steps, plane(1.0, 1.0), plane(2.0, 7.0), globe(map.grid)] {
            assert_exact(&map, &metric, 2);
        }
    }
}

#[test]
fn open_land_on_a_finely_cut_globe_is_exact() {
    let maps =
        [shapes::ring(34), shapes::blobs(24, 40, 14, 1, 5), Map::from_fn(9, 70, |_, _| true)];
    for (top, step) in [(60.0, 0.1), (1.3, 0.1), (-40.0, 0.001)] {
        for map in &maps {
            let earth = Globe::new(6_378_137.0, 0.003, map.grid.rows, step, |row| top - step * row);
            assert_exact(map, &Metric::Euclidean(Ground::globe(earth.unwrap())), 2);
        }
    }
}

#[test]
fn a_band_that_takes_more_searches_than_are_kept_is_exact() {
    let map = shapes::noise(30, 70, 0.9, 1, 0).with(Connectivity::Eight, true);
    assert!(searches(&map, &Metric::Steps) > 30);
    assert_exact(&map, &Metric::Steps, 1);
}

#[test]
fn hard_shapes_take_few_searches() {
    let mut maps = shapes::named(128);
    maps.push(("rectangle", Map::from_fn(40, 301, |_, _| true)));
    for (name, map) in &maps {
        for map in variants(map).filter(|map| !map.grid.wrap || *name == "rectangle") {
            for metric in [Metric::Steps, plane(1.0, 1.0)] {
                let count = searches(&map, &metric);
                assert!(count <= 60, "{count} searches on {name}, {:?}, {metric:?}", map.grid);
            }
        }
    }
}

#[test]
fn a_whole_globe_takes_few_searches() {
    let map = Map::from_fn(45, 90, |_, _| true).with(Connectivity::Four, true);
    let sphere = Globe::new(1000.0, 0.0, 45, 4.0, |row| 90.0 - 4.0 * row).unwrap();
    assert!(searches(&map, &Metric::Euclidean(Ground::globe(sphere))) < 45);
}

#[test]
fn a_globe_with_a_few_cells_of_sea_takes_few_searches() {
    for (rows, land) in [(18, 0.995), (18, 0.97), (60, 0.9995), (60, 0.995)] {
        let step = 180.0 / f64::from(rows);
        let earth = Globe::new(6_378_137.0, 0.003, rows, step, |row| 90.0 - step * row).unwrap();
        let metric = Metric::Euclidean(Ground::globe(earth));
        let map = shapes::noise(rows, 2 * rows, land, 1, 2);
        assert!(map.values.contains(&0));
        for map in variants(&map) {
            assert!(searches(&map, &metric) < 60);
            if rows < 20 {
                assert_exact(&map, &metric, 2);
            }
        }
    }
}

#[test]
fn a_whole_globe_with_lakes_has_no_pair_farther_apart() {
    for (seed, (rows, land)) in (0..).zip([(24, 0.99), (25, 0.98), (110, 0.99)]) {
        let step = 180.0 / f64::from(rows);
        let earth = Globe::new(6_378_137.0, 0.003, rows, step, |row| 90.0 - step * row).unwrap();
        let metric = Metric::Euclidean(Ground::globe(earth));
        let map = shapes::noise(rows, 2 * rows, land, 1, seed).with(Connectivity::Four, true);
        if rows < 30 {
            assert_exact(&map, &metric, 2);
            continue;
        }
        let found = diameter(&map.islands(1), &metric).unwrap().unwrap();
        assert_eq!(Some(&found), diameter(&map.islands(2), &metric).unwrap().as_ref());
        let walker = Walker::new(&map, &metric);
        assert!(same_length(walker.farthest_from(found.ends[0]).1, found.length));
        for source in map.land().step_by(307) {
            assert!(walker.farthest_from(source).1 <= found.length * (1.0 + 1e-10));
        }
        assert!(searches(&map, &metric) < 100);
    }
}

#[test]
fn tiny_islands_of_one_shape_keep_their_own_ends_and_lengths() {
    for map in variants(&shapes::noise(40, 50, 0.3, 1, 8)) {
        for metric in [Metric::Steps, plane(2.0, 7.0), globe(map.grid)] {
            assert_exact(&map, &metric, 1);
        }
    }
}

#[test]
fn large_islands_give_one_answer_on_any_threads() {
    for map in [shapes::noise(230, 230, 0.7, 1, 5), shapes::noise(200, 300, 0.55, 1, 6)] {
        for map in variants(&map).filter(|map| !map.grid.wrap) {
            for metric in [Metric::Steps, plane(3.0, 2.0), globe(map.grid)] {
                let measure = |threads| {
                    let islands = map.islands(threads);
                    (
                        diameter(&islands, &metric).unwrap().unwrap(),
                        diameters(&islands, &metric).unwrap(),
                    )
                };
                let alone = measure(1);
                assert_eq!(alone, measure(3));
                let Diameter { length, ends, cells, .. } = alone.0;
                check_walk(&map, &metric, &cells, ends, length).unwrap();
            }
        }
    }
}

#[test]
fn two_sweeps_fall_short_of_the_reference() {
    let falls_short = |map: &Map| {
        let walker = Walker::new(map, &Metric::Steps);
        walker.two_sweeps().is_some_and(|length| length < walker.diameters()[0].length)
    };
    let map = Map::drawn("LLL/LLL/LWW");
    assert!(falls_short(&map));
    assert_eq!(diameter(&map.islands(1), &Metric::Steps).unwrap().unwrap().length, 4.0);

    let mut runner = proptest::test_runner::TestRunner::new(strategies::config(100));
    let caught = runner.run(&strategies::maps(8), |map| {
        prop_assert!(!falls_short(&map));
        Ok(())
    });
    assert!(caught.is_err(), "the random maps no longer tell two sweeps from the diameter");
}

#[test]
fn the_walk_checker_refuses_wrong_walks() {
    let (map, metric) = (Map::drawn("LL/WL"), plane(1.0, 1.0));
    let [start, corner, end] = [Cell::new(0, 0), Cell::new(0, 1), Cell::new(1, 1)];
    let check = |cells: &[Cell], length| check_walk(&map, &metric, cells, [start, end], length);
    assert!(check(&[start, corner, end], 2.0).is_ok());
    assert!(check(&[start, corner, end], 2.1).is_err());
    assert!(check(&[start, end], 2f64.sqrt()).is_err());
    assert!(check(&[start, corner], 1.0).is_err());
}

#[test]
fn extreme_cell_sizes_are_measured() {
    let islands = Map::drawn("LLLLL/WWWWW/LLLWW").islands(1);
    for (width, height) in [(1e-20, 1e20), (1e20, 1e-20), (1e-20, 1e-20), (30.0, 30.0)] {
        let longest = diameter(&islands, &plane(width, height)).unwrap().unwrap();
        assert_eq!((longest.island, longest.length), (1, 4.0 * width));
    }
}

#[test]
fn progress_adds_up_and_a_watcher_can_stop_it() {
    /// The total, the units done, and the units after which to stop.
    struct Counter(Arc<[AtomicU64; 3]>);
    impl Watcher for Counter {
        fn begin(&self, _: &'static str, total: Option<u64>) {
            self.0[0].store(total.unwrap_or(0), Relaxed);
            self.0[1].store(0, Relaxed);
        }
        fn advance(&self, units: u64) {
            self.0[1].fetch_add(units, Relaxed);
        }
        fn interrupted(&self) -> bool {
            self.0[1].load(Relaxed) > self.0[2].load(Relaxed)
        }
    }
    let map = shapes::percolation(300, 2);
    for each in [false, true] {
        let counts = Arc::new([0, 0, u64::MAX].map(AtomicU64::new));
        let work = Work::default().watched_by(Counter(counts.clone()));
        let mut source = ArraySource::new(&map.values[..], 300).unwrap();
        let islands = Islands::find(&mut source, &map.rules(), &work).unwrap();
        let measure = || {
            if each {
                diameters(&islands, &Metric::Steps).err()
            } else {
                diameter(&islands, &Metric::Steps).err()
            }
        };
        assert!(measure().is_none());
        let [total, done] = [0, 1].map(|index| counts[index].swap(0, Relaxed));
        assert!(total > 0 && done == total);
        counts[2].store(0, Relaxed);
        assert!(matches!(measure(), Some(Error::Interrupted)));
    }
}
