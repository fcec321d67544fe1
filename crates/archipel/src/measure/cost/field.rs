//! Fields: each cell's cost, or walking distance, from the nearest source.

use std::sync::Arc;

use super::{CostMap, ROUNDING, Sources, any_angle::AnyAngleField, regions::Regions};
use crate::{
    Costs, DistanceRows, DistanceType, Error, Islands, Links, Metric, Result,
    search::{
        CostMoves, Diagonals,
        any_angle::AnyGeometry,
        fast::{CostTiles, Query, STRIDE},
    },
};

/// The bytes of sums that are held on any map. A larger one gets one for each cell.
const HELD: u64 = 512 << 20;

impl CostMap {
    /// Each cell's cost from the nearest land, up to `within`, and `with_nearest` that land's island.
    /// Cells that are not reached have an infinite cost, and island 0.
    pub fn distances(&self, within: f64, with_nearest: bool) -> Result<Box<dyn DistanceRows>> {
        if self.islands.run_count() == 0 {
            return Err(Error::unusable("the map has no land to measure distances to"));
        }
        let mut field =
            Field::new(self, Sources::Mask(self.islands.clone()), within, DistanceType::F32)?;
        if with_nearest {
            let sources = &|corner, sums: &mut _| field.sources.paint(corner, sums);
            field.regions =
                Some(Regions::new(self, &field.search, Query::within(sources, field.reach, true))?);
        }
        Ok(Box::new(field))
    }

    /// Each cell's cost from the nearest source, up to `within`. A source on a barrier reaches nothing.
    pub fn distances_from(&self, sources: Sources, within: f64) -> Result<Box<dyn DistanceRows>> {
        Ok(Box::new(Field::new(self, sources, within, DistanceType::F32)?))
    }
}

/// Each cell's shortest walk over land from the nearest source, up to `within`. A source off land
/// reaches nothing.
///
/// Time is about linear in the cells that are reached. It takes a byte for each cell of the map, and
/// 9 for each that is reached, or about 2 on a large map.
///
/// ```
/// use archipel::{Cell, Islands, Metric, Rules, Sources, walking_distances};
///
/// let land = Islands::from_cells(&[1u8, 0, 1, 1, 1, 1], 3, &Rules::default())?;
/// let sources = Sources::Cells(vec![Cell::new(0, 0)]);
/// let mut steps = [0; 6];
/// walking_distances(&land, &Metric::Steps, sources, f64::INFINITY)?.fill(0, &mut steps, None)?;
/// assert_eq!(steps.map(u32::cast_signed), [
///     0, -1, 4,
///     1, 2, 3,
/// ]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn walking_distances(
    islands: &Islands,
    metric: &Metric,
    sources: Sources,
    within: f64,
) -> Result<Box<dyn DistanceRows>> {
    let (grid, in_steps) = (islands.grid(), metric.ground().is_none());
    if let Some(geometry) = AnyGeometry::of(metric, grid, islands.work())? {
        Links::Within(within).checked()?;
        return Ok(Box::new(AnyAngleField::new(
            islands,
            &geometry,
            &sources.checked(grid)?,
            within,
        )?));
    }
    let land = Costs::of_open_cells([grid.rows, grid.cols], islands.work(), |row, cells| {
        // Each run flips the cells from its start on, and back from its end on.
        for span in islands.row(row).spans {
            cells[span.start as usize] ^= 1;
            cells.get_mut(span.end as usize).into_iter().for_each(|cell| *cell ^= 1);
        }
        let mut is_land = 0;
        let (words, rest) = cells.as_chunks_mut::<8>();
        for word in words {
            let sums = (u64::from_le_bytes(*word) + is_land).wrapping_mul(u64::MAX / 255);
            *word = (sums & (u64::MAX / 255)).to_le_bytes();
            is_land = word[7].into();
        }
        for cell in rest {
            *cell ^= is_land as u8;
            is_land = (*cell).into();
        }
    })?;
    let moves =
        CostMoves::new(grid, land, metric, Diagonals::on_land(grid.connectivity, in_steps))?;
    let map = CostMap { islands: islands.clone(), moves: Arc::new(moves) };
    let of = if in_steps { DistanceType::I32 } else { DistanceType::F32 };
    Ok(Box::new(Field::new(&map, sources, within, of)?))
}

/// A finished search.
struct Field {
    map: CostMap,
    search: CostTiles,
    sources: Sources,
    /// The limit as it was given, and with room for rounding.
    within: f64,
    reach: f64,
    of: DistanceType,
    regions: Option<Regions>,
}

impl Field {
    fn new(map: &CostMap, sources: Sources, within: f64, of: DistanceType) -> Result<Self> {
        Links::Within(within).checked()?;
        let (grid, tiny) = (map.moves.grid, f64::from(f32::MIN_POSITIVE));
        let reach = match of {
            DistanceType::F32 => (within * (1.0 + ROUNDING) + tiny).min(f64::MAX),
            _ => within.min(i32::MAX.into()).floor() + 0.5,
        };
        let sources = sources.checked(grid)?;
        let mut search = CostTiles::new(&map.moves, HELD.max(grid.cells()));
        let paint = &|corner, sums: &mut _| sources.paint(corner, sums);
        search.run(
            sources.runs().map(|run| (run, 0.0)),
            Query::within(paint, reach, true),
            map.work(),
        )?;
        map.work().begin("writing distances", Some(grid.rows.into()));
        Ok(Self { map: map.clone(), search, sources, within, reach, of, regions: None })
    }

