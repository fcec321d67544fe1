//! Distance maps of a volume, one axis at a time: along each row from its runs, then down the rows
//! of each plane, then through the planes. Between passes, the output holds the costs so far.

mod lines;
mod sheet;

use super::{Volume, norm::Form};
use crate::{Cell, DistanceRows, DistanceType, Error, Result, Row, simd::vectorized};
use lines::{INSIDE, LANES, NEAREST, PLAIN, Pass, Strip};
use sheet::{STRIPS, Sheet};

/// Distances that are made for the whole volume at once.
pub(super) struct Whole<'a, F> {
    pub volume: &'a Volume,
    pub of: DistanceType,
    pub may_be_unreached: bool,
    pub fill: F,
}

impl<F: Fn(&mut [u32], Option<&mut [u32]>) -> Result<()> + Send + Sync> DistanceRows
    for Whole<'_, F>
{
    fn distance_type(&self) -> DistanceType {
        self.of
    }

    fn may_be_unreached(&self) -> bool {
        self.may_be_unreached
    }

    fn band_rows(&self) -> u32 {
        self.volume.islands.grid().rows.max(1)
    }

    fn fill(&self, first_row: u32, bits: &mut [u32], nearest: Option<&mut [u32]>) -> Result<()> {
        let cells = self.volume.islands.grid().cells() as usize;
        if first_row > 0
            || bits.len() != cells
            || nearest.as_ref().is_some_and(|n| n.len() != cells)
        {
            return Err(Error::wrong_call("a volume's distances are written all at once"));
        }
        (self.fill)(bits, nearest)
    }
}

