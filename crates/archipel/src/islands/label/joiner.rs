//! Joining the runs of two rows that touch, from the rows' bits.

use super::block::BitRow;
use crate::Connectivity;
use crate::islands::{Classes, Forest};

/// Some runs, numbered from 0 in order, and the pieces of islands that they make so far.
pub(super) struct Joiner {
    connectivity: Connectivity,
    pub forest: Forest,
    /// Each run's class.
    pub classes: Classes,
    merges: Vec<[u32; 2]>,
}

impl Joiner {
    pub fn new(connectivity: Connectivity) -> Self {
        let (forest, merges) = Default::default();
        Self { connectivity, forest, classes: Classes::All(1), merges }
    }

    /// Makes room to join two rows with so many runs between them, each with up to two contacts.
    #[inline(always)]
    pub fn expect(&mut self, runs: usize) {
        self.merges.resize(self.merges.len().max(2 * runs + 1), [0; 2]);
    }

    /// Leaves each run's piece in the forest, and returns how many there are, with their classes.
    pub fn number(&mut self) -> (u32, Classes) {
        let pieces = self.forest.number();
        match std::mem::replace(&mut self.classes, Classes::All(1)) {
            Classes::Each(of_runs) => {
                let mut of_pieces = vec![0; pieces as usize];
                for (&piece, class) in self.forest.0.iter().zip(of_runs) {
                    of_pieces[piece as usize] = class;
                }
                (pieces, Classes::Each(of_pieces))
            }
            all => (pieces, all),
        }
    }

    /// Joins each run to those that it touches in an earlier row, given each row's first run. Two
    /// runs touch first where one of them starts, so the contacts are a mask, and counting starts
    /// finds each contact's runs. Among runs of one class, those in `implied(word)` are passed over.
    #[inline(always)]
    pub fn join_rows(
        &mut self,
        [above, here]: [BitRow; 2],
        [mut rank_above, mut rank]: [u32; 2],
        implied: impl Fn(usize) -> u64,
    ) {
        let (parents, merges) = (&mut self.forest.0[..], &mut self.merges[..]);
        let mut merge_count = 0;
        // A run's first contact only adopts a parent. Later ones are queued, with no branch taken.
        let mut link = |upper: u32, lower: u32, same_class: bool| {
            let (old, new) = (parents[lower as usize], parents[upper as usize]);
            merges[merge_count] = [old, new];
            merge_count += usize::from((old != lower) & (old != new) & same_class);
            parents[lower as usize] = std::hint::select_unpredictable(same_class, new, old);
        };
        let corners = if self.connectivity == Connectivity::Eight { u64::MAX } else { 0 };
        for (word, (&starts, &starts_above)) in here.1.iter().zip(above.1).enumerate() {
            if starts | starts_above == 0 {
                continue;
            }
            let eastward =
                |land: &[u64]| land[word] << 1 | if word > 0 { land[word - 1] >> 63 } else { 0 };
            let by_sides = here.0[word] & above.0[word] & (starts | starts_above);
            let to_north_west = starts & eastward(above.0) & corners;
            let to_south_west = starts_above & eastward(here.0) & corners;
            // The last runs to start up to the lowest of `contacts`, above and here.
            let runs_at = |contacts: u64| {
                let so_far = contacts ^ (contacts - 1);
                let upper = rank_above + (starts_above & so_far).count_ones() - 1;
                (upper, rank + (starts & so_far).count_ones() - 1)
            };
            match &self.classes {
                Classes::All(_) => {
                    let mut contacts = (by_sides | to_north_west | to_south_west) & !implied(word);
                    while contacts != 0 {
                        let (upper, lower) = runs_at(contacts);
                        link(upper, lower, true);
                        contacts &= contacts - 1;
                    }
                }
                // Runs of different classes abut, so one column can hold three contacts.
                Classes::Each(classes) => {
                    let both_start = starts & starts_above;
                    let all = by_sides | (to_north_west | to_south_west) & !both_start;
                    let (west_above, west) =
                        (to_north_west & both_start, to_south_west & both_start);
                    for (mut contacts, back_above, back) in
                        [(all, 0, 0), (west_above, 1, 0), (west, 0, 1)]
                    {
                        while contacts != 0 {
                            let (upper, lower) = runs_at(contacts);
                            let (upper, lower) = (upper - back_above, lower - back);
                            link(upper, lower, classes[upper as usize] == classes[lower as usize]);
                            contacts &= contacts - 1;
                        }
                    }
                }
            }
            (rank_above, rank) =
                (rank_above + starts_above.count_ones(), rank + starts.count_ones());
        }
        for &[a, b] in &self.merges[..merge_count] {
            self.forest.join(a, b);
        }
    }
}
