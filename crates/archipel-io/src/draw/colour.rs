//! The colours of every picture.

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
#[derive(Clone, Copy, Default)]
pub(super) struct Palette {
    /// An island that takes another colour than its number gives it.
    moved: Option<u32>,
}

impl Palette {
    /// A palette in which these two islands differ.
    pub fn telling_apart(a: u32, b: u32) -> Self {
        let clash = a != b && Self::default().island(a) == Self::default().island(b);
        Self { moved: clash.then_some(b) }
    }

    pub fn island(self, island: u32) -> Rgb {
        let shift = if self.moved == Some(island) { ISLANDS.len() / 2 } else { 0 };
        ISLANDS[(island as usize - 1 + shift) % ISLANDS.len()]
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
