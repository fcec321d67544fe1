//! Outlines against the sides of each island's cells.

use std::collections::{BTreeSet, HashSet};

use archipel::{Cell, Connectivity, Corner, Outlines};
use archipel_testkit::strategies;
use proptest::prelude::*;

/// A ring as steps from each corner to the next one along.
fn steps(ring: &[Corner]) -> Vec<[Corner; 2]> {
    let mut steps = Vec::new();
    for (&(mut at), &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        assert!((at[0] == to[0]) != (at[1] == to[1]), "a side runs along one axis");
        while at != to {
            let toward =
                |axis: usize| at[axis].saturating_add_signed(to[axis].cmp(&at[axis]) as i32);
            let next = [toward(0), toward(1)];
            steps.push([at, next]);
            at = next;
        }
    }
    steps
}

/// Positive if the ring runs anticlockwise as the map is drawn.
fn signed_area(steps: &[[Corner; 2]]) -> i64 {
    steps.iter().map(|[a, b]| i64::from(a[0]) * (i64::from(a[1]) - i64::from(b[1]))).sum()
}

proptest! {
    #![proptest_config(strategies::config(600))]

    #[test]
    fn each_piece_is_one_polygon_of_simple_rings(map in strategies::maps(24)) {
        let (islands, count) = map.labels();
        let (pieces, piece_count) = map.clone().with(Connectivity::Four, false).labels();
        let mut sides = vec![BTreeSet::new(); piece_count as usize + 1];
        let mut pieces_of = vec![BTreeSet::new(); count as usize + 1];
        for cell @ Cell { row, col } in map.land() {
            let piece = pieces[map.index(cell)];
            pieces_of[islands[map.index(cell)] as usize].insert(piece);
            let square = [[col, row], [col, row + 1], [col + 1, row + 1], [col + 1, row]];
            for (from, to) in (0..4).map(|at| (square[at], square[(at + 1) % 4])) {
                if !sides[piece as usize].remove(&[to, from]) {
                    sides[piece as usize].insert([from, to]);
                }
            }
        }
        let outlines = Outlines::new(&map.islands(1))?;
        for island in 1..=count {
            let outline = outlines.of(island)?;
            prop_assert_eq!(outline.polygons().count(), pieces_of[island as usize].len());
            for (polygon, &piece) in outline.polygons().zip(&pieces_of[island as usize]) {
                let rings: Vec<_> = polygon.map(steps).collect();
                for (index, ring) in rings.iter().enumerate() {
                    prop_assert_eq!(signed_area(ring) > 0, index == 0);
                    let visited: HashSet<_> = ring.iter().map(|step| step[0]).collect();
                    prop_assert_eq!(visited.len(), ring.len());
                }
                let mut walked = rings.concat();
                walked.sort_unstable();
                prop_assert!(walked.iter().eq(&sides[piece as usize]));
            }
        }
    }
}
