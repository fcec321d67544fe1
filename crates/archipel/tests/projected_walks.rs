//! Paths and diameters under projections, against a plain search over true geodesics.

use std::sync::Arc;

use archipel::*;
use archipel_testkit::{
    Map,
    projections::{ProjectedMap, Projection},
    shapes,
    walks::{Walker, check_walk},
};

/// Moves are interpolated, so a walk this much longer than the shortest may be taken.
const TOLERANCE: f64 = 4e-4;

/// A map without the land that lies off the Earth.
fn on_earth(map: &Map, placed: ProjectedMap) -> Map {
    Map::from_fn(map.grid.rows, map.grid.cols, |row, col| {
        map.at(Cell::new(row, col)) != 0 && placed.lon_lat([row.into(), col.into()]).is_some()
    })
}

fn is_close(found: f64, expected: f64) -> bool {
    found == expected || (found / expected - 1.0).abs() < TOLERANCE
}

#[test]
fn paths_equal_dijkstra() {
    let places = [
        Projection::Sinusoidal.region(130, 150, [1.8, 0.62], 1000.0),
        Projection::Mollweide.region(127, 128, [1.0, 0.9], 15_000.0),
        Projection::Polar.region(66, 190, [0.0, 0.0], 25_000.0),
        Projection::Interrupted.world(70, 140),
    ];
    for (seed, placed) in (0..).zip(places) {
        let ([rows, cols], metric) = (placed.size, Metric::Euclidean(placed.ground()));
        for (land, connectivity, wrap) in
            [(0.99, Connectivity::Four, false), (0.6, Connectivity::Eight, seed == 0)]
        {
            let map = on_earth(&shapes::noise(rows, cols, land, 1, seed), placed);
            let map = map.with(connectivity, wrap);
            let start = map.land().find(|cell| cell.row == 63).unwrap();
            let expected = Walker::new(&map, &metric).lengths_from(start);
            let work = Work::default();
            let finder = PathFinder::new(Arc::new(map.islands(1)), &metric, &work).unwrap();
            for goal in map.land().step_by(499) {
                let path = finder.path(start, goal, 0, &work).unwrap();
                let length = path.as_ref().map_or(f64::INFINITY, |path| path.length);
                assert!(is_close(length, expected[map.index(goal)]), "{placed:?} {goal}: {length}");
                if let Some(path) = path {
                    check_walk(&map, &metric, &path.cells, [start, goal], length).unwrap();
                }
            }
        }
    }
}

#[test]
fn diameters_equal_a_search_from_every_cell() {
    let places = [
        Projection::Sinusoidal.region(9, 70, [1.8, 0.62], 1000.0),
        Projection::Mollweide.region(68, 10, [2.0, -0.7], 3000.0),
        Projection::Polar.region(20, 20, [0.0, 0.0], 25_000.0),
        Projection::Sinusoidal.region(1, 1, [1.0, 1.0], 1000.0),
        Projection::Sinusoidal.world(18, 36),
    ];
    for (seed, placed) in (0..).zip(places) {
        let ([rows, cols], metric) = (placed.size, Metric::Euclidean(placed.ground()));
        for (land, connectivity) in
            [(1.0, Connectivity::Four), (0.8, Connectivity::Four), (0.35, Connectivity::Eight)]
        {
            let map = on_earth(&shapes::noise(rows, cols, land, 1, seed), placed);
            let map = map.with(connectivity, false);
            let (islands, expected) = (map.islands(2), Walker::new(&map, &metric).diameters());
            let found = diameters(&islands, &metric).unwrap();
            assert_eq!(found.len(), expected.len());
            for (found, expected) in found.iter().zip(&expected) {
                assert!(is_close(found.length, expected.length), "{found:?} {expected:?}");
            }
            if let Some(Diameter { length, ends, cells, .. }) = diameter(&islands, &metric).unwrap()
            {
                assert!(is_close(length, found.iter().map(|one| one.length).fold(0.0, f64::max)));
                check_walk(&map, &metric, &cells, ends, length).unwrap();
            }
        }
    }
}

#[test]
fn threads_share_a_finder() {
    let map = shapes::noise(150, 150, 0.75, 1, 4);
    let (islands, work) = (map.islands(1), Work::default());
    let ends: Vec<Cell> = map.land().step_by(400).collect();
    let placed = Projection::Sinusoidal.region(150, 150, [1.8, 0.62], 1000.0);
    for metric in [Metric::Steps, Metric::Euclidean(placed.ground())] {
        let finder = PathFinder::new(&islands, &metric, &work).unwrap();
        std::thread::scope(|scope| {
            for ends in ends.chunks(ends.len() / 3) {
                scope.spawn(|| {
                    for pair in ends.windows(2) {
                        let alone = path(&islands, &metric, pair[0], pair[1], 0).unwrap();
                        assert_eq!(finder.path(pair[0], pair[1], 0, &work).unwrap(), alone);
                    }
                });
            }
        });
    }
}
