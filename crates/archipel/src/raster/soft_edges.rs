//! Tells a mask that was resized, blurred or saved as JPEG from a map of classes.
//!
//! Such a mask has two plateaus, and a rim of specks of other levels. Resizing and blurring put
//! each speck between a darker neighbour and a brighter one. JPEG instead scatters specks of every
//! level next to a plateau's. Land cover, label images, photographs and terrain do neither.

/// Neighbouring cells of a row that hold one value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueRun {
    /// NaN for nodata.
    pub value: f64,
    pub len: u32,
}

/// The least that the plateaus differ by. Classes are often numbered more closely.
const MIN_CONTRAST: usize = 32;
/// Fewer cells than this make no plateau, and fewer specks no rim.
const MIN_COUNT: u64 = 8;

/// The dark and the bright plateau of a soft mask, given the `level` of each value of some rows.
pub(crate) fn plateaus(rows: &[&[ValueRun]], level: impl Fn(f64) -> f64) -> Option<[f64; 2]> {
    let level = |run: &ValueRun| if run.value.is_nan() { 0.0 } else { level(run.value) };
    let all = || rows.iter().copied().flatten();
    let greatest = all().map(level).fold(0.0, f64::max);
    if greatest > 2.0 * f64::from(u16::MAX) {
        return None;
    }
    let step = greatest.max(255.0) / 255.0;
    let byte = |run: &ValueRun| usize::from((level(run) / step + 0.5) as u8);
    let mut cells = [0u64; 256];
    all().for_each(|run| cells[byte(run)] += u64::from(run.len));

    let least = cells.iter().position(|&count| count > 0)?;
    let most = cells.iter().rposition(|&count| count > 0)?;
    let half = (least + most) / 2;
    let dark = (least..=half).max_by_key(|&level| cells[level])?;
    let bright = (half + 1..=most).max_by_key(|&level| cells[level])?;
    let contrast = bright - dark;
    if contrast < MIN_CONTRAST || 3 * contrast < 2 * (most - least) {
        return None;
    }
    let middle = dark + contrast / 4..=bright - contrast / 4;
    let plateau = cells[dark].min(cells[bright]);
    let between: u64 = cells[dark + contrast / 8..=bright - contrast / 8].iter().sum();
    if plateau < MIN_COUNT
        || cells[middle.clone()].iter().any(|&count| count > plateau)
        || 2 * between > cells.iter().sum()
    {
        return None;
    }

    let (mut others, mut specks, mut in_middle, mut on_slope) = (0, 0, 0, 0);
    let (mut merged, mut runs) = (Vec::<(usize, u32)>::new(), [0; 256]);
    for row in rows {
        merged.clear();
        for run in *row {
            match merged.last_mut() {
                Some(last) if last.0 == byte(run) => last.1 += run.len,
                _ => merged.push((byte(run), run.len)),
            }
        }
        merged.iter().for_each(|&(level, _)| runs[level] += 1);
        for &[(left, _), (level, len), (right, _)] in merged.array_windows() {
            if level != dark && level != bright {
                others += 1;
                specks += u64::from(len <= 2);
                in_middle += u64::from(middle.contains(&level));
                on_slope += u64::from(middle.contains(&level) && (left < level) == (level < right));
            }
        }
    }
    let shades = cells.iter().filter(|&&count| count > 0).count() - 2;
    let is_black_and_white = contrast == 255 && [255.0, 65535.0].contains(&greatest);
    // Shrinking by half leaves three shades, which need more to tell them from classes.
    let is_blurred = [dark, bright].iter().all(|&level| cells[level] >= 2 * runs[level])
        && match shades {
            8.. => in_middle >= MIN_COUNT / 2 && 3 * on_slope >= 2 * in_middle,
            3.. => is_black_and_white && in_middle >= MIN_COUNT && 3 * on_slope >= 2 * in_middle,
            _ => false,
        };
    let strays = |by: usize| {
        let has = |level: usize| cells.get(level).is_some_and(|&count| count > 0);
        [dark, bright].iter().all(|level| has(level + by) || has(level.wrapping_sub(by)))
    };
    // At its best, JPEG is off by 1 in a few cells.
    let is_barely_off = is_black_and_white && 4 * cells[1].max(cells[254]) < plateau;
    let is_jpeg = step == 1.0
        && 3 * in_middle <= others
        && strays(1)
        && (is_barely_off || (2..=3).all(strays));
    (specks >= MIN_COUNT && 2 * specks >= others && (is_blurred || is_jpeg))
        .then(|| [dark, bright].map(|level| level as f64 * step))
}

/// The share of the cells whose colour is near the mean of those on the same side of `threshold`
/// in `band`. It is high in a mask of two colours, and low in a picture of many.
pub(crate) fn share_of_two_colours(
    rows: &[&[ValueRun]],
    colour: impl Fn(f64) -> [f64; 3],
    band: usize,
    threshold: f64,
) -> f64 {
    let runs = || rows.iter().copied().flatten().map(|run| (colour(run.value), f64::from(run.len)));
    let side = |colour: [f64; 3]| usize::from(colour[band] >= threshold);
    let (mut sums, mut cells) = ([[0.0; 3]; 2], [0.0; 2]);
    for (colour, len) in runs() {
        cells[side(colour)] += len;
        (0..3).for_each(|at| sums[side(colour)][at] += colour[at] * len);
    }
    let is_near = |&(colour, _): &([f64; 3], f64)| {
        let mean = sums[side(colour)].map(|sum| sum / cells[side(colour)]);
        (0..3).all(|at| (colour[at] - mean[at]).abs() < MIN_CONTRAST as f64)
    };
    runs().filter(is_near).map(|(_, len)| len).sum::<f64>() / (cells[0] + cells[1])
}
