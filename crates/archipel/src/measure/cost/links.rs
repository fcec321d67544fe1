//! Gaps by cost: the bridge, each island's nearest, and the links.

use foldhash::HashMap;

use super::{
    CostMap, ROUNDING, RoutedLink,
    regions::{Meeting, Regions},
    sources::{each_run_in_tile, paint_land},
};
use crate::{
    Between, Cell, Error, GapRule, Links, Members, Opt, Result,
    gaps::Groups,
    islands::Forest,
    message,
    search::{
        fast::{CostTiles, Query},
        forward,
    },
};

/// The routes that a thread traces at a time.
const BATCH: usize = 256;

impl CostMap {
    /// The cheapest route between any two islands, or `None` if there is none.
    ///
    /// It takes one search over the map for each class, in about 6 bytes a cell beside the costs.
    pub fn bridge(&self, rule: GapRule) -> Result<Option<RoutedLink>> {
        let cheapest = |meetings: Vec<Meeting>| {
            meetings.into_iter().min_by_key(Meeting::rank).into_iter().collect()
        };
        let each_class = self.among_meetings(&self.groups(rule)?.paired()?, cheapest)?;
        Ok(each_class.into_iter().min_by(|one, other| one.link.gap.total_cmp(&other.link.gap)))
    }

    /// The cheapest route from each island to another, if it has one: island `n`'s is at index
    /// `n - 1`. It takes what the [`bridge`](Self::bridge) takes.
    pub fn nearest_islands(&self, rule: GapRule) -> Result<Vec<Option<RoutedLink>>> {
        let count = self.islands.count() as usize;
        self.work()
            .reserve((count * (size_of::<RoutedLink>() + 1)) as u64, "each island's nearest")?;
        let mut has_one = vec![false; count + 1];
        let links = self.among_meetings(&self.groups(rule)?, |mut meetings| {
            meetings.sort_unstable_by_key(Meeting::rank);
            let both_ways = meetings.into_iter().flat_map(|meeting| {
                let Meeting { islands: [a, b], cells: [from, to], .. } = meeting;
                [meeting, Meeting { islands: [b, a], cells: [to, from], ..meeting }]
            });
            both_ways
                .filter(|way| !std::mem::replace(&mut has_one[way.islands[0] as usize], true))
                .collect()
        })?;
        let mut nearest = vec![None; count];
        for routed in links {
            let island = routed.link.islands[0] as usize;
            nearest[island - 1] = Some(routed);
        }
        Ok(nearest)
    }

    /// The chosen pairs, sorted, each with its lower-numbered island first. Their cells are left
    /// empty unless `with_cells`.
    ///
    /// [`Links::Spanning`] takes what the [`bridge`](Self::bridge) takes. [`Links::Within`] takes a
    /// search from each island, over the cells that it reaches at that cost.
    pub fn links(&self, rule: GapRule, which: Links, with_cells: bool) -> Result<Vec<RoutedLink>> {
        let groups = self.groups(rule)?.paired()?;
        let mut links = match which.checked()? {
            Links::Within(limit) => self.within(&groups, limit, with_cells)?,
            Links::Spanning => {
                let mut joined = Forest::new(self.islands.count() + 1);
                self.among_meetings(&groups, |mut meetings| {
                    meetings.sort_unstable_by_key(Meeting::rank);
                    meetings.retain(|meeting| joined.join(meeting.islands[0], meeting.islands[1]));
                    meetings
                })?
            }
        };
        if !with_cells {
            links.iter_mut().for_each(|routed| routed.cells = Vec::new());
        }
        links.sort_unstable_by_key(|routed| routed.link.islands);
        Ok(links)
    }

    fn groups(&self, rule: GapRule) -> Result<Groups> {
        if rule.between == Between::Edges {
            return Err(Error::wrong_call(message![
                Opt::Between.with("edges"),
                " does not apply with ",
                Opt::Cost,
                ", whose routes run between the centres of cells",
            ]));
        }
        Ok(Groups::of(&self.islands, rule))
    }

    /// The routes through the meetings that `choose` keeps of each group's.
    fn among_meetings(
        &self,
        groups: &Groups,
        mut choose: impl FnMut(Vec<Meeting>) -> Vec<Meeting>,
    ) -> Result<Vec<RoutedLink>> {
        let mut links = Vec::new();
        for group in 0..groups.count {
            let (regions, meetings) = self.meetings(|island| groups.get(island) == Some(group))?;
            let mut chosen = choose(meetings);
            chosen.shrink_to_fit();
            let batches =
                self.work().map(chosen.chunks(BATCH), 500 * chosen.len() as u64, |batch| {
                    self.kept(
                        batch
                            .iter()
                            .map(|meeting| self.through(&regions, meeting))
                            .collect::<Result<_>>()?,
                    )
                })?;
            drop(regions);
            links.extend(batches.into_iter().flatten());
        }
        Ok(links)
    }

