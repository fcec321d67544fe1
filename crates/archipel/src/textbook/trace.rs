//! The one record of what a method does: a count of visits, and a frame for each level.

use crate::Cell;

/// A cell that a search has reached.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    /// Where it is.
    pub cell: Cell,
    /// The island that it was reached from or, on the way to a goal, its layer. Both count from 1.
    pub owner: u32,
    /// Its steps from where the search began.
    pub distance: u32,
}

/// One level of one search.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// Which search this is, from 1.
    pub search: u64,
    /// The distance of the level's cells from where the search began. In A* it includes the
    /// estimate, and a level takes several frames.
    pub level: u32,
    /// The level's cells.
    pub cells: &'a [Visit],
    /// The visits of the whole method so far.
    pub cells_visited: u64,
}

/// Is shown every frame of a method, in order.
pub type Viewer<'a> = &'a mut dyn FnMut(Frame);

pub(super) struct Trace<'a> {
    pub cells_visited: u64,
    search: u64,
    pub level: u32,
    cells: Vec<Visit>,
    viewer: Option<Viewer<'a>>,
}

impl<'a> Trace<'a> {
    pub fn new(viewer: Option<Viewer<'a>>) -> Self {
        Self { cells_visited: 0, search: 0, level: 0, cells: Vec::new(), viewer }
    }

    pub fn begin_search(&mut self) {
        self.search += 1;
        self.level = 0;
    }

    pub fn is_watched(&self) -> bool {
        self.viewer.is_some()
    }

    /// Counts a visit. `describe` runs only if someone watches.
    pub fn visit(&mut self, describe: impl FnOnce() -> Visit) {
        self.cells_visited += 1;
        if self.is_watched() {
            self.cells.push(describe());
        }
    }

    pub fn end_level(&mut self) {
        if let Some(viewer) = self.viewer.as_mut().filter(|_| !self.cells.is_empty()) {
            viewer(Frame {
                search: self.search,
                level: self.level,
                cells: &self.cells,
                cells_visited: self.cells_visited,
            });
        }
        self.cells.clear();
        self.level += 1;
    }
}
