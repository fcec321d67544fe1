//! What each island is called, and its class.

use foldhash::HashMap;

use super::Classes;

/// With this many classes or more, mostly single islands are objects rather than land cover.
const MANY_CLASSES: usize = 5;

/// The class of each of a map's islands, and the number that users know it by.
///
/// In Rust an island is always named by its place, from 1 to [`count`](Self::count). That is also
/// its [`number`](Self::number), unless the islands are objects, which keep their values.
#[derive(Clone, Debug)]
pub struct Numbering {
    pub(crate) count: u32,
    pub(crate) classes: Classes,
    /// Whether a negative class key stands for a value above `i64::MAX`.
    pub(crate) unsigned: bool,
    /// For objects, the number of pieces of each.
    pub(crate) pieces: Option<Vec<u32>>,
}

impl Numbering {
    /// For islands 1, 2, … of these classes.
    pub(crate) fn of_classes(classes: &[i128]) -> Self {
        Self {
            count: classes.len() as u32,
            classes: Classes::Each(classes.iter().map(|&class| class as i64).collect()),
            unsigned: classes.iter().any(|&class| class > i64::MAX.into()),
            pieces: None,
        }
    }

    /// The number of islands.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The value of an island's cells, or 1 if land was listed.
    #[inline]
    pub fn class(&self, island: u32) -> i128 {
        let key = self.classes.of(island as usize - 1);
        if self.unsigned { (key as u64).into() } else { key.into() }
    }

    /// What tables, rasters and messages call an island.
    #[inline]
    pub fn number(&self, island: u32) -> u64 {
        if self.are_objects() { self.class(island) as u64 } else { island.into() }
    }

    /// Whether each value is one island, in however many pieces.
    #[inline]
    pub fn are_objects(&self) -> bool {
        self.pieces.is_some()
    }

    /// The number of pieces of each island, if they are objects.
    pub fn pieces(&self) -> Option<&[u32]> {
        self.pieces.as_deref()
    }

    /// Whether the values seem to name objects rather than classes: there are several islands and
    /// no two share a class, or there are five or more classes and most are one island each.
    pub fn looks_like_labels(&self) -> bool {
        let Some(keys) = self.class_keys() else { return false };
        let mut is_single = HashMap::default();
        for &key in keys {
            is_single.entry(key).and_modify(|single| *single = false).or_insert(true);
        }
        let (classes, singles) = (is_single.len(), is_single.values().filter(|&&is| is).count());
        (classes > 1 && singles == classes) || (classes >= MANY_CLASSES && 2 * singles > classes)
    }

    /// A key for each island's class, unless all are of one.
    pub(crate) fn class_keys(&self) -> Option<&[i64]> {
        match &self.classes {
            Classes::All(_) => None,
            Classes::Each(keys) => Some(keys),
        }
    }

    /// The numbering of a new list of islands, which have the classes of these present ones.
    pub(crate) fn picked(&self, islands: impl ExactSizeIterator<Item = u32>) -> Self {
        let count = islands.len() as u32;
        let classes = match &self.classes {
            Classes::All(class) => Classes::All(*class),
            Classes::Each(keys) => {
                Classes::Each(islands.map(|island| keys[island as usize - 1]).collect())
            }
        };
        Self { count, classes, unsigned: self.unsigned, pieces: None }
    }
}
