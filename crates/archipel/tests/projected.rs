//! Grids in any projection, against the projections' own formulas.

use std::collections::BTreeMap;

use archipel::*;
use archipel_testkit::{
    Map,
    projections::{ProjectedMap, Projection},
    shapes,
};
use geographiclib_rs::{Geodesic, PolygonArea, Winding};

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

/// Small maps: worlds, and regions that are sheared, hold a pole, or reach the Earth's outline.
fn small_maps(rows: u32, cols: u32) -> Vec<ProjectedMap> {
    let mut maps: Vec<_> = Projection::ALL.map(|kind| kind.world(rows, cols)).into();
    maps.extend([
        Projection::Sinusoidal.region(rows, cols, [1.8, 0.62], 463.0),
        Projection::Sinusoidal.region(rows, cols, [1.0, 1.2], 30.0),
        Projection::Sinusoidal.region(rows, cols, [0.0, 1.569], 463.0),
        Projection::Mollweide.region(rows, cols, [0.4, 1.39], 2000.0),
        Projection::Polar.region(rows, cols, [0.0, 0.0], 25_000.0),
        Projection::Polar.region(rows, cols, [1.5, 0.9], 0.5),
    ]);
    maps
}

/// Blobs, sparse noise or dense noise, with no land off the Earth.
fn land_on(place: &ProjectedMap, seed: u64) -> Map {
    let [rows, cols] = place.size;
    place.clip(&match seed % 4 {
        0 => shapes::noise(rows, cols, 0.01, 1, seed),
        1 => shapes::noise(rows, cols, 0.3, 2, seed),
        _ => shapes::blobs(rows, cols, rows / 3, 2, seed),
    })
}

fn centre(cell: Cell) -> [f64; 2] {
    point(cell.row, cell.col)
}

fn assert_close(value: f64, truth: f64, share: f64, what: impl std::fmt::Debug) {
    assert!((value - truth).abs() <= share * truth + 1e-6, "{what:?}: {value}, not {truth}");
}

/// The least of `measure` over the cells of each pair of islands.
fn pair_gaps(map: &Map, measure: impl Fn(Cell, Cell) -> f64) -> BTreeMap<[u32; 2], f64> {
    let (labels, land) = (map.labels().0, map.land().collect::<Vec<_>>());
    let mut gaps = BTreeMap::new();
    for (&a, &b) in land.iter().flat_map(|a| land.iter().map(move |b| (a, b))) {
        let pair = [a, b].map(|cell| labels[map.index(cell)]);
        if pair[0] < pair[1] {
            let least = gaps.entry(pair).or_insert(f64::INFINITY);
            *least = measure(a, b).min(*least);
        }
    }
    gaps
}

fn check_gaps(
    map: &Map,
    place: ProjectedMap,
    between: Between,
    gaps: BTreeMap<[u32; 2], f64>,
    share: f64,
) {
    let (islands, metric) = (map.islands(2), Metric::Euclidean(place.ground()));
    let rule = GapRule { between, any_class: true, ..GapRule::default() };
    let links = find_links(&islands, &metric, rule, Links::Within(f64::INFINITY)).unwrap();
    assert_eq!(links.len(), gaps.len());
    for link in &links {
        assert_close(link.gap, gaps[&link.islands], share, (place, link));
    }
    for (island, link) in (1..).zip(nearest_islands(&islands, &metric, rule).unwrap()) {
        let own = links.iter().filter(|link| link.islands.contains(&island));
        assert_eq!(
            link.map(|link| link.gap),
            own.map(|link| link.gap).reduce(f64::min),
            "{place:?}"
        );
    }
    if let Some(middle) = links.get(links.len() / 2).map(|link| link.gap / 2.0) {
        let near: Vec<_> = links.iter().copied().filter(|link| link.gap <= middle).collect();
        assert_eq!(find_links(&islands, &metric, rule, Links::Within(middle)).unwrap(), near);
    }
}

#[test]
fn gaps_are_the_shortest_geodesics_between_any_cells() {
    for (seed, place) in
        (0..).zip([small_maps(20, 30), small_maps(24, 21), small_maps(33, 12)].concat())
    {
        let map = land_on(&place, seed);
        let gaps = pair_gaps(&map, |a, b| place.distance(centre(a), centre(b)));
        check_gaps(&map, place, Between::Centres, gaps, 1e-4);
    }
}

#[test]
fn a_gap_on_sheared_ground_may_end_inside_a_run() {
    let place = Projection::Sinusoidal.region(40, 90, [1.0, 1.2], 500.0);
    let map = Map::from_fn(40, 90, |row, col| row < 10 || (row, col) == (20, 45));
    let metric = Metric::Euclidean(place.ground());
    let bridge = bridge(&map.islands(1), &metric, GapRule::default()).unwrap().unwrap();
    assert_close(bridge.length, 11.0 * 500.0, 0.005, bridge.ends);
    assert!(bridge.ends[0].col.abs_diff(45) > 20, "{:?}", bridge.ends);
}