    #[inline(always)]
    fn write(&self, sums: &[f64], bits: &mut [u32]) {
        let (cells, reach, within) = (bits.iter_mut().zip(sums), self.reach, self.within);
        match self.of {
            DistanceType::F32 => cells.for_each(|(bits, &sum)| {
                let kept = if sum < within { sum } else { within };
                *bits = (if sum <= reach { kept } else { f64::INFINITY } as f32).to_bits();
            }),
            // The lowest bits of this sum are the whole number added.
            _ => cells.for_each(|(bits, &sum)| {
                *bits = if sum <= reach {
                    (sum + 1.0 / f64::EPSILON).to_bits() as u32
                } else {
                    u32::MAX
                };
            }),
        }
    }
}

impl DistanceRows for Field {
    fn distance_type(&self) -> DistanceType {
        self.of
    }

    fn may_be_unreached(&self) -> bool {
        true
    }

    fn band_rows(&self) -> u32 {
        256
    }

    fn fill(
        &self,
        first_row: u32,
        mut bits: &mut [u32],
        mut nearest: Option<&mut [u32]>,
    ) -> Result<()> {
        let (grid, work, cells) = (self.map.moves.grid, self.map.work(), bits.len());
        let cols = grid.cols as usize;
        let end = first_row as usize + cells / cols;
        let fits =
            nearest.as_ref().is_none_or(|nearest| nearest.len() == cells && self.regions.is_some());
        if cells % cols != 0 || end > grid.rows as usize || !fits {
            return Err(Error::wrong_call("the buffers are not whole rows of what was prepared"));
        }
        // The rows in each row of tiles.
        let (mut parts, mut row) = (Vec::new(), first_row);
        while (row as usize) < end {
            let count = (STRIDE - row % STRIDE).min(end as u32 - row) as usize * cols;
            let islands = nearest.as_mut().and_then(|nearest| nearest.split_off_mut(..count));
            parts.push((row, bits.split_off_mut(..count).unwrap_or_default(), islands));
            row += (count / cols) as u32;
        }
        let (sources, sweeps) =
            (&|corner, sums: &mut _| self.sources.paint(corner, sums), || self.map.moves.sweeps());
        work.map_with(
            work.far_apart(parts),
            cells as u64,
            sweeps,
            |sweeps, (row, bits, islands)| {
                bits.fill(unreached(self.of));
                let [tiles, _] = self.search.place_of(crate::Cell::new(row, 0));
                self.search.each_in_row(tiles, sources, sweeps, |corner, sums, _| {
                    let rows = bits.chunks_mut(cols).zip(&sums.0[(row - corner.row) as usize..]);
                    crate::simd::vectorized!(_ => for (bits, sums) in rows {
                        match bits[corner.col as usize..].first_chunk_mut::<32>() {
                            Some(whole) => self.write(sums, whole),
                            None => self.write(sums, &mut bits[corner.col as usize..]),
                        }
                    });
                });
                if let Some((regions, islands)) = self.regions.as_ref().zip(islands) {
                    regions.fill(row, islands);
                }
                work.advance((bits.len() / cols) as u64);
                Ok(())
            },
        )?;
        Ok(())
    }
}

/// The bits of a cell that is not reached.
fn unreached(of: DistanceType) -> u32 {
    if of == DistanceType::F32 { f32::INFINITY.to_bits() } else { u32::MAX }
}

/// The same distances up to `within`. Cells beyond are not reached, and their island is 0.
pub fn within_distance<'a>(
    rows: Box<dyn DistanceRows + 'a>,
    within: f64,
) -> Result<Box<dyn DistanceRows + 'a>> {
    Links::Within(within).checked()?;
    // The bits of floats that are not negative rise with them.
    let is_float = rows.distance_type() == DistanceType::F32;
    let most = if is_float { (within as f32).abs().to_bits() } else { within as i32 as u32 };
    Ok(Box::new(Within { rows, most }))
}

struct Within<'a> {
    rows: Box<dyn DistanceRows + 'a>,
    most: u32,
}

impl DistanceRows for Within<'_> {
    fn distance_type(&self) -> DistanceType {
        if self.rows.distance_type() == DistanceType::F32 {
            DistanceType::F32
        } else {
            DistanceType::I32
        }
    }

    fn may_be_unreached(&self) -> bool {
        true
    }

    fn band_rows(&self) -> u32 {
        self.rows.band_rows()
    }

    fn fill(
        &self,
        first_row: u32,
        bits: &mut [u32],
        mut nearest: Option<&mut [u32]>,
    ) -> Result<()> {
        self.rows.fill(first_row, bits, nearest.as_deref_mut())?;
        for (island, &bits) in nearest.into_iter().flatten().zip(&*bits) {
            *island = if bits > self.most { 0 } else { *island };
        }
        let unreached = unreached(self.distance_type());
        bits.iter_mut().for_each(|bits| *bits = if *bits > self.most { unreached } else { *bits });
        Ok(())
    }
}