    fn through(&self, regions: &Regions, meeting: &Meeting) -> Result<RoutedLink> {
        let [cells, mut onward] =
            meeting.cells.map(|cell| forward(regions.way_back(cell), self.work()));
        onward.iter_mut().for_each(|cells| cells.reverse());
        Ok(self.link(meeting.islands, [cells?, onward?].concat()))
    }

    /// Counts links that are kept against the free memory, with their copy in the list of all.
    fn kept(&self, links: Vec<RoutedLink>) -> Result<Vec<RoutedLink>> {
        let bytes = |routed: &RoutedLink| 2 * size_of_val(routed) + size_of_val(&routed.cells[..]);
        self.work().reserve(links.iter().map(bytes).sum::<usize>() as u64, "the routes")?;
        Ok(links)
    }

    /// Each pair is sought from its smaller island, so a continent never searches among its islets.
    fn within(&self, groups: &Groups, limit: f64, with_cells: bool) -> Result<Vec<RoutedLink>> {
        let members = self.islands.members()?;
        let mut largest = vec![(0, 0); groups.count as usize];
        let grouped = (1..=self.islands.count()).filter(|_| groups.count > 0);
        let grouped = grouped.filter_map(|island| Some((island, groups.get(island)? as usize)));
        for (island, group) in grouped.clone() {
            largest[group] = largest[group].max(size(&members, island));
        }
        let seekers = grouped.filter(|&(island, group)| island != largest[group].1);
        let (seekers, search) =
            (seekers.map(|(island, _)| island).collect(), || self.tracing_search());
        let reach = limit * (1.0 + ROUNDING) + f64::from(f32::MIN_POSITIVE);
        let found =
            self.each_search("finding links", seekers, search, |search, island, alone| {
                self.search_from(search, &members, island, reach, alone)?;
                let is_sought = |other| {
                    groups.get(other) == groups.get(island)
                        && size(&members, other) > size(&members, island)
                };
                let mut links = Vec::new();
                for (other, (_, end)) in self.first_cells(search, reach, is_sought) {
                    let mut cells = self.trace(search, end)?;
                    if other < island {
                        cells.reverse();
                    }
                    let mut routed = self.link([island.min(other), island.max(other)], cells);
                    routed.cells =
                        if with_cells { routed.cells.as_slice().into() } else { Vec::new() };
                    // Costs such as 0.1 are held to the precision of an `f32`.
                    if routed.link.gap as f32 <= limit as f32 {
                        links.push(routed);
                    }
                }
                self.kept(links)
            })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// Searches from one island.
    pub(super) fn search_from(
        &self,
        search: &mut CostTiles,
        members: &Members,
        island: u32,
        limit: f64,
        alone: bool,
    ) -> Result<()> {
        let start = |other| (other == island).then_some(0.0);
        let sources = &|corner, sums: &mut _| paint_land(&self.islands, corner, sums, start);
        let seeds = members.of(island).iter().map(|&run| (run, 0.0));
        search.run(seeds, Query::within(sources, limit, alone), self.work())
    }

    /// The cheapest cell, and its sum, of each sought island that a search reached within `limit`.
    fn first_cells(
        &self,
        search: &CostTiles,
        limit: f64,
        is_sought: impl Fn(u32) -> bool,
    ) -> HashMap<u32, (f64, Cell)> {
        let mut first = HashMap::default();
        for (corner, sums) in search.held() {
            each_run_in_tile(&self.islands, corner, |row, cols, island| {
                if !is_sought(island) {
                    return;
                }
                let sums = sums.0[row][cols.clone()].iter().zip(cols);
                let least = sums.map(|(&sum, col)| (sum.to_bits(), col)).min();
                let Some((sum, col)) = least.map(|(bits, col)| (f64::from_bits(bits), col)) else {
                    return;
                };
                if sum <= limit.min(f64::MAX) {
                    let found = (sum, Cell::new(corner.row + row as u32, corner.col + col as u32));
                    let best = first.entry(island).or_insert(found);
                    *best = if found < *best { found } else { *best };
                }
            });
        }
        first
    }
}

/// Orders the islands from the smallest to the largest.
pub(super) fn size(members: &Members, island: u32) -> (usize, u32) {
    (members.of(island).len(), island)
}
