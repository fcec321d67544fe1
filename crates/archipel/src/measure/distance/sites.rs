//! Points in three dimensions that may be the nearest to some cells, and ruling out the rest.

use fearless_simd::{f32x16, prelude::*, u32x16};

use crate::{Result, Work, gaps::lowest, simd::ones};

/// The owner of the sites that are off land.
pub(super) const SEA: u32 = u32::MAX;

/// So few sites are quicker to try than to rule out.
const FEW: usize = 6;

/// A coordinate that puts a site out of reach, and whose square is still a number.
const HIDDEN: f32 = 1e18;

type Points<S> = [f32x16<S>; 3];

/// Sixteen cells. The first coordinate is NaN for those that need no nearest site.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Block {
    pub axes: [[f32; 16]; 3],
    pub owners: [u32; 16],
    /// The results: the owner of the nearest site, and the length to it.
    pub nearest: [u32; 16],
    pub lengths: [f32; 16],
}

/// The box round some cells.
pub(super) struct Spread {
    middle: [f32; 3],
    half: [f32; 3],
}

/// A list of sites, with a vector's worth of hidden ones after them.
#[derive(Default)]
pub(super) struct Sites {
    axes: [Vec<f32>; 3],
    owners: Vec<u32>,
    len: usize,
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &[impl AsRef<[f32]>; 3], first: usize) -> Points<S> {
    let lanes = first..first + 16;
    [
        f32x16::from_slice(simd, &x.as_ref()[lanes.clone()]),
        f32x16::from_slice(simd, &y.as_ref()[lanes.clone()]),
        f32x16::from_slice(simd, &z.as_ref()[lanes]),
    ]
}

#[inline(always)]
fn squares<S: Simd>([x, y, z]: Points<S>, to: [f32; 3]) -> f32x16<S> {
    let [x, y, z] = [x - to[0], y - to[1], z - to[2]];
    x * x + y * y + z * z
}

/// Stretches sixteen points along a `direction`, `by` a share of their coordinate along it.
#[inline(always)]
fn stretch<S: Simd>(
    simd: S,
    axes: &mut [impl AsRef<[f32]> + AsMut<[f32]>; 3],
    first: usize,
    direction: [f32; 3],
    by: f32,
) {
    let points = load(simd, axes, first);
    let added =
        (points[0] * direction[0] + points[1] * direction[1] + points[2] * direction[2]) * by;
    for axis in 0..3 {
        (points[axis] + added * direction[axis])
            .store_slice(&mut axes[axis].as_mut()[first..first + 16]);
    }
}

/// The one owner of all the cells on land, or 0 if there are several.
#[inline(always)]
fn sole_owner<S: Simd>(simd: S, blocks: &[Block]) -> u32 {
    // Less one, 0 is the greatest of all.
    let (mut lowest, mut highest) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
    for block in blocks {
        let owners = u32x16::from_slice(simd, &block.owners);
        (lowest, highest) = (lowest.min(owners + u32::MAX), highest.max(owners));
    }
    let highest = highest.reduce_max();
    if lowest.reduce_min().wrapping_add(1) == highest { highest } else { 0 }
}

impl Block {
    #[inline(always)]
    pub fn stretch<S: Simd>(&mut self, simd: S, direction: [f32; 3], by: f32) {
        stretch(simd, &mut self.axes, 0, direction, by);
    }
}

impl Spread {
    /// That of the cells that need a nearest site, if any do.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, blocks: &[Block]) -> Option<Self> {
        let (mut low, mut high) =
            ([f32x16::splat(simd, HIDDEN); 3], [f32x16::splat(simd, -HIDDEN); 3]);
        for block in blocks {
            let cells = load(simd, &block.axes, 0);
            let needed = cells[0].simd_eq(cells[0]);
            for axis in 0..3 {
                low[axis] = needed.select(low[axis].min(cells[axis]), low[axis]);
                high[axis] = needed.select(high[axis].max(cells[axis]), high[axis]);
            }
        }
        let mut spread = Self { middle: [0.0; 3], half: [0.0; 3] };
        for axis in 0..3 {
            let (low, high) = (low[axis].reduce_min(), high[axis].reduce_max());
            (spread.middle[axis], spread.half[axis]) = (0.5 * (low + high), 0.5 * (high - low));
        }
        (spread.half[0] >= 0.0).then_some(spread)
    }

    /// How far from the origin it reaches.
    pub fn farthest(&self) -> f32 {
        (0..3).map(|axis| (self.middle[axis].abs() + self.half[axis]).powi(2)).sum::<f32>().sqrt()
    }

    /// The sites that are as near as `rival` somewhere in the box. The difference between two
    /// squared distances is linear, so it is least at a corner.
    #[inline(always)]
    fn may_beat<S: Simd>(&self, sites: Points<S>, rival: [f32; 3]) -> u64 {
        let mut least = f32x16::splat(sites[0].token(), 0.0);
        for axis in 0..3 {
            let apart = sites[axis] - rival[axis];
            let sum = sites[axis] + (rival[axis] - 2.0 * self.middle[axis]);
            least += apart * sum - apart.abs() * (2.0 * self.half[axis]);
        }
        least.simd_le(0.0).to_bitmask()
    }
}

impl Sites {
    /// Empties the list, and makes room for `count`.
    pub fn clear(&mut self, count: usize, work: &Work) -> Result<()> {
        self.len = 0;
        if self.owners.len() < count + 16 {
            work.reserve(32 * count as u64, "the distance map")?;
            self.owners.resize(2 * count + 16, 0);
            self.axes.iter_mut().for_each(|axis| axis.resize(2 * count + 16, HIDDEN));
        }
        Ok(())
    }

