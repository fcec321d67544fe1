//! Named maps that are hard for one method or another.

use fastrand::Rng;

use crate::Map;

/// Each cell is land with chance `density`, in one of `classes` classes.
pub fn noise(rows: u32, cols: u32, density: f64, classes: u8, seed: u64) -> Map {
    let mut rng = Rng::with_seed(seed);
    Map::from_fn(rows, cols, |_, _| if rng.f64() < density { rng.u8(1..=classes) } else { 0 })
}

/// Overlapping discs of land, in `classes` classes, and of sea.
pub fn blobs(rows: u32, cols: u32, discs: u32, classes: u8, seed: u64) -> Map {
    let mut rng = Rng::with_seed(seed);
    let largest = rows.max(cols) / 4 + 1;
    let mut disc = || {
        let radius = rng.u32(0..=largest).min(rng.u32(0..=largest));
        let class = if rng.u8(..4) == 0 { 0 } else { rng.u8(1..=classes) };
        (rng.u32(..rows), rng.u32(..cols), radius, class)
    };
    let discs: Vec<_> = (0..discs).map(|_| disc()).collect();
    Map::from_fn(rows, cols, |row, col| {
        let covers = |&&(r, c, radius, _): &&(u32, u32, u32, u8)| {
            row.abs_diff(r).pow(2) + col.abs_diff(c).pow(2) <= radius * radius
        };
        discs.iter().find(covers).map_or(0, |disc| disc.3)
    })
}

/// Noise just above the density at which one island spans the map.
pub fn percolation(side: u32, seed: u64) -> Map {
    noise(side, side, 0.6, 1, seed)
}

/// A thick round ring.
pub fn ring(side: u32) -> Map {
    let middle = f64::from(side - 1) / 2.0;
    Map::from_fn(side, side, |row, col| {
        let radius = (f64::from(row) - middle).hypot(f64::from(col) - middle);
        (0.6 * middle..=middle).contains(&radius)
    })
}

/// The map's border, one cell thick.
pub fn thin_loop(side: u32) -> Map {
    Map::from_fn(side, side, |row, col| row.min(col) == 0 || row.max(col) == side - 1)
}

/// A one-cell track that winds inward.
pub fn spiral(side: u32) -> Map {
    Map::from_fn(side, side, |row, col| {
        let depth = row.min(col).min(side - 1 - row.max(col));
        // Concentric loops, each cut below its corner and led into the next.
        (depth % 2 == 0) != (row == col + 1 && col == depth)
    })
}

/// Teeth that join only in the last row.
pub fn comb(side: u32) -> Map {
    Map::from_fn(side, side, |row, col| col % 2 == 0 || row == side - 1)
}

/// Land on every other cell.
pub fn checkerboard(side: u32) -> Map {
    Map::from_fn(side, side, |row, col| (row + col) % 2 == 0)
}

/// A maze of one-cell corridors with no loops.
pub fn maze(side: u32, seed: u64) -> Map {
    let (mut map, mut rng) = (Map::from_fn(side, side, |_, _| false), Rng::with_seed(seed));
    let mut trail = vec![archipel::Cell::default()];
    map.values[0] = 1;
    while let Some(&cell) = trail.last() {
        let mut moves = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        rng.shuffle(&mut moves);
        let onward = moves.into_iter().find_map(|(down, right)| {
            let room = map.offset(cell, 2 * down, 2 * right).filter(|&room| map.at(room) == 0)?;
            Some([map.offset(cell, down, right)?, room])
        });
        match onward {
            Some(cells) => {
                for index in cells.map(|cell| map.index(cell)) {
                    map.values[index] = 1;
                }
                trail.push(cells[1]);
            }
            None => drop(trail.pop()),
        }
    }
    map
}

/// Every hard shape, with its name.
pub fn named(side: u32) -> Vec<(&'static str, Map)> {
    vec![
        ("ring", ring(side)),
        ("thin loop", thin_loop(side)),
        ("spiral", spiral(side)),
        ("comb", comb(side)),
        ("maze", maze(side, 1)),
        ("checkerboard", checkerboard(side)),
        ("percolation", percolation(side, 1)),
    ]
}
