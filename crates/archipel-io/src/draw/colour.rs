//! The colours of every picture.

use std::collections::BTreeMap;

use super::Scale;

/// Red, green and blue.
pub(super) type Rgb = [u8; 3];

pub(super) const PAPER: Rgb = [255, 255, 255];
pub(super) const INK: Rgb = [34, 38, 46];
pub(super) const SEA: Rgb = [234, 242, 248];
/// What is not land, where the land is the value 0 and so is likely water.
const SHORE: Rgb = [232, 224, 204];
pub(super) const NODATA: Rgb = [204, 204, 204];
/// An island that has no value on the scale.
pub(super) const MISSING: Rgb = [150, 150, 150];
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

const WATERS: [Rgb; 5] =
    [[96, 156, 214], [70, 188, 200], [52, 96, 176], [150, 196, 236], [110, 120, 208]];

/// Gives each island its colour.
#[derive(Clone)]
pub(super) struct Palette<'a> {
    colours: &'static [Rgb],
    /// The islands that take another colour than their number gives them.
    moved: BTreeMap<u32, usize>,
    /// What colours the islands instead, if anything.
    pub scale: Option<&'a Scale>,
    /// Whether land is tinted by its distances.
    pub has_land_depths: bool,
}

impl Palette<'_> {
    /// The most names that have colours of their own.
    pub const COLOURS: usize = ISLANDS.len();

    /// A palette in which the islands of each pair differ, as far as the colours go round.
    pub fn telling_apart(pairs: impl IntoIterator<Item = (u32, u32)>, is_water: bool) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().map(|(a, b)| (a.max(b), a.min(b))).collect();
        pairs.sort_unstable();
        let colours = if is_water { &WATERS[..] } else { &ISLANDS };
        let mut palette =
            Self { colours, moved: BTreeMap::new(), scale: None, has_land_depths: false };
        for earlier in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (island, usual) = (earlier[0].0, palette.index(earlier[0].0));
            let taken = earlier.iter().fold(0, |taken, pair| taken | 1 << palette.index(pair.1));
            let mut choices = (0..colours.len()).map(|turn| (usual + 6 * turn) % colours.len());
            let free = choices.find(|index| taken & 1u32 << index == 0);
            palette.moved.extend(free.filter(|&index| index != usual).map(|index| (island, index)));
        }
        palette
    }

    fn index(&self, island: u32) -> usize {
        self.moved.get(&island).copied().unwrap_or((island as usize - 1) % self.colours.len())
    }

    pub fn island(&self, island: u32) -> Rgb {
        let by_number = || self.colours[self.index(island)];
        self.scale.map_or_else(by_number, |scale| scale.colour(island as usize - 1))
    }

    pub fn sea(&self) -> Rgb {
        if self.colours.len() == WATERS.len() { SHORE } else { SEA }
    }
}

/// `under`, with `share` (0 to 1) of `over` mixed in.
pub(super) fn blend(under: Rgb, over: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|i| {
        let (under, over) = (f32::from(under[i]), f32::from(over[i]));
        (under + (over - under) * share + 0.5) as u8
    })
}

/// The colour of text that can be read on `background`.
pub(super) fn ink_on(background: Rgb) -> Rgb {
    if background.iter().map(|&channel| u32::from(channel)).sum::<u32>() < 400 {
        PAPER
    } else {
        INK
    }
}

/// The colour at a `share` of the way along some evenly spaced ones.
fn along(colours: &[Rgb], share: f32) -> Rgb {
    let place = share.clamp(0.0, 1.0) * (colours.len() - 1) as f32;
    let before = (place as usize).min(colours.len() - 2);
    blend(colours[before], colours[before + 1], place - before as f32)
}

/// An island's colour from the least value (0) to the greatest (1). It darkens all the way, so it
/// also reads in grey.
pub(super) fn amount(share: f32) -> Rgb {
    along(&[[232, 226, 132], [148, 202, 112], [58, 162, 130], [36, 108, 140], [40, 44, 104]], share)
}

/// A line's colour from the least value (0) to the greatest (1).
pub(super) fn weight(share: f32) -> Rgb {
    along(&[[246, 190, 140], [240, 110, 60], [200, 10, 36]], share)
}

/// The colour of one of some names.
pub(super) fn name(index: usize) -> Rgb {
    ISLANDS[index % ISLANDS.len()]
}

/// A cell's colour from the nearest (0) to the farthest (1): like deepening sea, unless distances lie
/// `on_land` too.
pub(super) fn depth(share: f32, on_land: bool) -> Rgb {
    if on_land { amount(share) } else { blend(SEA, [12, 44, 104], share.clamp(0.0, 1.0).sqrt()) }
}