    /// Adds the first `count` of these.
    #[inline(always)]
    pub fn extend<S: Simd>(&mut self, points: Points<S>, owners: &[u32; 16], count: usize) {
        #[expect(clippy::needless_range_loop, reason = "one index serves several arrays")]
        for axis in 0..3 {
            points[axis].store_slice(&mut self.axes[axis][self.len..][..16]);
        }
        self.owners[self.len..][..16].copy_from_slice(owners);
        self.len += count;
    }

    /// Hides what follows the last site.
    #[inline(always)]
    pub fn finish(&mut self) {
        for axis in &mut self.axes {
            axis[self.len..][..16].fill(HIDDEN);
        }
    }

    #[inline(always)]
    pub fn stretch<S: Simd>(&mut self, simd: S, direction: [f32; 3], by: f32) {
        for first in (0..self.len).step_by(16) {
            stretch(simd, &mut self.axes, first, direction, by);
        }
    }

    #[inline(always)]
    fn point(&self, site: usize) -> [f32; 3] {
        [self.axes[0][site], self.axes[1][site], self.axes[2][site]]
    }

    /// The sites that may be the nearest to a cell of `blocks`: these, or some of them in `spare`.
    /// If `inside`, a cell takes no site of its own owner.
    #[inline(always)]
    pub fn narrowed<'a, S: Simd>(
        &'a self,
        simd: S,
        blocks: &[Block],
        inside: bool,
        spare: &'a mut Self,
    ) -> &'a Self {
        if self.len <= FEW {
            return self;
        }
        let ([x, y, z], owners, mut len) =
            (spare.axes.each_mut().map(|axis| &mut axis[..]), &mut spare.owners[..], 0);
        self.candidates(
            simd,
            blocks,
            inside,
            #[inline(always)]
            |site| {
                [x[len], y[len], z[len]] = self.point(site);
                owners[len] = self.owners[site];
                len += 1;
            },
        );
        spare.len = len;
        spare.finish();
        spare
    }

    /// Gives the cells whose lengths are `above` this the `arc` to their nearest site, and its owner.
    #[inline(always)]
    pub fn measure<S: Simd>(
        &self,
        simd: S,
        block: &mut Block,
        inside: bool,
        above: f32,
        arc: impl Fn(f32x16<S>) -> f32x16<S>,
    ) {
        let (cells, lengths) =
            (load(simd, &block.axes, 0), f32x16::from_slice(simd, &block.lengths));
        let needed = cells[0].simd_eq(cells[0]) & lengths.simd_gt(above);
        if needed.all_false() {
            return;
        }
        let own = u32x16::from_slice(simd, &block.owners);
        let (mut least, mut owners) = (f32x16::splat(simd, f32::INFINITY), own);
        self.candidates(
            simd,
            std::slice::from_ref(block),
            inside,
            #[inline(always)]
            |site| {
                // Cells off land have the owner 0, which no site has.
                let (squares, owner) = (squares(cells, self.point(site)), self.owners[site]);
                let is_nearer = squares.simd_lt(least) & !own.simd_eq(owner);
                least = is_nearer.select(squares, least);
                owners = is_nearer.select(u32x16::splat(simd, owner), owners);
            },
        );
        block.lengths = needed.select(arc(least), lengths).to_array();
        block.nearest = needed.select(owners, u32x16::from_slice(simd, &block.nearest)).to_array();
    }

    /// Visits, in order, at least the sites that may be the nearest to a cell of `blocks`.
    #[inline(always)]
    fn candidates<S: Simd>(
        &self,
        simd: S,
        blocks: &[Block],
        inside: bool,
        mut visit: impl FnMut(usize),
    ) {
        if self.len <= FEW {
            for site in 0..self.len {
                visit(site);
            }
            return;
        }
        let Some(spread) = Spread::of(simd, blocks) else { return };
        // Cells of one owner skip its sites. Among several, each may take one of two rivals.
        let own = if inside { sole_owner(simd, blocks) } else { 0 };
        let rival = self.nearest(simd, spread.middle, own);
        let (skipped, other) = match self.owners[rival] {
            owner if inside && own == 0 && owner != SEA => {
                (owner, Some(self.point(self.nearest(simd, spread.middle, owner))))
            }
            _ => (own, None),
        };
        let rival = self.point(rival);
        for first in (0..self.len).step_by(16) {
            let sites = load(simd, &self.axes, first);
            let mut left = spread.may_beat(sites, rival);
            if inside {
                let owners = u32x16::from_slice(simd, &self.owners[first..first + 16]);
                let others = !owners.simd_eq(skipped).to_bitmask();
                left = match other {
                    Some(other) => left | (spread.may_beat(sites, other) & others),
                    None => left & others,
                };
            }
            for lane in ones(left & ((1 << (self.len - first).min(16)) - 1)) {
                visit(first + lane as usize);
            }
        }
    }

    /// The site nearest to `point` that is not of the owner `except`, or else a hidden one.
    #[inline(always)]
    fn nearest<S: Simd>(&self, simd: S, point: [f32; 3], except: u32) -> usize {
        let mut least = f32x16::splat(simd, HIDDEN * HIDDEN);
        let mut firsts = u32x16::splat(simd, self.len as u32);
        for first in (0..self.len).step_by(16) {
            let squares = squares(load(simd, &self.axes, first), point);
            let is_excepted =
                u32x16::from_slice(simd, &self.owners[first..first + 16]).simd_eq(except);
            let is_nearer = squares.simd_lt(least) & !is_excepted;
            least = is_nearer.select(squares, least);
            firsts = is_nearer.select(u32x16::splat(simd, first as u32), firsts);
        }
        let lane = lowest(least) as usize % 16;
        firsts[lane] as usize + lane
    }
}
