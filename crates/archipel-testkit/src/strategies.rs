//! Random maps and metrics for property tests.

use archipel::{Connectivity, Globe, Grid, Ground, Metric};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{Map, shapes};

/// So many cases from a fixed seed. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` override both.
pub fn config(cases: u32) -> ProptestConfig {
    proptest::test_runner::contextualize_config(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2146),
        failure_persistence: None,
        ..ProptestConfig::default()
    })
}

/// Noise of every density and blobs, of one class or several, under any connectivity and wrap.
/// Sizes are up to `side` square, or thin, or a few rows around a multiple of 64 wide.
pub fn maps(side: u32) -> impl Strategy<Value = Map> {
    let size = prop_oneof![
        4 => (1..=side, 1..=side),
        1 => (1..=2u32, 1..=4 * side),
        1 => (1..=4 * side, 1..=3u32),
        1 => (1..=side / 4 + 1, prop_oneof![62..=66u32, 127..=129u32]),
    ];
    let density = prop_oneof![0.0..0.08, 0.0..1.0, 0.4..0.7, 0.9..1.01];
    let classes = prop_oneof![3 => Just(1), 1 => Just(2), 1 => 3..=9u8];
    (size, density, classes, any::<(u64, [bool; 3])>()).prop_map(
        |((rows, cols), density, classes, (seed, [eight, wrap, smooth]))| {
            let map = if smooth && seed % 2 == 0 {
                shapes::blobs(rows, cols, 2 + (density * 20.0) as u32, classes, seed)
            } else {
                shapes::noise(rows, cols, density, classes, seed)
            };
            map.with(if eight { Connectivity::Eight } else { Connectivity::Four }, wrap)
        },
    )
}

/// Steps, square and oblong cells, and globes from a few kilometres to pole-to-pole, for `grid`.
pub fn metrics(grid: Grid) -> impl Strategy<Value = Metric> {
    let plane = |(width, height)| Metric::Euclidean(Ground::plane(width, height, "m").unwrap());
    let latitudes = prop_oneof![
        Just((90.0, -90.0)),
        (80.0..89.9).prop_map(|south| (90.0, south)),
        (-89.0..89.0, -1.0..1.0).prop_map(|(from, rise): (f64, f64)| (from, from + rise)),
        (-90.0..90.0, -90.0..90.0),
    ];
    let longitudes = prop_oneof![0.01..2.0, 2.0..360.0];
    let globe = move |((first, last), span): ((f64, f64), f64)| {
        let column = if grid.wrap { 360.0 } else { span } / f64::from(grid.cols);
        let latitude = |row: f64| first + (last - first) * row / f64::from(grid.rows);
        let globe = Globe::new(6_378_137.0, 1.0 / 298.257_223_563, grid.rows, column, latitude);
        Metric::Euclidean(Ground::globe(globe.unwrap()))
    };
    prop_oneof![
        3 => Just(Metric::Steps),
        2 => Just(Metric::Euclidean(Ground::default())),
        2 => prop_oneof![Just((10.0, 40.0)), Just((4.0, 3.0)), (0.1..9.0, 0.1..9.0)].prop_map(plane),
        2 => (latitudes, longitudes).prop_map(globe),
    ]
}

/// A map from [`maps`] with a metric from [`metrics`].
pub fn measured_maps(side: u32) -> impl Strategy<Value = (Map, Metric)> {
    maps(side).prop_flat_map(|map| (Just(map.clone()), metrics(map.grid)))
}
