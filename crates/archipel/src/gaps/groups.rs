//! Which islands have gaps to each other.

use foldhash::HashMap;

use crate::{Error, GapRule, Islands, Message, Numbering, Opt, Result, message};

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
    /// Whether there are no groups because the map looks like a label image.
    is_refused: bool,
}

impl Groups {
    const ALONE: u32 = u32::MAX;

    pub fn of(islands: &Islands, rule: GapRule) -> Self {
        Self::of_map(islands.numbering(), rule)
    }

    /// The groups of all the islands of a map.
    pub fn of_map(numbering: &Numbering, mut rule: GapRule) -> Self {
        rule.any_class |= numbering.are_objects();
        match numbering.class_keys() {
            _ if rule.refusal(numbering).is_some() => {
                Self { count: 0, is_refused: true, ..Self::single(numbering.count(), false) }
            }
            Some(classes) => Self::by_class(classes, rule),
            None => Self::single(numbering.count(), false),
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
        Self { of_island: Some(of_island), count, abutting: false, islands, is_refused: false }
    }

    /// One group for all.
    pub fn single(islands: u32, abutting: bool) -> Self {
        Self {
            of_island: None,
            count: u32::from(islands > 1),
            abutting,
            islands,
            is_refused: false,
        }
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

    /// Why there are no gaps, if the map looks like a label image.
    pub fn refusal(&self) -> Option<Message> {
        self.is_refused.then(label_image)
    }

    /// Fails if the map looks like a label image.
    pub fn paired(self) -> Result<Self> {
        self.refusal().map_or(Ok(self), |why| Err(Error::Unusable(why)))
    }
}

impl GapRule {
    /// Why no gaps are measured among these islands, if they look like objects and the rule does
    /// not say what to do about that.
    pub fn refusal(self, islands: &Numbering) -> Option<Message> {
        let is_told = self.any_class || self.same_class || islands.are_objects();
        (!is_told && islands.looks_like_labels()).then(label_image)
    }
}

fn label_image() -> Message {
    message![
        "the map looks like a label image, since most of its values are one island each, \
         so no gaps are measured: give ",
        Opt::Objects,
        " if each value is one object, ",
        Opt::AnyClass,
        " or ",
        Opt::SameClass,
        " for gaps between or within classes, or ",
        Opt::Land,
        " to say which values are land",
    ]
}
