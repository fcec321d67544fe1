//! Each island's outline along the sides of its cells, straight from its runs.
//!
//! A run has a west side, walked downward, and an east side, walked upward. On the line between two
//! rows, the ends of these sides pair off from west to east, which links them into rings.

use crate::islands::Forest;
use crate::{Error, Grid, Islands, Members, Result, Run, Work};

/// A corner of cells as `[col, row]`: `[0, 0]` is the map's top left.
pub type Corner = [u32; 2];

/// Traces the outlines of a map's islands, one at a time and on any thread.
///
/// ```
/// use archipel::{Islands, Outlines, Rules};
///
/// let cells: [u8; 9] = [
///     1, 1, 1,
///     1, 0, 1,
///     1, 1, 1,
/// ];
/// let islands = Islands::from_cells(&cells, 3, &Rules::default())?;
/// let outline = Outlines::new(&islands)?.of(1)?;
/// let rings: Vec<_> = outline.polygons().flatten().collect();
/// assert_eq!(rings, [[[0, 3], [3, 3], [3, 0], [0, 0]], [[1, 1], [2, 1], [2, 2], [1, 2]]]);
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Outlines {
    members: Members,
    grid: Grid,
    count: u32,
    run_count: u64,
    work: Work,
}

/// An island as polygons that are valid by the OGC's rules: one for each piece whose cells are
/// joined by their sides. Rings meet only at corners, and none meets itself.
#[derive(Clone, Debug)]
pub struct Outline {
    corners: Vec<Corner>,
    rings: Vec<Ring>,
}

#[derive(Clone, Debug)]
struct Ring {
    piece: u32,
    corners: std::ops::Range<usize>,
}

impl Outline {
    /// Each polygon's rings: its shell, and then its holes. A ring lists the corners where it
    /// turns, without repeating the first, and has the land on its left as the map is drawn.
    pub fn polygons(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = &[Corner]>> {
        let polygons = self.rings.chunk_by(|a, b| a.piece == b.piece);
        polygons.map(|rings| rings.iter().map(|ring| &self.corners[ring.corners.clone()]))
    }
}

/// Marks a side that has been walked.
const WALKED: u32 = u32::MAX;
/// What a run can take while it is traced, and then as four points of a file.
const BYTES_PER_RUN: u64 = 256;

impl Outlines {
    /// Sorts the runs by island, in time and memory linear in the runs.
    pub fn new(islands: &Islands) -> Result<Self> {
        let (grid, count, work) = (islands.grid(), islands.count(), islands.work().clone());
        Ok(Self { members: islands.members()?, grid, count, run_count: islands.run_count(), work })
    }

    /// The number of islands.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The map that they lie on.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The number of runs on the map. The outlines have at most four corners for each.
    pub fn run_count(&self) -> u64 {
        self.run_count
    }

    /// The threads and the watcher of the islands.
    pub fn work(&self) -> &Work {
        &self.work
    }

    /// The outline of an island, from 1 to [`count`](Self::count), in time linear in its runs. The
    /// seam of a wrapped map cuts it.
    pub fn of(&self, island: u32) -> Result<Outline> {
        let runs = self.members.of(island);
        if runs.len() >= WALKED as usize / 2 {
            return Err(Error::too_large("an island has too many runs to be outlined"));
        }
        self.work.reserve(BYTES_PER_RUN * runs.len() as u64, "tracing an outline")?;
        let pieces = pieces(runs);
        let mut next = vec![0; 2 * runs.len()];
        each_line(runs, |above, below| link_sides(runs, &pieces, above, below, &mut next));

        let mut outline =
            Outline { corners: Vec::with_capacity(4 * runs.len()), rings: Vec::new() };
        for first in 0..next.len() {
            let (start, mut side) = (outline.corners.len(), first);
            while next[side] != WALKED {
                let to = std::mem::replace(&mut next[side], WALKED) as usize;
                if column(runs, side) != column(runs, to) {
                    let row = runs[side / 2].row + u32::from(is_west(side));
                    outline.corners.extend([[column(runs, side), row], [column(runs, to), row]]);
                }
                side = to;
            }
            if outline.corners.len() > start {
                let corners = start..outline.corners.len();
                outline.rings.push(Ring { piece: pieces[first / 2], corners });
            }
        }
        // A piece's first ring starts at its first run, and so is its shell.
        outline.rings.sort_by_key(|ring| ring.piece);
        Ok(outline)
    }
}

/// Run `n` has the west side `2n` and the east side `2n + 1`.
fn is_west(side: usize) -> bool {
    side.is_multiple_of(2)
}

fn column(runs: &[Run], side: usize) -> u32 {
    if is_west(side) { runs[side / 2].start } else { runs[side / 2].end }
}

type Indices = std::ops::Range<usize>;

/// Visits each line between rows that a run lies on, with the runs above and below it.
fn each_line(runs: &[Run], mut visit: impl FnMut(Indices, Indices)) {
    let mut above = 0..0;
    for row in runs.chunk_by(|a, b| a.row == b.row) {
        let below = above.end..above.end + row.len();
        if !above.is_empty() && runs[above.start].row + 1 != row[0].row {
            visit(std::mem::take(&mut above), 0..0);
        }
        visit(above, below.clone());
        above = below;
    }
    visit(above, 0..0);
}

/// For each run, the number of the piece that its cells are joined to by their sides.
fn pieces(runs: &[Run]) -> Vec<u32> {
    let mut forest = Forest::new(runs.len() as u32);
    each_line(runs, |mut above, mut below| {
        while !above.is_empty() && !below.is_empty() {
            let (upper, lower) = (runs[above.start], runs[below.start]);
            if upper.start < lower.end && lower.start < upper.end {
                forest.join(above.start as u32, below.start as u32);
            }
            if upper.end <= lower.end { above.start += 1 } else { below.start += 1 }
        }
    });
    forest.number();
    forest.0
}

/// Sets `next` for each side that arrives at the line between two rows' runs.
fn link_sides(runs: &[Run], pieces: &[u32], above: Indices, below: Indices, next: &mut [u32]) {
    let [mut above, mut below] = [above, below].map(|runs| 2 * runs.start..2 * runs.end);
    // Gives the westernmost side that is left, and whether it arrives.
    let mut take = || {
        let (upper, lower) = (above.start, below.start);
        let is_upper = match (above.is_empty(), below.is_empty()) {
            (true, _) => false,
            (_, true) => true,
            _ if column(runs, upper) != column(runs, lower) => {
                column(runs, upper) < column(runs, lower)
            }
            // Where two cells meet at a corner, the ring stays by its own cell if they are of two
            // pieces. Within one piece it would come back there, so it changes cells instead.
            _ => is_west(upper) == (pieces[upper / 2] == pieces[lower / 2]),
        };
        let side = if is_upper { above.next()? } else { below.next()? };
        Some((side, is_west(side) == is_upper))
    };
    while let (Some((first, arrives)), Some((second, _))) = (take(), take()) {
        let (from, to) = if arrives { (first, second) } else { (second, first) };
        next[from] = to as u32;
    }
}
