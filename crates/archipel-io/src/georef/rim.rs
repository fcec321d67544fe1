//! Where a world map's rim meets itself: at the far meridian, and across Goode's interruptions.

use archipel::{Cell, Connectivity, Projected};

/// The pairs of cells that are neighbours on the Earth across a stretch that is off it, or across
/// the map's edges.
pub(crate) fn neighbours_over_rim(earth: &Projected, connectivity: Connectivity) -> Vec<[Cell; 2]> {
    let (mut pairs, mut above) = (Vec::new(), Vec::new());
    for row in 0..earth.size()[0] {
        let here = meetings(earth, row);
        if connectivity == Connectivity::Eight && above.len() == here.len() {
            let diagonals = |(a, b): (&[Cell; 2], &[Cell; 2])| [[a[0], b[1]], [b[0], a[1]]];
            pairs.extend(above.iter().zip(&here).flat_map(diagonals));
        }
        pairs.extend(&here);
        above = here;
    }
    pairs
}

/// Each last cell of a stretch of Earth in `row` and the first of the next, if no cell fits between.
fn meetings(earth: &Projected, row: u32) -> Vec<[Cell; 2]> {
    let between = |a: u32, b: u32| earth.distance([row.into(), a.into()], [row.into(), b.into()]);
    let stretches = earth.on_earth(row);
    let pairs = stretches.iter().zip(stretches.iter().cycle().skip(1));
    // The ends of a shorter stretch are near each other on any map.
    let meeting =
        pairs.filter(|(west, east)| west.len() > 3 && east.len() > 3).filter_map(|pair| {
            let (last, first) = (pair.0.end - 1, pair.1.start);
            let room = between(last - 1, last) + between(first, first + 1);
            (between(last, first) <= 1.01 * room)
                .then(|| [last, first].map(|col| Cell::new(row, col)))
        });
    meeting.collect()
}
