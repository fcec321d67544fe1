//! The search for gaps in one tile, alone or with runs that visit from others.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Dispatch, Tiling, check_numbers};
use crate::{
    Cell, Islands, Result,
    gaps::{
        Extent, Gap, Groups, Piece, Shores, keep_least, nearest_of_each, pair, pieces_of, within,
    },
};

/// Which gaps are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quest {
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
    pieces: Vec<Piece>,
    classes: Vec<i64>,
}

/// The runs of a tile that may be one end of a gap to another tile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outbox(Vec<Visitor>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Visitor {
    piece: Piece,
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
    pub fn merge(quest: Quest, findings: impl IntoIterator<Item = Self>) -> Self {
        let mut gaps = findings.into_iter().flat_map(|found| found.gaps).collect();
        match quest {
            Quest::Bridge => keep_least(&mut gaps, |_| 0),
            Quest::Nearest => keep_least(&mut gaps, |gap| gap.owners[0].into()),
            Quest::Within(_) => keep_least(&mut gaps, pair),
        }
        Self { gaps }
    }
}

impl Runs {
    /// The runs as the whole map numbers them, each with the index of its island in the tile.
    fn numbered<'a>(
        &'a self,
        numbers: &'a [u32],
    ) -> Result<impl Iterator<Item = (Piece, usize)> + 'a> {
        check_numbers(numbers, self.classes.len())?;
        Ok(self.pieces.iter().map(|&piece| {
            let part = piece.owner as usize - 1;
            (Piece { owner: numbers[part], ..piece }, part)
        }))
    }
}

impl Tiling {
    /// The runs of the tile whose top left cell is `origin`.
    pub fn runs(&self, tile: &Islands, origin: Cell) -> Result<Runs> {
        let placed = |Piece { row, left, right, owner }| Piece {
            row: origin.row + row,
            left: origin.col + left,
            right: origin.col + right,
            owner,
        };
        Ok(Runs {
            extent: self.place(tile, origin)?,
            pieces: (0..tile.grid().rows)
                .flat_map(|row| pieces_of(tile, row))
                .map(placed)
                .collect(),
            classes: (1..=tile.count()).map(|island| tile.class(island) as i64).collect(),
        })
    }

    /// The runs that a tile sends out. `numbers` are its [`Atlas::numbers`](super::Atlas::numbers).
    pub fn outbox(&self, runs: &Runs, numbers: &[u32], dispatch: &Dispatch) -> Result<Outbox> {
        let gauge = self.gauge()?;
        let leaving = |(piece, part): (Piece, usize)| {
            let reach = dispatch.reaches.get(part).copied().flatten()?;
            let is_near =
                dispatch.targets.iter().any(|&target| gauge.bound(piece.extent(), target) <= reach);
            is_near.then(|| Visitor { piece, class: runs.classes[part], reach })
        };
        Ok(Outbox(runs.numbered(numbers)?.filter_map(leaving).collect()))
    }

    /// The gaps within a tile or, given an `inbox`, those between it and its visitors.
    pub fn search(
        &self,
        quest: Quest,
        runs: &Runs,
        numbers: &[u32],
        inbox: &[Outbox],
    ) -> Result<Findings> {
        let gauge = self.gauge()?;
        let (mut pieces, mut parties) = (Vec::new(), Vec::new());
        for Outbox(visitors) in inbox {
            let mut party = None;
            for visitor in visitors
                .iter()
                .filter(|visitor| gauge.bound(visitor.piece.extent(), runs.extent) <= visitor.reach)
            {
                let (extent, reach) = party.unwrap_or((visitor.piece.extent(), 0.0));
                party = Some((extent.union(visitor.piece.extent()), visitor.reach.max(reach)));
                pieces.push((visitor.piece, visitor.class));
            }
            parties.extend(party);
        }
        let is_wanted = |(piece, _): &(Piece, usize)| {
            inbox.is_empty()
                || parties.iter().any(|&(party, reach)| gauge.bound(piece.extent(), party) <= reach)
        };
        pieces.extend(
            runs.numbered(numbers)?
                .filter(is_wanted)
                .map(|(piece, part)| (piece, runs.classes[part])),
        );
        pieces.sort_by_key(|(piece, _)| piece.row);

        // The searches want owners numbered densely.
        let (mut owners, mut islands, mut classes) = (HashMap::default(), vec![0], Vec::new());
        let renumbered = |(piece, class): (Piece, i64)| {
            let owner = *owners.entry(piece.owner).or_insert_with(|| {
                islands.push(piece.owner);
                classes.push(class);
                classes.len() as u32
            });
            Piece { owner, ..piece }
        };
        let pieces: Vec<Piece> = pieces.into_iter().map(renumbered).collect();
        let groups = Groups::by_class(&classes, self.rule);
        let shores = Shores::from_pieces(&pieces, &groups, &self.work)?;
        let mut gaps = match quest {
            Quest::Within(distance) => {
                within(shores, &gauge, groups.islands, gauge.cost_within(distance))?
            }
            _ => nearest_of_each(&shores, &gauge, groups.islands)?.into_iter().flatten().collect(),
        };
        gaps.iter_mut()
            .for_each(|gap| gap.owners = gap.owners.map(|owner| islands[owner as usize]));
        Ok(Findings::merge(quest, [Findings { gaps }]))
    }
}
