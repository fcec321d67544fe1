//! The search over the shore's corners.
//!
//! It is Dijkstra's method, or A*, on a visibility graph that is never built. A corner looks only
//! where a taut line through it could go on, and a cone of sight lines narrows as soon as it is
//! known to cross a shorter walk. Both depend on how corners were reached, so this is no `Graph`.

use std::{f64::consts::FRAC_PI_2, ops::Range};

use super::{Geometry, Leg, Point, Strips, geometry::Sight, strips::Portal};
use crate::{
    Cell, Result, Work,
    search::{Allowance, Queue, refill},
    work::Pace,
};

const NONE: u32 = u32::MAX;
const ALL_SLOPES: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Lengths that differ by less than this share may be equal but for rounding.
const ROUNDING: f64 = 1e-12;

/// A run with more portals on a side has them searched by halves.
const FEW_PORTALS: usize = 6;

/// How far a walk may turn at a relay, in radians on the grid.
const RELAY_TURN: f64 = 0.6;

/// Where walks start.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The centre of a cell of land.
    Cell(Cell),
    /// A corner, by its number.
    Corner(u32),
}

/// The last straight part of a walk.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    /// The length of the whole walk.
    pub length: f64,
    /// The corner or source that the part starts from.
    root: u32,
    /// How far it moves in `x`.
    across: i32,
}

impl Arrival {
    pub const UNREACHED: Self = Self { length: f64::INFINITY, root: NONE, across: 0 };

    /// Takes another arrival if that is shorter.
    #[inline(always)]
    pub fn lower_to(&mut self, other: Self) {
        if other.length < self.length {
            *self = other;
        }
    }
}

/// The shortest known walk to a corner or a source.
#[derive(Clone, Copy)]
struct Mark {
    arrival: Arrival,
    /// The `y` of the arrival's root.
    from_y: u32,
    /// Whether the walk goes on into the run to the east.
    east: bool,
}

const UNMARKED: Mark = Mark { arrival: Arrival::UNREACHED, from_y: 0, east: false };

/// A corner or source that is looking around.
#[derive(Clone, Copy)]
struct Root {
    node: u32,
    point: Point,
    length: f64,
    east: bool,
}

impl Root {
    #[inline(always)]
    fn x_at(&self, across: u32) -> i64 {
        self.point.x + if self.east { i64::from(across) } else { -i64::from(across) }
    }
}

/// What a root sees of one run.
#[derive(Clone, Copy)]
pub(crate) struct View {
    root: Root,
    pub run: u32,
    /// The bounds of the run's portals on the far side.
    exits: [u32; 2],
    /// From the root to the middle of the run.
    across: u32,
    /// The least and greatest slope of the sight lines.
    cone: [f64; 2],
}

impl View {
    /// The heights between which the run's centres are in view. They are widened by their rounding,
    /// which is too little to take in another centre on a plane.
    #[inline(always)]
    pub fn heights(&self, geometry: &impl Geometry) -> [f64; 2] {
        match geometry.sight(self.root.point.y, self.across) {
            _ if self.across == 0 => ALL_SLOPES,
            Some(Sight { level, scale }) => {
                let [low, high] = [self.cone[0] * scale, self.cone[1] * scale];
                let error = |rise: f64| 1e-15 * (level.abs() + rise.abs()).min(f64::MAX);
                [level + (low - error(low)), level + (high + error(high))]
            }
            None => [f64::INFINITY; 2],
        }
    }

    /// Those of `rows` whose centres are in view.
    #[inline(always)]
    pub fn rows(&self, rows: Range<u32>, geometry: &impl Geometry) -> Range<u32> {
        geometry.rows_between(self.heights(geometry), rows)
    }

    /// The walk by way of the root to the centre of a row in view.
    #[inline(always)]
    pub fn arrival(&self, row: u32, geometry: &impl Geometry) -> Arrival {
        let Root { node, point, length, .. } = self.root;
        let end = Point { x: self.root.x_at(self.across), y: 2 * row + 1 };
        let across = (end.x - point.x) as i32;
        Arrival { length: length + geometry.length(point, end), root: node, across }
    }

    /// The length of a row of the run, from its top to its bottom.
    #[inline(always)]
    pub fn row_length(&self, row: u32, geometry: &impl Geometry) -> f64 {
        let x = self.root.x_at(self.across);
        geometry.length(Point { x, y: 2 * row }, Point { x, y: 2 * row + 2 })
    }

    /// Gives up the sight lines above the centre of `row`, for `side` 0, or those below it.
    #[inline(always)]
    pub fn narrow(&mut self, side: usize, row: u32, geometry: &impl Geometry) {
        if let Some(sight) = geometry.sight(self.root.point.y, self.across)
            && self.across > 0
        {
            self.cone[side] = geometry.slope(sight, 2 * row + 1);
        }
    }

