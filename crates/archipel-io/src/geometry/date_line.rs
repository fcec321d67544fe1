//! Polygons in longitude and latitude, cut at the date line and closed along the poles.
//!
//! Rings are taken apart into edges, which have the land on their left. Those are cut, closed along
//! the border of the rectangle of all longitudes and latitudes, and put together again.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use super::shape::{Polygon, bounds};
use super::{Part, Point};

type Edge = [Point; 2];

/// The shorter way from one longitude to another, eastward positive.
pub(crate) fn eastward(from: f64, to: f64) -> f64 {
    let direct = to - from;
    if direct.abs() > 180.0 { direct - 360f64.copysign(direct) } else { direct }
}

/// Whether a point is on the date line or at a pole.
pub(crate) fn is_on_border([lon, lat]: Point) -> bool {
    lon.abs() == 180.0 || lat.abs() == 90.0
}

/// The valid polygons that cover what `rings` enclose on their left. Each edge goes the shorter way
/// round, and where two run against each other, as on a world's seam, the land on both sides joins.
pub(crate) fn cut_at_date_line(rings: &[Part]) -> Vec<Polygon> {
    let pairs = rings.iter().flat_map(|ring| ring.windows(2));
    let mut edges: Vec<Edge> = pairs.flat_map(|pair| cut([pair[0], pair[1]])).flatten().collect();
    let all: HashSet<_> = edges.iter().map(|edge| edge.map(key)).collect();
    edges.retain(|&[from, to]| !all.contains(&[key(to), key(from)]));
    let reaches = |pole: f64| rings.iter().flatten().any(|point| point[1] == pole);
    let is_everywhere = edges.is_empty() && reaches(90.0) && reaches(-90.0);
    let border = along_border(&edges, is_everywhere);
    edges.extend(border);
    into_polygons(simple_rings(edges))
}

/// A point's identity, in which -0 is 0.
fn key(point: Point) -> [u64; 2] {
    point.map(|angle| (angle + 0.0).to_bits())
}

/// The parts of an edge inside the rectangle.
fn cut([mut from, mut to]: Edge) -> [Option<Edge>; 2] {
    // A pole is reached along a meridian.
    if from[1].abs() == 90.0 {
        from[0] = to[0];
    } else if to[1].abs() == 90.0 {
        to[0] = from[0];
    }
    let east = eastward(from[0], to[0]);
    let leaves = 180f64.copysign(east);
    if from[0].abs() == 180.0 {
        from[0] = -leaves;
    }
    if to[0].abs() == 180.0 {
        to[0] = leaves;
    }
    if from == to || (east == 0.0 && from[0].abs() == 180.0) {
        return [None, None];
    }
    if (to[0] - from[0]).abs() <= 180.0 {
        return [Some([from, to]), None];
    }
    let lat = from[1] + (to[1] - from[1]) * (leaves - from[0]) / east;
    [Some([from, [leaves, lat]]), Some([[-leaves, lat], to])]
}

/// The edges that lead anticlockwise along the border, from where others arrive to where they leave.
fn along_border(edges: &[Edge], is_everywhere: bool) -> Vec<Edge> {
    let corners = [[-180.0, -90.0], [180.0, -90.0], [180.0, 90.0], [-180.0, 90.0]];
    let ends = edges.iter().flat_map(|&[from, to]| [(from, -1), (to, 1)]);
    let mut stops: Vec<(Point, i64)> = ends.filter(|end| is_on_border(end.0)).collect();
    stops.extend(corners.map(|corner| (corner, 0)));
    let place = |[lon, lat]: Point| match (lon, lat) {
        (_, -90.0) => (0, lon),
        (180.0, _) => (1, lat),
        (_, 90.0) => (2, -lon),
        _ => (3, -lat),
    };
    stops.sort_by(|a, b| place(a.0).partial_cmp(&place(b.0)).unwrap_or(std::cmp::Ordering::Equal));
    let mut arrived = 0;
    let count = |same: &[(Point, i64)]| {
        arrived += same.iter().map(|stop| stop.1).sum::<i64>();
        (same[0].0, arrived)
    };
    let stops: Vec<_> = stops.chunk_by(|a, b| a.0 == b.0).map(count).collect();
    let least = stops.iter().map(|stop| stop.1).min().unwrap_or(0);
    // If all rings are closed already, the border is land only if they are holes.
    let is_all_land = stops.iter().all(|stop| stop.1 == least)
        && (is_everywhere || twice_area(edges.iter().copied()) < 0.0);
    let pairs = stops.iter().zip(stops.iter().cycle().skip(1));
    pairs
        .filter(|(from, _)| is_all_land || from.1 > least)
        .map(|(from, to)| [from.0, to.0])
        .collect()
}

