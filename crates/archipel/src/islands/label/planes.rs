//! Joining the runs of a volume, whose rows are those of each plane in turn.
//!
//! A run touches runs in the row above, and in one or three rows of the plane before. Each thread
//! joins a slab of bands as the scanner joins rows, and the slabs are then joined at their seams.

use super::{block::BitRow, joiner::Joiner, seams};
use crate::islands::{Band, Classes, Forest};
use crate::{Connectivity, Error, Grid, Islands, Result, Span, Work, simd::vectorized, work::Pace};

/// A slab takes up to 12 bytes a run while it is joined, so it has no more runs than this, unless
/// it would have fewer than [`SLAB_PLANES`] planes, since a seam costs several times a plane.
const SLAB_RUNS: usize = 1 << 23;
const SLAB_PLANES: usize = 8;

/// Makes islands of bands whose runs are not yet joined. Each plane has so many `rows`.
pub(super) fn join(mut bands: Vec<Band>, grid: Grid, rows: u32, work: &Work) -> Result<Islands> {
    bands.retain(|band| band.rows() > 0);
    let weight = |band: &Band| band.spans.len() + band.rows();
    let total: usize = bands.iter().map(weight).sum();
    let planes = (grid.rows / rows.max(1)) as usize;
    let count = total.div_ceil(SLAB_RUNS).min(planes / SLAB_PLANES);
    let share =
        total.div_ceil(count.max(1).next_multiple_of(work.threads()).min(planes.max(2) / 2));

    let (mut slabs, mut rest, mut first_rows) = (Vec::new(), &mut bands[..], vec![0]);
    while !rest.is_empty() {
        let (mut len, mut taken, first_row) = (0, 0, first_rows[first_rows.len() - 1]);
        while len < rest.len() && taken < share {
            first_rows.push(first_rows[first_rows.len() - 1] + rest[len].rows() as u32);
            (taken, len) = (taken + weight(&rest[len]), len + 1);
        }
        slabs.extend(rest.split_off_mut(..len).map(|slab| (first_row, slab)));
    }
    let seams: Vec<u32> = slabs.iter().skip(1).map(|(first_row, _)| *first_row).collect();
    work.begin("joining planes", Some(grid.rows.into()));
    work.map(
        slabs,
        10 * total as u64,
        |(first_row, slab)| vectorized!(_ => join_slab(slab, first_row, grid, rows, work)),
    )?;

    seams::number(bands, grid, work, &|bands, first_pieces, forest| {
        let placed = |row: u32| {
            let band = first_rows.partition_point(|&first| first <= row) - 1;
            let last_of_slab = bands[band..].iter().find(|band| band.pieces > 0);
            let classes = &last_of_slab.unwrap_or(&bands[band]).classes;
            (bands[band].row((row - first_rows[band]) as usize), classes, first_pieces[band])
        };
        for &seam in &seams {
            for row in seam..grid.rows.min(seam + rows + 1) {
                let earlier = rows_back(row, rows, grid.connectivity).map(|back| row - back);
                for other in earlier.filter(|&other| other < seam) {
                    let [(a, classes_a, first_a), (b, classes_b, first_b)] =
                        [row, other].map(placed);
                    a.contacts(b, grid.connectivity, |run_a, run_b| {
                        let (a, b) = (a.islands[run_a], b.islands[run_b]);
                        if classes_a.of(a as usize) == classes_b.of(b as usize) {
                            forest.join(first_a + a, first_b + b);
                        }
                    });
                }
            }
        }
    })
}

/// How far back the earlier rows lie that a row touches.
#[inline(always)]
fn rows_back(row: u32, rows: u32, connectivity: Connectivity) -> impl Iterator<Item = u32> {
    let (has_above, has_below) = (!row.is_multiple_of(rows), row % rows + 1 < rows);
    let aslant = row >= rows && connectivity == Connectivity::Eight;
    let all = [
        (has_above, 1),
        (row >= rows, rows),
        (aslant && has_above, rows + 1),
        (aslant && has_below, rows - 1),
    ];
    all.into_iter().filter_map(|(exists, back)| exists.then_some(back))
}