    /// Gives up all the sight lines.
    #[inline(always)]
    pub fn close(&mut self) {
        self.exits = [0; 2];
    }
}

/// The memory of a search, which the next one reuses.
#[derive(Default)]
pub(crate) struct Search {
    /// For each corner, and then each source that is a cell.
    marks: Vec<Mark>,
    marked: Vec<u32>,
    /// The centre and run of each source that is a cell.
    cells: Vec<(Point, u32)>,
    queue: Queue<(u32, f64)>,
    views: Vec<View>,
    allowance: Allowance,
    pace: Pace,
}

impl Search {
    /// Finds the shortest walks from the nearest source, and shows `see` every run that each root
    /// has in view. Every cell that a walk reaches is in the view of its walk's last root.
    ///
    /// Roots are taken in order of their length plus their `estimate`. The search ends when that
    /// reaches the least length that `see` has returned.
    pub fn run<G: Geometry>(
        &mut self,
        (strips, geometry): (&Strips, &G),
        sources: &[Source],
        estimate: impl Fn(u32, Point) -> f64,
        mut see: impl FnMut(&mut View) -> f64,
        work: &Work,
    ) -> Result<()> {
        self.start(strips, geometry, sources, work)?;
        let mut scan = Scan { search: self, strips, geometry, estimate, limit: f64::INFINITY };
        while let Some((key, (node, length))) = scan.search.queue.pop() {
            let key = f64::from_bits(key) * (1.0 + ROUNDING);
            if key >= scan.limit {
                break;
            }
            if length == scan.search.marks[node as usize].arrival.length {
                scan.look_from(node, key, &mut see, work)?;
                let Self { queue, marked, allowance, .. } = scan.search;
                allowance.cover(queue.bytes() + 4 * marked.len(), work)?;
            }
        }
        Ok(())
    }

    /// The length and the straight parts of the shortest walk between two cells, by A*.
    pub fn between(
        &mut self,
        (strips, geometry): (&Strips, &impl Geometry),
        [start, goal]: [Cell; 2],
        work: &Work,
    ) -> Result<Option<(f64, Vec<Leg>)>> {
        let Some(run) = strips.run_at(goal, geometry) else { return Ok(None) };
        let (end, mut best) = (geometry.centre(goal), Arrival::UNREACHED);
        let estimate = |_, point| geometry.distance(point, end, strips.period);
        let see = |view: &mut View| {
            if view.run == run && !view.rows(goal.row..goal.row + 1, geometry).is_empty() {
                best.lower_to(view.arrival(goal.row, geometry));
            }
            best.length
        };
        self.run((strips, geometry), &[Source::Cell(start)], estimate, see, work)?;
        Ok(best.length.is_finite().then(|| (best.length, self.legs(strips, best, end.y))))
    }

    /// The straight parts of the walk that ends at `y` with `arrival`, from a source that is a cell.
    pub fn legs(&self, strips: &Strips, mut arrival: Arrival, mut y: u32) -> Vec<Leg> {
        let mut legs = Vec::new();
        while let Some(mark) = self.marks.get(arrival.root as usize) {
            let (from, run) = self.place(strips, arrival.root, mark.east);
            let to = Point { x: from.x + i64::from(arrival.across), y };
            legs.push(Leg { root: arrival.root, run, from, to, before: mark.arrival.length });
            (arrival, y) = (mark.arrival, from.y);
        }
        legs.reverse();
        legs
    }

    fn start(
        &mut self,
        strips: &Strips,
        geometry: &impl Geometry,
        sources: &[Source],
        work: &Work,
    ) -> Result<()> {
        let corners = 2 * strips.portals.len();
        if self.marks.len() < corners + sources.len() {
            refill(&mut self.marks, corners + sources.len(), UNMARKED, work)?;
            self.allowance.cover(64 * sources.len(), work)?;
        }
        self.marked.drain(..).for_each(|node| self.marks[node as usize] = UNMARKED);
        self.queue.clear();
        self.cells.clear();
        for &source in sources {
            let node = match source {
                Source::Corner(corner) => corner,
                Source::Cell(cell) => {
                    let Some(run) = strips.run_at(cell, geometry) else { continue };
                    self.cells.push((geometry.centre(cell), run));
                    (corners + self.cells.len() - 1) as u32
                }
            };
            self.marks[node as usize].arrival.length = 0.0;
            self.marked.push(node);
            self.queue.push(0, (node, 0.0));
        }
        Ok(())
    }

