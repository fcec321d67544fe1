//! Times polyanya's paths, without the time to make its mesh.
//!
//! Each line of the input is a list of `x y`: first the queries' starts and goals, then the outline
//! of the land, then each of its holes. The output is the seconds, and then each query's length.

use std::time::Instant;

use glam::Vec2;
use polyanya::Triangulation;

fn points(line: &str) -> Vec<Vec2> {
    let numbers: Vec<f32> = line.split(' ').map(|word| word.parse().expect("a number")).collect();
    numbers.chunks_exact(2).map(Vec2::from_slice).collect()
}

fn main() {
    let mut lines = std::io::stdin().lines().map(|line| points(&line.expect("a line")));
    let queries = lines.next().expect("the queries");
    let mut land = Triangulation::from_outer_edges(&lines.next().expect("the outline"));
    land.add_obstacles(lines);
    let mut mesh = land.as_navmesh();
    while mesh.merge_polygons() {}
    mesh.bake();

    let started = Instant::now();
    let paths: Vec<_> = queries.chunks_exact(2).map(|ends| mesh.path(ends[0], ends[1])).collect();
    println!("{}", started.elapsed().as_secs_f64());
    for path in paths {
        println!("{}", path.map_or(f32::INFINITY, |path| path.length));
    }
}
