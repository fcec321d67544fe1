//! Distances inside islands, depths and cores, against a search of every cell.

use archipel::*;
use archipel_testkit::{Map, distances, shapes, strategies};
use proptest::prelude::*;

fn inside(islands: &Islands, metric: &Metric) -> Result<Vec<f64>> {
    let (map, mut bits) =
        (DistanceMap::inside(islands, metric)?, vec![7; islands.grid().cells() as usize]);
    DistanceRows::fill(&map, 0, &mut bits, None)?;
    let value =
        |bits: u32| if map.is_in_steps() { bits.into() } else { f32::from_bits(bits).into() };
    Ok(bits.into_iter().map(value).collect())
}

fn check(map: &Map, islands: &Islands, metric: &Metric, edge_share: f64) {
    let labels = islands.labels().unwrap();
    if labels.iter().all(|&label| label == 1) {
        assert!(inside(islands, metric).unwrap_err().to_string().contains("fills the map"));
        assert_eq!(interiors(islands, metric, 1.0).unwrap()[0].depth, None);
        return;
    }
    let lengths = inside(islands, metric).unwrap();
    let on_globe = matches!(metric.ground().map(Ground::surface), Some(Surface::Globe(_)));
    let samples = if on_globe { 10_000 } else { 1_000_000 } / labels.len() + 1;
    for cell in map.cells().step_by((labels.len() / samples) | 1) {
        let label = labels[map.index(cell)];
        let others = map.cells().filter(|other| labels[map.index(*other)] != label);
        let to_others = others.map(|other| distances::between(map, metric, cell, other));
        let truth = if label == 0 { 0.0 } else { to_others.fold(f64::INFINITY, f64::min) };
        let (length, slack) = (lengths[map.index(cell)], if on_globe { 2e-3 } else { 1e-7 });
        assert!(
            (length - truth).abs() <= slack * truth + 1e-9 + if on_globe { 1.0 } else { 0.0 },
            "at {cell}: {length}, not {truth}"
        );
    }

    let edge = f64::from((edge_share * lengths.iter().copied().fold(0.0, f64::max)) as f32);
    let mut expected = vec![(0.0, Cell::default(), 0.0); islands.count() as usize];
    for cell in map.land() {
        let (length, label) = (lengths[map.index(cell)], labels[map.index(cell)]);
        let (depth, deepest, core) = &mut expected[label as usize - 1];
        if length > *depth || (*depth == 0.0 && labels[map.index(*deepest)] != label) {
            (*depth, *deepest) = (length, cell);
        }
        if length > edge {
            *core += metric.ground().map_or(1.0, |ground| ground.cell_shape(cell.row).area);
        }
    }
    for (found, (depth, cell, core)) in
        interiors(islands, metric, edge).unwrap().iter().zip(expected)
    {
        assert_eq!(found.depth, Some((depth, cell)));
        assert!((found.core - core).abs() <= 1e-9 * core, "a core of {}, not {core}", found.core);
    }
}

fn tall_maps() -> impl Strategy<Value = (Map, Metric)> {
    (129..300u32, 1..80u32, any::<(u64, [bool; 3])>())
        .prop_map(|(rows, cols, (seed, [eight, wrap, full]))| {
            let mut map = shapes::blobs(rows, cols, 30, 3, seed);
            map.values.iter_mut().for_each(|value| *value += u8::from(full));
            map.with(if eight { Connectivity::Eight } else { Connectivity::Four }, wrap)
        })
        .prop_flat_map(|map| (Just(map.clone()), strategies::metrics(map.grid)))
}

proptest! {
    #![proptest_config(strategies::config(300))]

    #[test]
    fn equals_brute_force(
        (map, metric) in prop_oneof![3 => strategies::measured_maps(30), 1 => tall_maps()],
        (as_objects, threads, edge_share) in (any::<bool>(), 1..4usize, 0.0..1.0),
    ) {
        let islands = map.islands(threads);
        let islands = if as_objects { islands.into_objects().unwrap() } else { islands };
        check(&map, &islands, &metric, edge_share);
    }
}

#[test]
fn stripes_that_reach_both_borders_are_measured_across() {
    for drawn in ["11122/11122/11122", "111/111/222", "1/1/0", "000/000"] {
        for metric in [
            Metric::Steps,
            Metric::Euclidean(Ground::plane(3.0, 2.0, "m").unwrap()),
            Metric::Euclidean(Ground::default()),
        ] {
            let map = Map::drawn(drawn);
            check(&map, &map.islands(1), &metric, 0.5);
        }
    }
}

#[test]
fn misuse_of_a_distance_map_is_a_wrong_call() {
    let islands = Map::drawn("100/001").islands(1);
    let map = DistanceMap::new(&islands, &Metric::Steps).unwrap();
    let results = [
        map.fill(0, &mut [0f32; 6], None),
        map.fill(0, &mut [0u32; 5], None),
        map.fill(1, &mut [0u32; 6], None),
        map.fill(0, &mut [0u32; 6], Some(&mut [0; 6])),
        DistanceMap::with_nearest(&islands, &Metric::Steps).unwrap().fill(0, &mut [0u32; 6], None),
    ];
    assert!(results.into_iter().all(|result| result.unwrap_err().is_wrong_call()));
}
