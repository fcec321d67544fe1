//! A sample of the map's values, taken as its rows are packed, to tell the user what to call land.
//!
//! A clean mask is never sampled. Of any other map a few rows in each strip are, so that the cost
//! stays at a few percent, and the sample does not depend on the threads.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{
    Error, Legend, Message, Opt, Result, message,
    raster::{Value, ValueRun, plateaus, share_of_two_colours},
    simd::{mark_pairs, ones, vectorized},
};

/// The step from one sampled row to the next grows with the runs sampled, up to this.
const MAX_ROW_STEP: usize = 32;
/// Of a longer row, so many runs are sampled.
const MAX_ROW_RUNS: usize = 16 << 10;
/// Soft edges are looked for in about this many of the sampled runs.
const MAX_JUDGED: usize = 16 << 10;
/// So many strips are read from the first value that can't be a class, to find what to suggest.
const STRIPS_AFTER_FAULT: usize = 16;
/// How many values a message lists.
const MAX_LISTED: usize = 24;

/// What was seen in one strip.
#[derive(Default)]
pub(super) struct Sample {
    runs: Vec<ValueRun>,
    /// Where each sampled row's runs end.
    ends: Vec<usize>,
    /// What the sampled rows have cost, in runs.
    spent: usize,
    rows_to_skip: usize,
    is_partial: bool,
    is_first: bool,
    /// Some values that can't be classes: fractions, or else negative ones.
    pub unfit: Vec<f64>,
    pub has_land: bool,
    pub is_two_valued: bool,
}

impl Sample {
    /// For the strip with this index.
    pub fn new(strip: usize) -> Self {
        Self { is_first: strip == 0, ..Self::default() }
    }

    /// Samples some of these rows. `value` gives the cell at an index, or NaN.
    #[inline(never)]
    pub fn add<T: Value>(&mut self, cells: &[T], cols: usize, value: impl Fn(usize) -> f64) {
        // The first strip is all of a small map, whose every value should be listed.
        let runs_per_step = match (self.is_first, self.has_land) {
            (true, false) => 4096,
            (true, true) => 64,
            (false, _) => 16,
        };
        for (first, row) in (0..).step_by(cols).zip(cells.chunks_exact(cols)) {
            if self.rows_to_skip > 0 {
                (self.rows_to_skip, self.is_partial) = (self.rows_to_skip - 1, true);
                continue;
            }
            let mut lasts = vec![0; cols.div_ceil(64)];
            vectorized!(simd => mark_pairs(simd, &row[..cols - 1], &row[1..], &mut lasts, |a, b| a != b));
            lasts[(cols - 1) / 64] |= 1 << ((cols - 1) % 64);
            let (before, mut start) = (self.runs.len(), 0);
            let words = (0..).step_by(64).zip(&lasts);
            let lasts = words.flat_map(|(at, &word)| ones(word).map(move |bit| at + bit));
            for last in lasts.take(MAX_ROW_RUNS) {
                let run = ValueRun { value: value(first + start as usize), len: last + 1 - start };
                self.runs.push(run);
                start = last + 1;
            }
            self.is_partial |= (start as usize) < cols;
            self.spent += self.runs.len() - before + cols / 64;
            self.rows_to_skip = (self.spent / runs_per_step).min(MAX_ROW_STEP - 1);
            self.ends.push(self.runs.len());
        }
    }

    fn rows(&self) -> impl Iterator<Item = &[ValueRun]> {
        let starts = [&0].into_iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.runs[start..end])
    }
}

/// The samples of all the strips.
pub(super) struct Survey {
    samples: Mutex<Vec<(usize, Sample)>>,
    strips_wanted: AtomicUsize,
}

impl Survey {
    pub fn new() -> Self {
        Self { samples: Mutex::default(), strips_wanted: usize::MAX.into() }
    }

    /// Whether the strip with this index is worth reading. If not, the map will be refused.
    pub fn wants(&self, strip: usize) -> bool {
        strip < self.strips_wanted.load(Relaxed)
    }

    pub fn add(&self, strip: usize, sample: Sample) {
        if !sample.unfit.is_empty() {
            self.strips_wanted.fetch_min(strip + STRIPS_AFTER_FAULT, Relaxed);
        }
        self.samples.lock().unwrap_or_else(PoisonError::into_inner).push((strip, sample));
    }

    /// Refuses a map that needs a list of land and has none. If the list that it has matches no
    /// cell, returns what to tell the user.
    pub fn judge(self, is_listed: bool, legend: &Legend) -> Result<Option<Message>> {
        let mut samples = self.samples.into_inner().unwrap_or_else(PoisonError::into_inner);
        let wanted = self.strips_wanted.into_inner();
        samples.retain(|(strip, _)| *strip < wanted);
        samples.sort_by_key(|(strip, _)| *strip);
        let samples: Vec<Sample> = samples.into_iter().map(|(_, sample)| sample).collect();
        if is_listed {
            let is_empty = !samples.is_empty() && !samples.iter().any(|sample| sample.has_land);
            return Ok(is_empty.then(|| values_present(&samples, legend)));
        }
        let count: usize = samples.iter().map(|sample| sample.runs.len()).sum();
        if count == 0 {
            return Ok(None);
        }
        let rows = samples.iter().flat_map(Sample::rows).step_by(count.div_ceil(MAX_JUDGED));
        let unfit = samples.iter().find(|sample| !sample.unfit.is_empty());
        let advice = soft_edges(&rows.collect::<Vec<_>>(), legend)
            .or_else(|| Some(unfit_values(&unfit?.unfit)));
        advice.map_or(Ok(None), |advice| Err(Error::unusable(advice)))
    }
}

