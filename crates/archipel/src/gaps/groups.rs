//! Which islands have gaps to each other.

use foldhash::HashMap;

use crate::{Error, GapRule, Islands, Result};

/// The islands, sorted into groups within which gaps are measured: one for each class, or one for
/// all.
pub(crate) struct Groups {
    /// Each island's group, unless there is only one.
    of_island: Option<Vec<u32>>,
    /// The number of groups with two islands or more.
    pub count: u32,
    /// Whether two islands of one group can be neighbours.
    pub abutting: bool,
    pub islands: u32,
}

impl Groups {
    const ALONE: u32 = u32::MAX;

    /// Why a map of several islands has no gaps.
    pub const NO_PAIRS: &str = "no two islands are of one class, so there are no gaps: \
        use --any-class to measure between classes, or --land to say which values are land";

    pub fn of(islands: &Islands, rule: GapRule) -> Self {
        match islands.class_keys() {
            Some(classes) => Self::by_class(classes, rule),
            None => Self::single(islands.count(), false),
        }
    }

    /// Groups islands 1, 2, … of these classes.
    pub fn by_class(classes: &[i64], rule: GapRule) -> Self {
        let islands = classes.len() as u32;
        if rule.any_class {
            return Self::single(islands, classes.iter().any(|&class| class != classes[0]));
        }
        let (mut of_island, mut count) = (vec![Self::ALONE; classes.len()], 0);
        let mut first_of_class = HashMap::default();
        for (island, &class) in classes.iter().enumerate() {
            let first = *first_of_class.entry(class).or_insert(island as u32) as usize;
            if first != island && of_island[first] == Self::ALONE {
                of_island[first] = count;
                count += 1;
            }
            of_island[island] = of_island[first];
        }
        Self { of_island: Some(of_island), count, abutting: false, islands }
    }

    fn single(islands: u32, abutting: bool) -> Self {
        Self { of_island: None, count: u32::from(islands > 1), abutting, islands }
    }

    /// An island's group; `None` if it is alone in its class.
    #[inline(always)]
    pub fn get(&self, island: u32) -> Option<u32> {
        match &self.of_island {
            None => Some(0),
            Some(groups) => Some(groups[island as usize - 1]).filter(|&group| group != Self::ALONE),
        }
    }

    pub fn is_by_class(&self) -> bool {
        self.of_island.is_some()
    }

    /// Whether there are several islands, yet no gaps.
    pub fn lack_pairs(&self) -> bool {
        self.count == 0 && self.islands > 1
    }

    /// Refuses a map for which [`lack_pairs`](Self::lack_pairs) holds.
    pub fn paired(self) -> Result<Self> {
        if self.lack_pairs() { Err(Error::unusable(Self::NO_PAIRS)) } else { Ok(self) }
    }
}
