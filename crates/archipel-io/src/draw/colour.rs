//! The colours of every picture.

use std::collections::BTreeMap;

/// Red, green and blue.
pub(super) type Rgb = [u8; 3];

pub(super) const PAPER: Rgb = [255, 255, 255];
pub(super) const INK: Rgb = [34, 38, 46];
pub(super) const SEA: Rgb = [234, 242, 248];
/// No island is red, so the answer stands out.
pub(super) const ANSWER: Rgb = [222, 20, 36];

/// Islands with consecutive numbers lie close together, so neighbours in this list differ most.
const ISLANDS: [Rgb; 13] = [
    [86, 166, 98],
    [238, 180, 72],
    [84, 136, 206],
    [176, 128, 92],
    [70, 188, 182],
    [158, 118, 200],
    [176, 196, 76],
    [228, 150, 190],
    [52, 118, 122],
    [236, 146, 78],
    [134, 186, 234],
    [124, 128, 62],
    [138, 146, 164],
];

/// Gives each island its colour.
#[derive(Clone)]
pub(super) struct Palette {
    /// The islands that take another colour than their number gives them.
    moved: BTreeMap<u32, usize>,
}

impl Palette {
    /// A palette in which the islands of each pair differ, as far as the colours go round.
    pub fn telling_apart(pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().map(|(a, b)| (a.max(b), a.min(b))).collect();
        pairs.sort_unstable();
        let mut palette = Self { moved: BTreeMap::new() };
        for earlier in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (island, usual) = (earlier[0].0, palette.index(earlier[0].0));
            let taken = earlier.iter().fold(0, |taken, pair| taken | 1 << palette.index(pair.1));
            let mut choices = (0..ISLANDS.len()).map(|turn| (usual + 6 * turn) % ISLANDS.len());
            let free = choices.find(|index| taken & 1u32 << index == 0);
            palette.moved.extend(free.filter(|&index| index != usual).map(|index| (island, index)));
        }
        palette
    }

    fn index(&self, island: u32) -> usize {
        self.moved.get(&island).copied().unwrap_or((island as usize - 1) % ISLANDS.len())
    }

    pub fn island(&self, island: u32) -> Rgb {
        ISLANDS[self.index(island)]
    }
}

/// `under`, with `share` (0 to 1) of `over` mixed in.
pub(super) fn blend(under: Rgb, over: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|i| {
        let (under, over) = (f32::from(under[i]), f32::from(over[i]));
        (under + (over - under) * share + 0.5) as u8
    })
}

/// The sea's colour from the shore (0) to its farthest point (1).
pub(super) fn depth(share: f32) -> Rgb {
    blend(SEA, [12, 44, 104], share.clamp(0.0, 1.0).sqrt())
}
