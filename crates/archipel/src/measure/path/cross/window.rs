//! The part of the map that a walk of limited length can reach.

use crate::{Cell, Connectivity, Error, Grid, Islands, Result, Work, work::Pace};

/// What a place is, as flags. Land has none.
pub(super) const WALL: u8 = 1;
pub(super) const OUTSIDE: u8 = 2;
/// The place has neighbours at the other end of its row.
const AT_SEAM: u8 = 4;

/// A cell's index in a [`Window`].
pub(super) type Place = u32;

/// A rectangle of cells in row-major order, inside a frame of [`OUTSIDE`] places.
pub(super) struct Window {
    grid: Grid,
    corner: Cell,
    /// Its columns, without the frame and with it.
    cols: u32,
    stride: u32,
    /// Whether its east edge meets its west edge.
    ring: bool,
    pub kinds: Vec<u8>,
    pub start: Place,
    pub goal: Place,
    /// The most steps for which it holds every walk between the ends; `None` for the whole map.
    pub holds: Option<u64>,
}

impl Window {
    /// The bytes that a search needs for each place, at the least.
    const BYTES: u64 = 3;

    /// A window with every walk of at most `steps` from `start` to `goal`.
    pub fn new(land: &Islands, [start, goal]: [Cell; 2], steps: u64, work: &Work) -> Result<Self> {
        let grid = land.grid();
        let (down, right) =
            (i64::from(goal.row) - i64::from(start.row), grid.col_offset(start.col, goal.col));
        let reach = |from: u32, along: i64, aside: i64| {
            let spent_aside = if grid.connectivity == Connectivity::Four { aside.abs() } else { 0 };
            // One cell more, so that a flood gives up before it meets the frame.
            let margin = (steps as i64 - spent_aside - along.abs()) / 2 + 1;
            let from = i64::from(from);
            (from + along.min(0) - margin, from + along.max(0) + margin + 1)
        };
        let within = |(from, to): (i64, i64), side: u32| (from.max(0), to.min(side.into()));
        let (mut rows, mut cols) =
            (within(reach(start.row, down, right), grid.rows), reach(start.col, right, down));
        let all_cols = (0, i64::from(grid.cols));
        if !grid.wrap {
            cols = within(cols, grid.cols);
        } else if 2 * (cols.1 - cols.0) >= all_cols.1 {
            cols = all_cols;
        }
        let whole = 2 * ((rows.1 - rows.0) * (cols.1 - cols.0)) as u64 >= grid.cells();
        if whole {
            (rows, cols) = ((0, grid.rows.into()), all_cols);
        }

        let places = (rows.1 - rows.0 + 2) as u64 * (cols.1 - cols.0 + 2) as u64;
        if places > u64::from(Place::MAX) {
            return Err(Error::too_large(format!(
                "a path through walls may search {} cells, and this one needs {places}",
                Place::MAX
            )));
        }
        work.reserve(places * Self::BYTES, "the search for a path through walls")?;
        let mut window = Self {
            grid,
            corner: Cell::new(rows.0 as u32, cols.0.rem_euclid(all_cols.1) as u32),
            cols: (cols.1 - cols.0) as u32,
            stride: (cols.1 - cols.0) as u32 + 2,
            // In two columns, the seam joins only cells that are neighbours already.
            ring: grid.wrap && cols == all_cols && grid.cols > 2,
            kinds: vec![OUTSIDE; places as usize],
            start: 0,
            goal: 0,
            holds: (!whole).then_some(steps),
        };
        (window.start, window.goal) = (window.place(start), window.place(goal));
        window.paint(land, work)?;
        Ok(window)
    }

    fn paint(&mut self, land: &Islands, work: &Work) -> Result<()> {
        let (left, cols) = (self.corner.col, self.cols as usize);
        let lines = self.kinds.chunks_exact_mut(self.stride as usize);
        let (rows, mut pace) = (lines.len() - 2, Pace::default());
        for (row, line) in (self.corner.row..).zip(lines.skip(1).take(rows)) {
            pace.step(line.len(), work)?;
            let spans = land.row(row).spans;
            let line = &mut line[1..=cols];
            let (before_seam, after_seam) =
                line.split_at_mut(cols.min((self.grid.cols - left) as usize));
            for (part, left) in [(before_seam, left), (after_seam, 0)] {
                // Each run flips the kind where it starts and ends, and a pass sums the flips.
                part.fill(0);
                let right = left + part.len() as u32;
                let first = spans.partition_point(|span| span.end <= left);
                for span in spans[first..].iter().take_while(|span| span.start < right) {
                    for edge in [span.start.saturating_sub(left), span.end - left] {
                        part.get_mut(edge as usize).into_iter().for_each(|flip| *flip ^= WALL);
                    }
                }
                sum_flips(part);
            }
            if self.ring {
                line[0] |= AT_SEAM;
                line[cols - 1] |= AT_SEAM;
            }
        }
        Ok(())
    }

