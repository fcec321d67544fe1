//! Grids in any projection, against the projections' own formulas.

use archipel::{Cell, CellMoves};
use archipel_testkit::projections::{ProjectedMap, Projection};

fn maps() -> Vec<ProjectedMap> {
    let mut maps: Vec<_> = Projection::ALL.map(|kind| kind.world(150, 301)).into();
    maps.extend(Projection::ALL.map(|kind| kind.world(5, 8)));
    maps.push(Projection::Sinusoidal.region(90, 70, [1.8, 0.62], 463.0));
    maps.push(Projection::Sinusoidal.region(90, 200, [0.0, 1.568], 463.0));
    maps.push(Projection::Polar.region(81, 81, [0.0, 0.0], 25_000.0));
    maps.push(Projection::Mollweide.region(70, 70, [1.0, 1.0], 0.5));
    maps
}

fn point(row: u32, col: u32) -> [f64; 2] {
    [row.into(), col.into()]
}

#[test]
fn the_cells_on_the_earth_are_those_with_a_longitude() {
    for map in maps().into_iter().chain(Projection::ALL.map(|kind| kind.world(700, 1500))) {
        let (projected, [rows, cols]) = (map.projected(), map.size);
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let expected = map.lon_lat(point(row, col)).is_some();
            assert_eq!(projected.is_on_earth(Cell::new(row, col)), expected, "{map:?} {row} {col}");
        }
    }
}

#[test]
fn moves_are_geodesics() {
    for map in maps() {
        let (projected, [rows, cols]) = (map.projected(), map.size);
        let mut moves = vec![CellMoves::default(); cols as usize];
        for row in (0..rows).filter(|row| row % 4 == 3 || *row < 2) {
            projected.moves(Cell::new(row, 0), &mut moves);
            for (col, moves) in (0..).zip(&moves) {
                let CellMoves { right, down_left, down, down_right } = *moves;
                for (length, below, along) in
                    [(right, 0, 1), (down_left, 1, cols - 1), (down, 1, 0), (down_right, 1, 1)]
                {
                    let to = point(row + below, (col + along) % cols);
                    let truth = map.distance(point(row, col), to);
                    let truth = if row + below < rows { truth } else { f64::INFINITY };
                    let is_close = length == truth || (length / truth - 1.0).abs() < 1e-4;
                    assert!(is_close, "{map:?} {row} {col} to {to:?}: {length}, not {truth}");
                }
            }
        }
    }
}
