//! Sending each small class to one search, on a map with very many.
//!
//! The islands of such a class lie far apart, so every tile would have to hear from every other.

use super::Atlas;
use crate::{Cell, Result};

/// With fewer classes, exchanges between neighbouring tiles do better.
const MANY_CLASSES: u32 = 256;
/// About the most runs that one search takes.
const RUNS_PER_SEARCH: u64 = 1 << 21;

/// The tiles that send to one search. With each come its [numbers](Atlas::numbers), 0 for the
/// islands that do not go.
pub type Senders = Vec<(Cell, Vec<u32>)>;

impl Atlas {
    /// The islands whose gaps are found tile by tile, and the searches that take whole classes.
    pub fn split_by_class(&self) -> Result<(Self, Vec<Senders>)> {
        let (groups, mut rest) = (self.groups(), self.clone());
        if groups.count == 0 {
            rest.island_of_part.fill(0);
        }
        if groups.count < MANY_CLASSES {
            return Ok((rest, Vec::new()));
        }
        let group_of = |part: usize| {
            Some(self.island_of_part[part])
                .filter(|&island| island > 0)
                .and_then(|island| groups.get(island))
        };
        let mut runs = vec![0; groups.count as usize];
        for (part, tally) in self.part_tallies()?.iter().enumerate() {
            // A part has a run in each of its rows, and at most one for each of its cells.
            let rows = (tally.extent.bottom - tally.extent.top + 1) as u64;
            group_of(part)
                .into_iter()
                .for_each(|group| runs[group as usize] += (rows * tally.cells).isqrt());
        }
        let mut sent = 0;
        let search_of_group: Vec<Option<u64>> = (runs.into_iter())
            .map(|runs| {
                (runs < RUNS_PER_SEARCH).then(|| {
                    sent += runs;
                    sent / RUNS_PER_SEARCH
                })
            })
            .collect();

        let mut searches = vec![Senders::new(); (sent / RUNS_PER_SEARCH) as usize + 1];
        for (extent, parts) in &self.tiles {
            for part in parts.clone() {
                let search = group_of(part).map(|group| search_of_group[group as usize]);
                if search == Some(None) {
                    continue;
                }
                let island = std::mem::take(&mut rest.island_of_part[part]);
                let Some(senders) = search.flatten().map(|search| &mut searches[search as usize])
                else {
                    continue;
                };
                if senders.last().is_none_or(|sender| sender.0 != extent.corner()) {
                    senders.push((extent.corner(), vec![0; parts.len()]));
                }
                senders.last_mut().expect("just pushed").1[part - parts.start] = island;
            }
        }
        Ok((rest, searches))
    }
}