    /// The same window with only the cells near `line`, if that is much less.
    pub fn corridor(&self, line: &[Cell]) -> Option<Self> {
        const REACH: usize = 40;
        if self.kinds.len() < 4 * REACH * line.len() {
            return None;
        }
        let (stride, mut kinds) = (self.stride as usize, vec![OUTSIDE; self.kinds.len()]);
        for &cell in line.iter().step_by(REACH / 4).chain(line.last()) {
            let place = self.place(cell) as usize;
            let near = |at: usize, end: usize| at.saturating_sub(REACH)..end.min(at + REACH);
            let cols = near(place % stride, stride);
            for row in near(place / stride, kinds.len() / stride) {
                let places = row * stride + cols.start..row * stride + cols.end;
                kinds[places.clone()].copy_from_slice(&self.kinds[places]);
            }
        }
        Some(Self { kinds, ..*self })
    }

    fn place(&self, cell: Cell) -> Place {
        let col = (cell.col + self.grid.cols - self.corner.col) % self.grid.cols;
        (cell.row - self.corner.row + 1) * self.stride + col + 1
    }

    pub fn cell(&self, place: Place) -> Cell {
        let (row, col) = (place / self.stride - 1, place % self.stride - 1);
        Cell::new(self.corner.row + row, (self.corner.col + col) % self.grid.cols)
    }

    /// 1 for a place off land, else 0.
    #[inline(always)]
    pub fn walls(&self, place: Place) -> u32 {
        (self.kinds[place as usize] & WALL).into()
    }

    /// The places that share a side, and if `N` is 8 those that share a corner.
    #[inline(always)]
    pub fn neighbours<const N: usize>(&self, place: Place) -> [Place; N] {
        let (mut west, mut east, row) = (place - 1, place + 1, self.stride);
        if self.ring && self.kinds[place as usize] & AT_SEAM != 0 {
            west += if place % row == 1 { self.cols } else { 0 };
            east -= if place % row == self.cols { self.cols } else { 0 };
        }
        let all =
            [place - row, west, east, place + row, west - row, east - row, west + row, east + row];
        *all.first_chunk().expect("N is at most 8")
    }

    /// The neighbours of `batch` that are not [`OUTSIDE`] in `kinds`, which they then become: those
    /// on land, and the walls. Both lists lie in `seen`.
    #[inline(never)]
    pub fn spread<'a, const N: usize>(
        &self,
        batch: &[Place],
        kinds: &mut [u8],
        seen: &'a mut Vec<Place>,
    ) -> (&'a [Place], &'a [Place]) {
        seen.resize(seen.len().max(N * batch.len() + 1), 0);
        let (mut land_end, mut walls_start, seen) = (0, seen.len(), &mut seen[..]);
        for &place in batch {
            // All reads come first: a read may have to wait until earlier writes know their addresses.
            let (neighbours, mut found) = (self.neighbours::<N>(place), [0; N]);
            for side in 0..N {
                found[side] = kinds[neighbours[side] as usize] & (WALL | OUTSIDE);
            }
            for side in 0..N {
                let (near, kind) = (neighbours[side], found[side]);
                kinds[near as usize] = OUTSIDE;
                (seen[land_end], seen[walls_start - 1]) = (near, near);
                land_end += usize::from(kind == 0);
                walls_start -= usize::from(kind == WALL);
            }
        }
        (&seen[..land_end], &seen[walls_start..])
    }

    /// The steps to the goal if nothing were in the way, as a function of the place.
    #[inline(always)]
    pub fn steps_to_goal<const N: usize>(&self) -> impl Fn(Place) -> u32 + use<N> {
        let (stride, goal) = (self.stride, self.goal);
        let (goal_row, goal_col) = (goal / stride, goal % stride);
        let round = if self.ring { self.cols } else { u32::MAX };
        #[inline(always)]
        move |place| {
            let (down, across) =
                ((place / stride).abs_diff(goal_row), (place % stride).abs_diff(goal_col));
            let across = across.min(round - across);
            if N == 4 { down + across } else { down.max(across) }
        }
    }
}

/// Turns flips of [`WALL`] into kinds, starting on a wall. One product sums eight flips.
fn sum_flips(flips: &mut [u8]) {
    const WALLS: u64 = u64::from_le_bytes([WALL; 8]);
    let ((words, rest), mut kind) = (flips.as_chunks_mut(), WALL);
    for word in words {
        let sums = u64::from_le_bytes(*word).wrapping_mul(WALLS) & WALLS;
        *word = (sums ^ (u64::from(kind) * WALLS)).to_le_bytes();
        kind ^= (sums >> 56) as u8;
    }
    for flip in rest {
        kind ^= *flip;
        *flip = kind;
    }
}