/// Labels a slab's runs with its pieces. Its last band gets their number and classes.
#[inline(always)]
fn join_slab(slab: &mut [Band], first_row: u32, grid: Grid, rows: u32, work: &Work) -> Result<()> {
    let runs: usize = slab.iter().map(|band| band.spans.len()).sum();
    let runs =
        u32::try_from(runs).map_err(|_| Error::too_large("a few planes hold over 2^32 runs"))?;
    // The last plane's worth of rows, as bits, in a ring. Each word holds 64 columns.
    let (slots, words) = (rows as usize + 2, grid.cols as usize / 64 + 1);
    work.reserve(20 * u64::from(runs) + 16 * (slots * words) as u64, "joining the planes")?;
    let (mut ring, mut ranks) = (vec![0; slots * 2 * words], vec![[0; 2]; slots]);
    let (mut joiner, mut pace) = (Joiner::new(grid.connectivity), Pace::default());
    joiner.forest = Forest::new(runs);

    let (mut row, mut rank, mut slot) = (first_row, 0, 0);
    for band in slab.iter_mut() {
        match std::mem::replace(&mut band.classes, Classes::All(1)) {
            Classes::All(class) => joiner.classes.extend(rank, band.spans.len(), Some(class), &[]),
            Classes::Each(each) => joiner.classes.extend(rank, each.len(), None, &each),
        }
        for index in 0..band.rows() {
            let spans = band.row(index).spans;
            pace.step(spans.len() + words, work)?;
            to_bits(spans, &mut ring[slot * 2 * words..][..2 * words]);
            ranks[slot] = [rank as u32, spans.len() as u32];
            let slot_of = |back: u32| match slot.checked_sub(back as usize) {
                Some(slot) => slot,
                None => slot + slots - back as usize,
            };
            let bits =
                |back| -> BitRow { ring[slot_of(back) * 2 * words..][..2 * words].split_at(words) };
            for (order, back) in rows_back(row, rows, grid.connectivity).enumerate() {
                let [other_rank, others] = ranks[slot_of(back)];
                if others == 0 || spans.is_empty() {
                    continue;
                }
                // The rows that lie aslant come last. Land in the row straight behind, beside a
                // contact, touches both its runs, and so does land in the row above.
                let is_aslant = order > usize::from(!row.is_multiple_of(rows));
                let between = [rows, if back == rows + 1 { 1 } else { rows }];
                let (behind, above) = (bits(between[0]).0, bits(between[1]).0);
                let mask = if is_aslant && row - first_row > rows { u64::MAX } else { 0 };
                joiner.expect(others as usize + spans.len());
                joiner.join_rows(
                    [bits(back), bits(0)],
                    [other_rank, rank as u32],
                    #[inline(always)]
                    |word| (behind[word] | above[word] | (behind[word] | above[word]) << 1) & mask,
                );
            }
            (row, rank, slot) =
                (row + 1, rank + spans.len(), if slot + 1 < slots { slot + 1 } else { 0 });
        }
        work.advance(band.rows() as u64);
    }

    let (pieces, classes) = joiner.number();
    let mut labels = &joiner.forest.0[..];
    for band in slab.iter_mut() {
        band.labels.copy_from_slice(labels.split_off(..band.spans.len()).unwrap_or_default());
    }
    if let Some(last) = slab.last_mut() {
        (last.pieces, last.classes) = (pieces, classes);
    }
    Ok(())
}

/// Writes a row's land, and then the first cells of its runs. As one long number, the land is the
/// cells after the runs less those first cells.
#[inline(always)]
fn to_bits(spans: &[Span], bits: &mut [u64]) {
    bits.fill(0);
    let (land, starts) = bits.split_at_mut(bits.len() / 2);
    for &Span { start, end } in spans {
        starts[start as usize / 64] |= 1 << (start % 64);
        land[end as usize / 64] |= 1 << (end % 64);
    }
    let mut borrow = false;
    for (land, &starts) in land.iter_mut().zip(&*starts) {
        (*land, borrow) = land.borrowing_sub(starts, borrow);
    }
}
