//! Which gaps count, and where they end.

/// Which points of two cells a euclidean gap runs between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Between {
    /// Their centres, as in FRAGSTATS.
    #[default]
    Centres,
    /// The nearest points of their outlines, as in Conefor.
    Edges,
}

impl Between {
    /// The words that name each.
    pub const NAMES: [(&str, Self); 3] =
        [("centres", Self::Centres), ("centers", Self::Centres), ("edges", Self::Edges)];
}

/// What counts as a gap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GapRule {
    /// Where a euclidean gap ends.
    pub between: Between,
    /// Whether islands of different classes have gaps between them too.
    pub any_class: bool,
    /// Whether to measure within each class even on a map that
    /// [looks like a label image](crate::Numbering::looks_like_labels).
    pub same_class: bool,
}