impl Volume {
    /// Each cell's straight distance to the nearest land cell, and if asked that cell's island: the
    /// lowest of several. Fails if there is no land. All the rows must be taken at once.
    ///
    /// Steps are exact. So are lengths, before they are rounded to `f32`, while their squares are
    /// whole multiples below 2²⁴ of that of the cell's shortest side; others are within 2 parts in
    /// 10⁷. Time is linear in the cells, but for a small factor logarithmic in the sides.
    pub fn distances(&self) -> Result<Box<dyn DistanceRows + '_>> {
        if self.islands.run_count() == 0 {
            return Err(Error::unusable("the volume has no land to measure distances to"));
        }
        Ok(self.straight(|bits, nearest| match nearest {
            None => self.transform::<PLAIN>(false, bits, &mut []),
            Some(nearest) if self.spacing.is_some() => {
                self.transform::<NEAREST>(false, bits, nearest)
            }
            Some(nearest) => {
                self.transform::<PLAIN>(false, bits, &mut [])?;
                self.spread_islands(bits, nearest)
            }
        }))
    }

    /// Each land cell's distance to the nearest cell that is not of its island, and 0 off land. The
    /// border does not count, so an island that fills the volume is an error.
    pub fn distances_inside(&self) -> Result<Box<dyn DistanceRows + '_>> {
        if self.is_filled() {
            return Err(Error::unusable("one island fills the volume, so it has no outside"));
        }
        Ok(self.straight(|bits, _| {
            // Islands of one class never touch, so the nearest cell off one is off all land.
            if self.islands.numbering().class_keys().is_none() {
                return self.transform::<PLAIN>(true, bits, &mut []);
            }
            self.islands.work().reserve(8 * bits.len() as u64, "the distance map")?;
            self.transform::<INSIDE>(true, bits, &mut vec![0; bits.len()])
        }))
    }

    fn straight<'a>(
        &'a self,
        fill: impl Fn(&mut [u32], Option<&mut [u32]>) -> Result<()> + Send + Sync + 'a,
    ) -> Box<dyn DistanceRows + 'a> {
        let of = self.spacing.map_or(DistanceType::U32, |_| DistanceType::F32);
        Box::new(Whole { volume: self, of, may_be_unreached: false, fill })
    }

    /// Each island's greatest distance [inside](Self::distances_inside), and the first cell that has
    /// it. An island that fills the volume has none. It holds up to 8 bytes for each cell.
    pub fn depths(&self) -> Result<Vec<Option<(f64, Cell)>>> {
        let (grid, work) = (self.islands.grid(), self.islands.work());
        let mut depths = vec![None::<(f64, Cell)>; self.islands.count() as usize];
        if self.is_filled() || depths.is_empty() {
            return Ok(depths);
        }
        work.reserve(4 * grid.cells(), "the distances inside the islands")?;
        let mut bits = vec![0u32; grid.cells() as usize];
        self.distances_inside()?.fill(0, &mut bits, None)?;
        for (row, bits) in (0..).zip(bits.chunks(grid.cols as usize)) {
            for (span, island) in self.islands.row(row).iter() {
                // The bits of a length order as it does.
                let deepest = (span.start..span.end).min_by_key(|&col| !bits[col as usize]);
                let cell = Cell::new(row, deepest.unwrap_or(span.start));
                let bits = bits[cell.col as usize];
                let depth = self.spacing.map_or(bits.into(), |_| f32::from_bits(bits).into());
                let best = &mut depths[island as usize - 1];
                if best.is_none_or(|best| depth > best.0) {
                    *best = Some((depth, cell));
                }
            }
        }
        Ok(depths)
    }

    fn is_filled(&self) -> bool {
        let grid = self.islands.grid();
        let is_full = |row: Row| matches!(row.spans, [span] if span.end - span.start == grid.cols);
        self.islands.count() == 1 && (0..grid.rows).all(|row| is_full(self.islands.row(row)))
    }

    fn transform<const MODE: u8>(
        &self,
        inside: bool,
        bits: &mut [u32],
        islands: &mut [u32],
    ) -> Result<()> {
        let costs: &mut [f32] = bytemuck::cast_slice_mut(bits);
        if costs.is_empty() {
            return Ok(());
        }
        let ([planes, rows, cols], work) = (self.shape.map(|n| n as usize), self.islands.work());
        let (norm, cost) = (self.norm(), 2 * costs.len() as u64);
        let strips = STRIPS.min(cols.div_ceil(LANES));
        let scratch_bytes = work.threads() * planes.max(rows) * (strips + 1) * LANES * 8;
        work.reserve((32 * planes * rows + scratch_bytes) as u64, "the distance map")?;
        work.begin("measuring distances", Some(2 * costs.len() as u64));
        for (axis, cells, count) in [(1, rows, planes), (0, planes, rows)] {
            let mut sheets: Vec<Sheet> = (0..count).map(|_| Sheet::default()).collect();
            let mut island_rows = islands.chunks_mut(cols);
            for (row, costs) in costs.chunks_mut(cols).enumerate() {
                let sheet = &mut sheets[if axis == 1 { row / rows } else { row % rows }];
                sheet.costs.push(costs);
                sheet.islands.extend(island_rows.next());
            }
            let scratch = || {
                let strips = vec![Strip::new(cells, MODE != PLAIN); strips];
                (Pass::new(&norm, axis, cells, MODE == NEAREST), strips, Strip::new(0, false))
            };
            let sheets = work.far_apart(sheets.into_iter().enumerate());
            work.map_with(sheets, cost, scratch, |(pass, strips, row), (index, mut sheet)| {
                if axis == 1 {
                    let runs = (index * rows..).map(|row| self.islands.row(row as u32));
                    vectorized!(simd => sheet.start::<_, MODE>(simd, runs, &norm, inside, row));
                }
                let last = (axis == 0).then_some(&norm);
                vectorized!(simd => sheet.pass::<_, MODE>(simd, pass, strips, last, work))
            })?;
        }
        Ok(())
    }

    /// Gives each cell the lowest island of its neighbours that are a step nearer to land. Any
    /// shortest way can make its forward moves first, so a sweep in each direction is enough.
    fn spread_islands(&self, steps: &[u32], nearest: &mut [u32]) -> Result<()> {
        let ([planes, rows, cols], work) = (self.shape.map(|n| n as isize), self.islands.work());
        self.islands.paint(0, nearest)?;
        nearest.iter_mut().for_each(|island| *island = island.wrapping_sub(1));
        let (earlier_rows, shifts): (&[_], &[isize]) = match self.norm().form {
            Form::Greatest => (&[(1, -1), (1, 0), (1, 1), (0, 1)], &[-1, 0, 1]),
            _ => (&[(1, 0), (0, 1)], &[0]),
        };
        let take = |(steps, island): (u32, &mut u32), (steps_before, before): (u32, u32)| {
            *island = (*island).min(if steps_before + 1 == steps { before } else { u32::MAX });
        };
        let mut own = vec![0; cols as usize];
        for (sign, index) in
            [1, -1].into_iter().flat_map(|s| (0..planes * rows).map(move |i| (s, i)))
        {
            if index % rows == 0 {
                work.check()?;
            }
            let at = if sign == 1 { index } else { planes * rows - 1 - index };
            let cells = |row: isize| (row * cols) as usize..((row + 1) * cols) as usize;
            let own_steps = &steps[cells(at)];
            own.copy_from_slice(&nearest[cells(at)]);
            for (planes_back, rows_back) in earlier_rows {
                let (plane, row) = (at / rows - sign * planes_back, at % rows - sign * rows_back);
                if !(0..planes).contains(&plane) || !(0..rows).contains(&row) {
                    continue;
                }
                for &shift in shifts {
                    let [skip, skip_before] = [shift, -shift].map(|shift| shift.max(0) as usize);
                    let here = own_steps[skip..].iter().copied().zip(&mut own[skip..]);
                    let before = cells(plane * rows + row);
                    let before = before.start + skip_before..before.end;
                    let before = steps[before.clone()].iter().zip(&nearest[before]);
                    here.zip(before).for_each(|(here, (&steps, &of))| take(here, (steps, of)));
                }
            }
            let mut before = (u32::MAX - 1, 0);
            for col in (0..own.len()).map(|i| if sign == 1 { i } else { cols as usize - 1 - i }) {
                take((own_steps[col], &mut own[col]), before);
                before = (own_steps[col], own[col]);
            }
            nearest[cells(at)].copy_from_slice(&own);
        }
        nearest.iter_mut().for_each(|island| *island += 1);
        Ok(())
    }
}