/// Positive for an anticlockwise ring.
fn twice_area(edges: impl Iterator<Item = Edge>) -> f64 {
    let mut level = None;
    // Heights from the first point keep the digits of a small ring.
    let under = |[a, b]: Edge| (a[0] - b[0]) * (a[1] + b[1] - 2.0 * *level.get_or_insert(a[1]));
    edges.map(under).sum()
}

/// Walks the edges, keeping to the same land where rings touch, and parts each walk wherever it
/// comes back to a point.
fn simple_rings(mut edges: Vec<Edge>) -> Vec<Part> {
    edges.sort_by_key(|edge| key(edge[0]));
    let heading = |from: Point, to: Point| (to[1] - from[1]).atan2(to[0] - from[0]);
    let leftmost_after = |[from, at]: Edge| {
        let first = edges.partition_point(|edge| key(edge[0]) < key(at));
        let turn = |next: usize| (heading(at, from) - heading(at, edges[next][1])).rem_euclid(TAU);
        let leaving = (first..edges.len()).take_while(|&next| edges[next][0] == at);
        leaving.min_by(|&a, &b| turn(a).total_cmp(&turn(b)))
    };
    let (mut rings, mut is_walked) = (Vec::new(), vec![false; edges.len()]);
    for first in 0..edges.len() {
        if is_walked[first] {
            continue;
        }
        let (mut walk, mut next) = (vec![edges[first][0]], Some(first));
        let mut places = HashMap::from([(key(walk[0]), 0)]);
        while let Some(edge) = next.filter(|&edge| !is_walked[edge]) {
            is_walked[edge] = true;
            let (to, end) = (edges[edge][1], walk.len());
            let start = *places.entry(key(to)).or_insert(end);
            walk.push(to);
            if start < end {
                walk[start + 1..end].iter().for_each(|&point| _ = places.remove(&key(point)));
                rings.push(walk[start..].to_vec());
                walk.truncate(start + 1);
            }
            next = leftmost_after(edges[edge]);
        }
    }
    rings
}

/// Gives each hole to the smallest shell around it.
fn into_polygons(rings: Vec<Part>) -> Vec<Polygon> {
    let area = |ring: &Part| twice_area(ring.windows(2).map(|pair| [pair[0], pair[1]]));
    let sized = rings.into_iter().map(|ring| (area(&ring), ring)).filter(|ring| ring.0 != 0.0);
    let (mut shells, holes): (Vec<_>, Vec<_>) = sized.partition(|ring| ring.0 > 0.0);
    shells.sort_by(|a, b| a.0.total_cmp(&b.0));
    let boxes: Vec<_> = shells.iter().filter_map(|shell| bounds(&shell.1)).collect();
    let mut polygons: Vec<Polygon> = shells.into_iter().map(|shell| vec![shell.1]).collect();
    for (_, hole) in holes {
        let point @ [x, y] = [0, 1].map(|axis| hole[0][axis].midpoint(hole[1][axis]));
        let is_near = |&shell: &usize| {
            let [west, east, south, north] = boxes[shell];
            (west..=east).contains(&x) && (south..=north).contains(&y)
        };
        // The largest shell, which is the costliest to test, gets what no other encloses.
        let mut near = (0..boxes.len()).filter(is_near);
        let largest = near.next_back();
        if let Some(shell) = near.find(|&shell| encloses(&polygons[shell][0], point)).or(largest) {
            polygons[shell].push(hole);
        }
    }
    polygons
}

fn encloses(ring: &[Point], [x, y]: Point) -> bool {
    let passes_east = |pair: &&[Point]| {
        let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
        (y0 > y) != (y1 > y) && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0)
    };
    ring.windows(2).filter(passes_east).count() % 2 == 1
}