fn soft_edges(rows: &[&[ValueRun]], legend: &Legend) -> Option<Message> {
    let colour = |value| legend.colour(value).unwrap_or_default();
    let threshold = |[dark, bright]: [f64; 2]| ((dark + bright) / 2.0).ceil();
    let choice = |band: Message, from: f64| {
        let sides = [format!("{from}.."), format!("..{}", from - 1.0)];
        sides.map(|side| message![band.clone(), Opt::Land.with(side)])
    };
    let [bright, dark] = match *legend {
        Legend::Rgb { white, .. } => {
            let bands = (0..3)
                .rev()
                .filter_map(|band| Some((band, plateaus(rows, |value| colour(value)[band])?)));
            let (band, levels) = bands.max_by_key(|(_, [dark, bright])| (bright - dark) as u32)?;
            if share_of_two_colours(rows, colour, band, threshold(levels)) < 0.7 {
                return None;
            }
            let from = threshold(levels.map(|level| level * white as f64 / 255.0));
            choice(message![Opt::Band.with(band + 1), " "], from)
        }
        // The other bands are not seen, so the rim must be thin to show that this is no painting.
        Legend::Band { .. } => {
            let from = threshold(plateaus(rows, |value| value)?);
            if share_of_two_colours(rows, colour, 0, colour(from)[0]) < 0.93 {
                return None;
            }
            choice(Message::default(), from)
        }
        Legend::Palette(ref colours) => {
            let grey = |index| colour(index).iter().sum::<f64>() / 3.0;
            let from = threshold(plateaus(rows, grey)?);
            [true, false].map(|is_bright| {
                let indices =
                    (0..colours.len()).filter(|&at| (grey(at as f64) >= from) == is_bright);
                Opt::Land.with(ranges(&indices.collect::<Vec<_>>()))
            })
        }
        Legend::Grey { white: 0, .. } => {
            let [high, low] = choice(Message::default(), threshold(plateaus(rows, |value| value)?));
            return Some(soft_advice([high, low], ["dark", "bright"]));
        }
        _ => choice(Message::default(), threshold(plateaus(rows, |value| value)?)),
    };
    Some(soft_advice([bright, dark], ["bright", "dark"]))
}

fn soft_advice([first, second]: [Message; 2], [one, other]: [&str; 2]) -> Message {
    message![
        "the map is a mask with soft edges, as resizing or JPEG leaves them, and every speck \
         would be an island: give ",
        first,
        format!(" for its {one} cells, or "),
        second,
        format!(" for its {other} ones")
    ]
}

/// Ascending numbers as a list of land, such as `1,4..9`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}

fn unfit_values(values: &[f64]) -> Message {
    let names: Vec<String> = values.iter().map(|&value| Legend::Numbers.name(value)).collect();
    let (names, land) = (names.join(", "), |spec| Opt::Land.with(spec));
    let is_fraction = values[0].class().is_none();
    let advice = match values {
        _ if is_fraction => land("0.5.."),
        [-1.0] => message![land("0.."), " if 0 is land, as in a tile map, or else ", land("1..")],
        _ => message![land("1.."), ", or ", land("0.."), " if 0 is land too"],
    };
    let kind = if is_fraction {
        "fractional or too large to be classes"
    } else {
        "negative and not nodata"
    };
    message![
        format!(
            "the map holds values that are {kind}, such as {names}: say which are land, for example with "
        ),
        advice
    ]
}

fn values_present(samples: &[Sample], legend: &Legend) -> Message {
    let mut values: Vec<f64> =
        samples.iter().flat_map(|sample| &sample.runs).map(|run| run.value).collect();
    let has_nodata = values.iter().any(|value| value.is_nan());
    values.retain(|value| !value.is_nan());
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let mut names: Vec<String> = match values[..] {
        _ if samples[0].is_two_valued => vec!["only 0 and 1".into()],
        [least, .., most] if values.len() > MAX_LISTED => {
            vec![format!("values from {} to {}", legend.name(least), legend.name(most))]
        }
        _ => values.iter().map(|&value| legend.name(value)).collect(),
    };
    match legend {
        Legend::Symbols(symbols) if !symbols.is_empty() => {
            names.extend(symbols.iter().take(MAX_LISTED).map(|symbol| format!("{symbol:?}")));
        }
        _ => names.extend(has_nodata.then(|| "nodata".into())),
    }
    let is_whole = samples.iter().all(|sample| !sample.is_partial);
    let holder = if is_whole { "the map" } else { "a sample of its rows" };
    message![
        "no cell of the map matches ",
        Opt::Land,
        format!(": {holder} holds {}", names.join(", "))
    ]
}
