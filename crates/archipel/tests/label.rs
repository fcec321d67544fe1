//! Labelling against flood fill.

use archipel::*;
use archipel_testkit::{Map, shapes, strategies};
use proptest::prelude::*;

fn labels_of<'a>(
    cells: impl Into<Rows<'a>>,
    cols: usize,
    nodata: Option<f64>,
    rules: &Rules,
) -> Result<Vec<u32>> {
    let mut source = ArraySource::new(cells, cols)?.with_nodata(nodata.map(Number::Float));
    Islands::find(&mut source, rules, &Work::default())?.labels()
}

fn land(spec: &str) -> Rules {
    Rules { land: spec.parse().unwrap(), ..Rules::default() }
}

fn reclassed(map: &Map, class: impl Fn(u8) -> u8) -> Map {
    Map { grid: map.grid, values: map.values.iter().map(|&value| class(value)).collect() }
}

proptest! {
    #![proptest_config(strategies::config(1500))]

    #[test]
    fn equals_flood_fill(map in strategies::maps(40), height in 1..45usize, threads in 1..4usize) {
        let islands = map.islands_in_strips(&map.rules(), height, threads);
        let (labels, count) = map.labels();
        prop_assert_eq!((&islands.labels()?, islands.count()), (&labels, count));
        for cell in map.land() {
            let island = labels[map.index(cell)];
            prop_assert_eq!(islands.island_at(cell), Some(island));
            prop_assert_eq!(islands.class(island), map.at(cell).into());
        }
        let (members, mut repainted) = (islands.members()?, vec![0; labels.len()]);
        for island in 1..=count {
            prop_assert!(members.of(island).is_sorted_by_key(|run| (run.row, run.start)));
            for run in members.of(island) {
                repainted[map.index(Cell::new(run.row, run.start))..][..(run.end - run.start) as usize].fill(island);
            }
        }
        prop_assert_eq!(repainted, labels);
    }

    #[test]
    fn every_type_and_rule_equals_flood_fill(map in strategies::maps(24)) {
        let (cols, rules) = (map.grid.cols as usize, map.rules());
        let with_land = |spec: &str| Rules { land: spec.parse().unwrap(), ..map.rules() };
        let expected = |class: fn(u8) -> u8| reclassed(&map, class).labels().0;
        let signed: Vec<i16> = map.values.iter().map(|&value| -300 * i16::from(value)).collect();
        let wide: Vec<u64> = map.values.iter().map(|&value| u64::from(value) << 60).collect();
        let floats: Vec<f32> = map.values.iter().map(|&v| if v == 0 { f32::NAN } else { v.into() }).collect();
        prop_assert_eq!(labels_of(&signed[..], cols, None, &with_land("..-1"))?, expected(|v| v.min(1)));
        prop_assert_eq!(labels_of(&wide[..], cols, None, &rules)?, expected(|v| v));
        prop_assert_eq!(labels_of(&floats[..], cols, Some(2.0), &rules)?, expected(|v| if v == 2 { 0 } else { v }));
        prop_assert_eq!(labels_of(&floats[..], cols, None, &with_land("nan,3"))?, expected(|v| [0, 3].contains(&v).into()));
        prop_assert_eq!(labels_of(&signed[..], cols, Some(-600.0), &with_land("..-1"))?, expected(|v| (v != 0 && v != 2).into()));
        let odd: Vec<String> = (1..200).step_by(2).map(|n| n.to_string()).collect();
        prop_assert_eq!(labels_of(&map.values[..], cols, None, &with_land(&odd.join(",")))?, expected(|v| v % 2));

        let valid: Vec<u8> = map.values.iter().map(|&value| if value == 1 { 0 } else { 255 }).collect();
        let masked = Rows { values: Values::U8(&map.values), valid: Some(&valid) };
        prop_assert_eq!(labels_of(masked, cols, None, &rules)?, expected(|v| if v == 1 { 0 } else { v }));

        // The padding bits are set, and must be ignored.
        let byte = |cells: &[u8]| (0..8).fold(0, |byte, i| byte << 1 | u8::from(cells.get(i) != Some(&0)));
        let bits: Vec<u8> = map.values.chunks(cols).flat_map(|row| row.chunks(8).map(byte)).collect();
        for values in [Values::Bits(&bits), Values::Bool(&map.values)] {
            prop_assert_eq!(labels_of(values, cols, None, &rules)?, expected(|v| v.min(1)));
            prop_assert_eq!(labels_of(values, cols, None, &with_land("0"))?, expected(|v| (v == 0).into()));
        }
        let grouped = |grouping| labels_of(&floats[..], cols, None, &Rules { grouping, ..map.rules() });
        prop_assert_eq!(grouped(Grouping::AllLand)?, expected(|v| v.min(1)));
        prop_assert!(grouped(Grouping::Whole)?.into_iter().eq(map.values.iter().map(|&v| u32::from(v != 0))));
    }
}

#[test]
fn named_shapes_equal_flood_fill() {
    for (name, map) in shapes::named(131) {
        for connectivity in [Connectivity::Four, Connectivity::Eight] {
            let map = map.clone().with(connectivity, false);
            assert_eq!(map.islands(2).labels().unwrap(), map.labels().0, "{name}");
        }
    }
    assert_eq!(shapes::spiral(131).islands(1).count(), 1);
}

#[test]
fn fractions_need_a_list_of_land() {
    let cells = [0.1f32, 0.0, 0.75];
    let error = labels_of(&cells[..], 3, None, &Rules::default()).unwrap_err().to_string();
    assert!(error.contains("0.1, 0.75") && error.contains("--land"), "{error}");
    assert_eq!(labels_of(&cells[..], 3, None, &land("0.1")).unwrap(), [1, 0, 0]);
    assert_eq!(labels_of(&cells[..], 3, None, &land("0.1..0.75")).unwrap(), [1, 0, 2]);
}

#[test]
fn nodata_is_land_only_as_a_single_value() {
    let cells = [9u8, 0, 5];
    assert_eq!(labels_of(&cells[..], 3, Some(9.0), &land("5..9")).unwrap(), [0, 0, 1]);
    assert_eq!(labels_of(&cells[..], 3, Some(9.0), &land("5,9")).unwrap(), [1, 0, 2]);
}

#[test]
fn classes_keep_all_64_bits() {
    let islands = Islands::from_cells(&[u64::MAX, u64::MAX - 1], 2, &Rules::default()).unwrap();
    assert_eq!([islands.class(1), islands.class(2)], [u64::MAX, u64::MAX - 1].map(i128::from));
}

#[test]
fn an_empty_map_has_no_islands_and_a_ragged_one_is_refused() {
    for cols in [0, 5] {
        assert_eq!(Islands::from_cells::<u8>(&[], cols, &Rules::default()).unwrap().count(), 0);
    }
    assert!(Islands::from_cells(&[1u8; 7], 5, &Rules::default()).unwrap_err().is_wrong_call());
}