    /// Where a corner or source is, and the run that a walk from it enters.
    #[inline(always)]
    fn place(&self, strips: &Strips, node: u32, east: bool) -> (Point, u32) {
        match strips.portals.get(node as usize / 2) {
            Some(portal) => (strips.corner(node), portal.runs[usize::from(east)]),
            None => self.cells[node as usize - 2 * strips.portals.len()],
        }
    }
}

/// A search under way.
struct Scan<'a, G, E> {
    search: &'a mut Search,
    strips: &'a Strips,
    geometry: &'a G,
    estimate: E,
    /// No walk this long is wanted.
    limit: f64,
}

impl<G: Geometry, E: Fn(u32, Point) -> f64> Scan<'_, G, E> {
    fn look_from(
        &mut self,
        node: u32,
        key: f64,
        see: &mut impl FnMut(&mut View) -> f64,
        work: &Work,
    ) -> Result<()> {
        let mark = self.search.marks[node as usize];
        let is_source = mark.arrival.root == NONE;
        for east in [false, true].into_iter().filter(|&east| is_source || east == mark.east) {
            let (point, run) = self.search.place(self.strips, node, east);
            let root = Root { node, point, length: mark.arrival.length, east };
            let cone = if is_source { ALL_SLOPES } else { self.onward_cone(node, point.y, &mark) };
            let (portals, across) =
                (self.strips.runs[run as usize].portals, 1 - point.x as u32 % 2);
            if across == 1 {
                self.look_along_side(root, portals[usize::from(!east)], cone);
            }
            let mut view = View { root, run, exits: portals[usize::from(east)], across, cone };
            self.search.views.clear();
            loop {
                if !G::TAUT && self.strips.is_relay(node) {
                    let steepest = self.geometry.range() / f64::from(view.across);
                    view.cone = [view.cone[0].max(-steepest), view.cone[1].min(steepest)];
                }
                self.limit = self.limit.min(see(&mut view));
                if key >= self.limit {
                    return Ok(());
                }
                self.search.pace.step(8, work)?;
                if !self.pass_on(&mut view, run) {
                    let Some(next) = self.search.views.pop() else { break };
                    view = next;
                }
            }
        }
        Ok(())
    }

    /// The slopes at which a walk may leave a corner: straight on, or turning toward the sea.
    #[inline(always)]
    fn onward_cone(&self, corner: u32, y: u32, mark: &Mark) -> [f64; 2] {
        let across = mark.arrival.across.unsigned_abs();
        let Some(sight) = self.geometry.sight(y, across).filter(|_| across > 0) else {
            return ALL_SLOPES;
        };
        let onward = -self.geometry.slope(sight, mark.from_y);
        let error = self.geometry.slope_error([y, mark.from_y]);
        let turned = |by: f64| match onward.atan() + by {
            angle if angle.abs() < FRAC_PI_2 => angle.tan(),
            angle => angle * f64::INFINITY,
        };
        match corner % 2 {
            _ if !G::TAUT && self.strips.is_relay(corner) => [-RELAY_TURN, RELAY_TURN].map(turned),
            _ if !G::TAUT => ALL_SLOPES,
            0 => [f64::NEG_INFINITY, onward + error],
            _ => [onward - error, f64::INFINITY],
        }
    }

    /// Reaches the corners straight above and below a corner, on the `side` of the run it enters.
    fn look_along_side(&mut self, root: Root, side: [u32; 2], cone: [f64; 2]) {
        // From a relay, the next one carries on.
        let most = if !G::TAUT && self.strips.is_relay(root.node) { 3 } else { usize::MAX };
        let back = Root { east: !root.east, ..root };
        let (above, below) = (2 * side[0]..root.node, root.node + 1..2 * side[1]);
        let mut is_shortest = |corner: u32| {
            let portal = &self.strips.portals[corner as usize / 2];
            !portal.corners[corner as usize % 2] || self.reach(&back, 0, corner, portal)
        };
        if cone[0] == f64::NEG_INFINITY {
            above.rev().take(most).all(&mut is_shortest);
        }
        if cone[1] == f64::INFINITY {
            below.take(most).all(is_shortest);
        }
    }

    /// Moves a view on through a portal on the far side of its run, if it passes any, and stacks its
    /// parts that pass others. A line that comes round to its `first` run is no shortest one.
    #[inline(always)]
    fn pass_on(&mut self, view: &mut View, first: u32) -> bool {
        let View { root, exits, cone: [low, high], .. } = *view;
        let (geometry, across) = (self.geometry, view.across + 1);
        let Some(sight) = geometry.sight(root.point.y, across) else { return false };
        let mut has_moved = false;
        // A geodesic may cut into a shore along a parallel, between that shore's corners.
        let slope = |portal: &Portal, end: usize| match G::STRAIGHT || portal.corners[end] {
            true => geometry.slope(sight, portal.ends[end]),
            false => ALL_SLOPES[end],
        };
        let portals = self.strips.portals_in(exits);
        let skipped = match portals.len() > FEW_PORTALS {
            true => portals.partition_point(|portal| slope(portal, 1) < low),
            false => 0,
        };
        for (portal, index) in portals[skipped..].iter().zip(exits[0] + skipped as u32..) {
            let (top, bottom) = (slope(portal, 0), slope(portal, 1));
            if top > high {
                break;
            } else if bottom < low {
                continue;
            }
            let mut cone =
                [if top > low { top } else { low }, if bottom < high { bottom } else { high }];
            if top >= low && portal.corners[0] && !self.reach(&root, across, 2 * index, portal) {
                cone[0] = self.crossing(&root, across, 2 * index, top);
            }
            if bottom <= high
                && portal.corners[1]
                && !self.reach(&root, across, 2 * index + 1, portal)
            {
                cone[1] = self.crossing(&root, across, 2 * index + 1, bottom);
            }
            // A lone sight line is carried on by the corner that it grazes.
            let side = usize::from(root.east);
            if cone[0] < cone[1] && portal.runs[side] != first {
                if std::mem::replace(&mut has_moved, true) {
                    self.search.views.push(*view);
                }
                (view.run, view.exits) = (portal.runs[side], portal.beyond[side]);
                (view.across, view.cone) = (across + 1, cone);
            }
        }
        has_moved
    }

    /// Offers a corner the walk by way of `root`. False if a shorter one is known.
    #[inline(always)]
    fn reach(&mut self, root: &Root, across: u32, corner: u32, portal: &Portal) -> bool {
        let end = corner as usize % 2;
        let point = Point { x: root.x_at(across), y: portal.ends[end] };
        let leg = self.geometry.length(root.point, point);
        let (length, mark) = (root.length + leg, &mut self.search.marks[corner as usize]);
        if length >= mark.arrival.length {
            return length * (1.0 - ROUNDING) - self.geometry.slack(leg) <= mark.arrival.length;
        }
        if mark.arrival.length == f64::INFINITY {
            self.search.marked.push(corner);
        }
        let arrival = Arrival { length, root: root.node, across: (point.x - root.point.x) as i32 };
        *mark = Mark { arrival, from_y: root.point.y, east: root.east };
        // Only a walk that heads away from a shore ahead can bend round it.
        let ahead = &self.strips.runs[portal.runs[usize::from(root.east)] as usize];
        let (shore, heads_away) = match end {
            0 => (2 * ahead.top, root.point.y < point.y),
            _ => (2 * ahead.bottom, root.point.y > point.y),
        };
        let may_bend = match across {
            // A relay ends two portals, and one of them is enough.
            _ if !G::TAUT => end == 0 || !self.strips.is_relay(corner),
            0 => heads_away || root.point.y == point.y,
            _ => heads_away || shore != point.y || !G::STRAIGHT,
        };
        if may_bend {
            let key = length + (self.estimate)(corner, Point { x: portal.x.into(), ..point });
            if key < self.limit {
                self.search.queue.push(key.to_bits(), (corner, length));
            }
        }
        true
    }

    /// A shorter walk reaches a corner that `root` sees at `slope`. Sight lines that have crossed
    /// that walk are no shortest ones, and this is the slope up to which they have.
    fn crossing(&self, root: &Root, mut across: u32, corner: u32, mut slope: f64) -> f64 {
        let geometry = self.geometry;
        // Sight lines pass below a portal's top, and above its bottom.
        let inward = if corner.is_multiple_of(2) { 1.0 } else { -1.0 };
        let slope_of = |from: u32, across: u32, to: u32| {
            geometry.sight(from, across).map_or(f64::NAN, |sight: Sight| geometry.slope(sight, to))
        };
        let (mut mark, mut y) = (&self.search.marks[corner as usize], self.strips.corner(corner).y);
        while let Some(before) = self.search.marks.get(mark.arrival.root as usize) {
            let leg = if root.east { mark.arrival.across } else { -mark.arrival.across };
            let Ok(leg) = u32::try_from(leg) else { break };
            if leg >= across {
                let side = slope_of(y, leg, mark.from_y) - slope_of(y, across, root.point.y);
                return if inward * side > 0.0 { inward * f64::INFINITY } else { slope };
            }
            across -= leg;
            let next = slope_of(root.point.y, across, mark.from_y);
            if inward * (next - slope) < 0.0 {
                break;
            }
            (slope, y, mark) = (next, mark.from_y, before);
        }
        slope
    }
}