#[test]
fn gaps_between_edges_are_as_short_as_those_of_sampled_outlines() {
    for (seed, place) in (0..).zip(&small_maps(9, 12)[4..]).filter(|(seed, _)| *seed != 2) {
        let (map, projected) = (land_on(place, 1 + 4 * seed), place.projected());
        let outline = |cell: Cell| -> Vec<Position> {
            let along = (0..=256).map(|step| f64::from(step) / 256.0 - 0.5);
            let offsets = along.flat_map(|at| [[at, -0.5], [at, 0.5], [-0.5, at], [0.5, at]]);
            let [row, col] = centre(cell);
            offsets
                .map(|[down, right]| projected.position([row + down, col + right]).unwrap())
                .collect()
        };
        let outlines: BTreeMap<_, _> = map.land().map(|cell| (cell, outline(cell))).collect();
        let from_corners = |a: Cell, b: Cell| {
            let corners = outlines[&a][..4].iter().chain(&outlines[&a][1024..]);
            let lengths = corners.flat_map(|from| outlines[&b].iter().map(move |to| (from, to)));
            let square = |(a, b): &(&Position, &Position)| {
                (0..3).map(|i| (a[i] - b[i]).powi(2)).sum::<f64>()
            };
            let (from, to) = lengths.min_by(|a, b| square(a).total_cmp(&square(b))).unwrap();
            projected.ellipsoid().distance(*from, *to)
        };
        let gaps = pair_gaps(&map, |a, b| from_corners(a, b).min(from_corners(b, a)));
        check_gaps(&map, *place, Between::Edges, gaps, 5e-3);
    }
}

#[test]
fn areas_and_perimeters_are_those_of_geodesic_polygons() {
    let earth = Geodesic::wgs84();
    for place in small_maps(40, 50)
        .into_iter()
        .skip(4)
        .chain(Projection::ALL.map(|kind| kind.world(400, 800)))
    {
        let [rows, cols] = place.size;
        let (top, bottom, left, right) = (rows / 2 - 9, rows * 3 / 4, cols / 5, cols * 2 / 5);
        let map = Map::from_fn(rows, cols, |row, col| {
            (top..bottom).contains(&row) && (left..right).contains(&col)
        });
        let corners =
            ((left..right).map(|col| (top, col)).chain((top..bottom).map(|row| (row, right))))
                .chain((left + 1..=right).rev().map(|col| (bottom, col)))
                .chain((top + 1..=bottom).rev().map(|row| (row, left)));
        let corners = corners.map(|(row, col)| place.lon_lat(point(row, col).map(|at| at - 0.5)));
        let Some(corners) = corners.collect::<Option<Vec<_>>>() else { continue };
        let mut polygon = PolygonArea::new(&earth, Winding::Clockwise);
        corners.into_iter().for_each(|[lon, lat]| polygon.add_point(lat, lon));
        let (perimeter, area, _) = polygon.compute(true);
        let shape =
            archipel::shapes(&map.islands(2), &Metric::Euclidean(place.ground())).unwrap()[0];
        assert_close(shape.area, area.abs(), 3e-4, place);
        assert_close(shape.perimeter, perimeter, 3e-4, place);
    }
}

#[test]
fn a_whole_world_has_the_area_of_the_earth() {
    for place in Projection::ALL.map(|kind| kind.world(500, 1000)) {
        let map = Map::from_fn(500, 1000, |row, col| place.lon_lat(point(row, col)).is_some());
        let shapes = archipel::shapes(&map.islands(2), &Metric::Euclidean(place.ground())).unwrap();
        assert_close(shapes.iter().map(|shape| shape.area).sum(), 5.100_656e14, 3e-4, place);
    }
}

#[test]
fn distance_maps_are_geodesics_to_land_and_inside_it() {
    let places = [small_maps(70, 150), small_maps(140, 67), small_maps(9, 14)].concat();
    for (seed, place) in (0..).zip(places) {
        let (map, metric) = (land_on(&place, seed), Metric::Euclidean(place.ground()));
        let (islands, labels, projected) = (map.islands(2), map.labels().0, place.projected());
        if islands.count() == 0 {
            continue;
        }
        let (mut to_land, mut nearest) = (vec![-1f32; labels.len()], vec![9; labels.len()]);
        let mut inside = to_land.clone();
        let prepared = DistanceMap::with_nearest(&islands, &metric).unwrap();
        prepared.fill(0, &mut to_land, Some(&mut nearest)).unwrap();
        DistanceMap::inside(&islands, &metric).unwrap().fill(0, &mut inside, None).unwrap();
        let positions: Vec<_> = map.cells().map(|cell| projected.position(centre(cell))).collect();
        let sampled = (0..labels.len()).step_by((labels.len() / 150) | 1);
        for (index, label) in sampled.map(|index| (index, labels[index])) {
            let Some(from) = positions[index] else {
                assert_eq!(
                    (to_land[index], nearest[index], inside[index]),
                    (f32::INFINITY, 0, 0.0)
                );
                continue;
            };
            let least = |is_site: &dyn Fn(u32) -> bool| {
                let sites = positions.iter().zip(&labels).filter(|(_, label)| is_site(**label));
                let chord = |to: Position| (0..3).map(|i| (from[i] - to[i]).powi(2)).sum::<f64>();
                let sites: Vec<_> =
                    sites.filter_map(|(at, _)| at.map(|at| (chord(at), at))).collect();
                let shortest = sites.iter().map(|site| site.0).fold(f64::INFINITY, f64::min);
                let near = sites.iter().filter(|site| site.0 <= 1.02 * shortest);
                near.map(|site| projected.ellipsoid().distance(from, site.1))
                    .fold(f64::INFINITY, f64::min)
            };
            let truth = least(&|other| other != 0);
            let share = if truth < 4e6 { 1e-3 } else { 2e-3 };
            assert_close(to_land[index].into(), truth, share, (place, index));
            assert_close(
                least(&|other| other == nearest[index]),
                truth,
                2.0 * share,
                (place, index),
            );
            let truth = if label == 0 { 0.0 } else { least(&|other| other != label) };
            assert_close(inside[index].into(), truth, 2e-3, (place, index));
        }
    }
}
