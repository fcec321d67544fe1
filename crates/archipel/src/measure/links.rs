//! The gaps of chosen pairs of islands, and each island's nearest.

use crate::{
    Cell, Error, GapRule, Islands, Metric, Opt, Result,
    gaps::{Gap, GapMetric, Groups, RunTree, keep_least, nearest_of_each, pair, spanning, within},
    message,
};

/// The gap between two islands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The two islands.
    pub islands: [u32; 2],
    /// Its size, in the metric's unit.
    pub gap: f64,
    /// Its end on each.
    pub ends: [Cell; 2],
}

impl Link {
    pub(crate) fn of(gap: &Gap, gap_metric: &GapMetric) -> Self {
        Self { islands: gap.owners, gap: gap_metric.length(gap), ends: [gap.from(), gap.to] }
    }
}

/// Which pairs of islands to list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Links {
    /// Every pair whose gap is at most this.
    Within(f64),
    /// The cheapest set of pairs that joins all the islands of each class: a minimum spanning tree.
    Spanning,
}

impl Links {
    /// Refuses a distance that is negative or not a number.
    pub fn checked(self) -> Result<Self> {
        match self {
            Self::Within(distance) if distance.is_nan() || distance < 0.0 => {
                Err(Error::wrong_call(message![
                    Opt::Within,
                    format!(" must be a distance of 0 or more, not {distance}")
                ]))
            }
            _ => Ok(self),
        }
    }
}

/// The chosen pairs, sorted, each with its lower-numbered island first.
///
/// A map that looks like a label image is [refused](GapRule::refusal).
///
/// [`Links::Within`] takes time in step with the pairs of runs in reach of each other, at most.
/// [`Links::Spanning`] takes at most `log2(islands)` searches like that of [`nearest_islands`].
///
/// ```
/// use archipel::{GapRule, Islands, Links, Metric, Rules, find_links};
///
/// let islands = Islands::from_cells(&[1u8, 0, 1, 0, 0, 1], 6, &Rules::default())?;
/// let links = find_links(&islands, &Metric::Steps, GapRule::default(), Links::Spanning)?;
/// assert_eq!((links[1].islands, links[1].gap), ([2, 3], 2.0));
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn find_links(
    islands: &Islands,
    metric: &Metric,
    rule: GapRule,
    which: Links,
) -> Result<Vec<Link>> {
    let (which, grid) = (which.checked()?, islands.grid());
    let groups = Groups::of(islands, rule).paired()?;
    let gap_metric = GapMetric::new(metric, rule, grid)?;
    let run_tree = RunTree::of(islands, grid.rows, &groups, gap_metric.placing())?;
    let gaps = match which {
        Links::Within(distance) => {
            within(run_tree, &gap_metric, islands.count(), gap_metric.cost_within(distance))?
        }
        Links::Spanning => spanning(run_tree, &gap_metric, islands)?,
    };
    Ok(links_of(gaps, &gap_metric))
}

/// Keeps each pair's least gap, and sorts the pairs.
pub(crate) fn links_of(mut gaps: Vec<Gap>, gap_metric: &GapMetric) -> Vec<Link> {
    keep_least(&mut gaps, pair);
    gaps.into_iter().map(|gap| Link::of(&gap.ascending(), gap_metric)).collect()
}

/// The link from each island to its nearest, if it has one: island `n`'s is at index `n - 1`. On a
/// map that [looks like a label image](GapRule::refusal), none has.
///
/// Of an island's equal gaps, the one from its highest row wins, then the one whose ends are the
/// fewest columns apart, then the first in row-major order.
///
/// Time is about `r log r` in the `r` runs, and memory is linear in them.
pub fn nearest_islands(
    islands: &Islands,
    metric: &Metric,
    rule: GapRule,
) -> Result<Vec<Option<Link>>> {
    let (grid, groups) = (islands.grid(), Groups::of(islands, rule));
    let gap_metric = GapMetric::new(metric, rule, grid)?;
    let gaps = nearest_of_each(
        &RunTree::of(islands, grid.rows, &groups, gap_metric.placing())?,
        &gap_metric,
        islands.count(),
    )?;
    Ok(gaps.into_iter().map(|gap| Some(Link::of(&gap?, &gap_metric))).collect())
}
