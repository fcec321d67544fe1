//! The search for gaps in one tile, alone or with runs that visit from others.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Dispatch, Tiling, check_numbers};
use crate::{
    Cell, Islands, Result,
    gaps::{
        Extent, Gap, Groups, IslandRun, RunTree, keep_least, nearest_of_each, pair, runs_of, within,
    },
};

/// Which gaps are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wanted {
    /// The shortest of all.
    Bridge,
    /// Each island's shortest.
    Nearest,
    /// That of each pair of islands within this distance.
    Within(f64),
}

/// A tile's runs, in the whole map's coordinates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runs {
    extent: Extent,
    pub(super) list: Vec<IslandRun>,
    classes: Vec<i64>,
}

/// The runs of a tile that may be one end of a gap to another tile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outbox(Vec<Visitor>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Visitor {
    run: IslandRun,
    class: i64,
    /// The most that a gap from it may cost.
    reach: f64,
}

/// The best gaps found so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub(super) gaps: Vec<Gap>,
}

impl Findings {
    /// Keeps the best of several findings, in any order and grouping.
    pub fn merge(wanted: Wanted, findings: impl IntoIterator<Item = Self>) -> Self {
        let mut gaps = findings.into_iter().flat_map(|found| found.gaps).collect();
        match wanted {
            Wanted::Bridge => keep_least(&mut gaps, |_| 0),
            Wanted::Nearest => keep_least(&mut gaps, |gap| gap.owners[0].into()),
            Wanted::Within(_) => keep_least(&mut gaps, pair),
        }
        Self { gaps }
    }

    /// The findings of [`Wanted::Nearest`] for each of so many islands.
    pub(super) fn of_each(&self, count: u32) -> Vec<Option<Gap>> {
        let mut each = vec![None; count as usize];
        self.gaps.iter().for_each(|&gap| each[gap.owners[0] as usize - 1] = Some(gap));
        each
    }
}

impl Runs {
    /// The runs as the whole map numbers them, each with the index of its island in the tile.
    pub(super) fn numbered<'a>(
        &'a self,
        numbers: &'a [u32],
    ) -> Result<impl Iterator<Item = (IslandRun, usize)> + 'a> {
        check_numbers(numbers, self.classes.len())?;
        Ok(self
            .list
            .iter()
            .map(|&run| {
                let part = run.owner as usize - 1;
                (IslandRun { owner: numbers[part], ..run }, part)
            })
            .filter(|(run, _)| run.owner > 0))
    }

    /// All the runs of the islands that have `numbers`, for [`Tiling::search_among`].
    pub fn outbox(&self, numbers: &[u32]) -> Result<Outbox> {
        let visitor = |(run, part): (_, usize)| Visitor {
            run,
            class: self.classes[part],
            reach: f64::INFINITY,
        };
        Ok(Outbox(self.numbered(numbers)?.map(visitor).collect()))
    }
}

impl Tiling {
    /// The runs of the tile whose top left cell is `origin`.
    pub fn runs(&self, tile: &Islands, origin: Cell) -> Result<Runs> {
        let placed = |IslandRun { row, left, right, owner }| IslandRun {
            row: origin.row + row,
            left: origin.col + left,
            right: origin.col + right,
            owner,
        };
        Ok(Runs {
            extent: self.place(tile, origin)?,
            list: (0..tile.grid().rows).flat_map(|row| runs_of(tile, row)).map(placed).collect(),
            classes: (1..=tile.count()).map(|island| tile.class(island) as i64).collect(),
        })
    }

    /// The runs that a tile sends out. `numbers` are its [`Atlas::numbers`](super::Atlas::numbers).
    pub fn outbox(&self, runs: &Runs, numbers: &[u32], dispatch: &Dispatch) -> Result<Outbox> {
        let gap_metric = self.gap_metric()?;
        let targets: Vec<_> = dispatch.targets.iter().map(|&to| gap_metric.reaches(to)).collect();
        let leaving = |(run, part): (IslandRun, usize)| {
            let reach = dispatch.reaches.get(part).copied().flatten()?;
            let bounds = gap_metric.bounds(run.extent());
            let is_near = targets.iter().any(|reaches| reaches(bounds, reach));
            is_near.then(|| Visitor { run, class: runs.classes[part], reach })
        };
        Ok(Outbox(runs.numbered(numbers)?.filter_map(leaving).collect()))
    }

    /// The gaps within a tile or, given an `inbox`, those between it and its visitors.
    pub fn search(
        &self,
        wanted: Wanted,
        runs: &Runs,
        numbers: &[u32],
        inbox: &[Outbox],
    ) -> Result<Findings> {
        let gap_metric = self.gap_metric()?;
        let (mut list, mut parties) = (Vec::new(), Vec::new());
        let reaches_tile = gap_metric.reaches(runs.extent);
        for Outbox(visitors) in inbox {
            let mut party = None;
            for visitor in visitors.iter().filter(|visitor| {
                reaches_tile(gap_metric.bounds(visitor.run.extent()), visitor.reach)
            }) {
                let (extent, reach) = party.unwrap_or((visitor.run.extent(), 0.0));
                party = Some((extent.union(visitor.run.extent()), visitor.reach.max(reach)));
                list.push((visitor.run, visitor.class));
            }
            parties.extend(party.map(|(extent, reach)| (gap_metric.reaches(extent), reach)));
        }
        let is_wanted = |(run, _): &(IslandRun, usize)| {
            inbox.is_empty() || {
                let bounds = gap_metric.bounds(run.extent());
                parties.iter().any(|(reaches, reach)| reaches(bounds, *reach))
            }
        };
        list.extend(
            runs.numbered(numbers)?.filter(is_wanted).map(|(run, part)| (run, runs.classes[part])),
        );
        self.search_runs(wanted, list)
    }

    /// The gaps among the runs that some tiles have sent.
    pub fn search_among(&self, wanted: Wanted, inbox: &[Outbox]) -> Result<Findings> {
        let visitors = inbox.iter().flat_map(|outbox| &outbox.0);
        self.search_runs(wanted, visitors.map(|visitor| (visitor.run, visitor.class)).collect())
    }

    /// The gaps among some runs, each with its class.
    fn search_runs(&self, wanted: Wanted, mut list: Vec<(IslandRun, i64)>) -> Result<Findings> {
        let gap_metric = self.gap_metric()?;
        list.sort_by_key(|(run, _)| (run.row, run.left));

        // The searches want owners numbered densely.
        let (mut owners, mut islands, mut classes) = (HashMap::default(), vec![0], Vec::new());
        let renumbered = |(run, class): (IslandRun, i64)| {
            let owner = *owners.entry(run.owner).or_insert_with(|| {
                islands.push(run.owner);
                classes.push(class);
                classes.len() as u32
            });
            IslandRun { owner, ..run }
        };
        let list: Vec<IslandRun> = list.into_iter().map(renumbered).collect();
        let groups = Groups::by_class(&classes, self.rule);
        let run_tree = RunTree::from_runs(&list, &groups, gap_metric.placing(), &self.work)?;
        let mut gaps = match wanted {
            Wanted::Within(distance) => {
                within(run_tree, &gap_metric, groups.islands, gap_metric.cost_within(distance))?
            }
            _ => nearest_of_each(&run_tree, &gap_metric, groups.islands)?
                .into_iter()
                .flatten()
                .collect(),
        };
        gaps.iter_mut()
            .for_each(|gap| gap.owners = gap.owners.map(|owner| islands[owner as usize]));
        Ok(Findings::merge(wanted, [Findings { gaps }]))
    }
}
