//! What TIFF, PNG and PNM share: which samples are the value, and what colours and metadata mean.

use archipel::{Land, Legend, Listed, Number, Opt, message};

use super::{Pixels, Sample, Transparent, View};
use crate::read::source::gdal::Metadata;
use crate::read::source::{Opened, Source, choice};
use crate::{Error, Note, Result};

impl View {
    /// The band that the user named, or else what the picture shows. Of its bands, `shown` make
    /// its grey or its colour; that is 0 if they are anything else.
    pub fn choose(band: Option<usize>, bands: usize, shown: usize) -> Result<Self> {
        match (band, shown) {
            (None, 1) => Ok(Self::Band(0)),
            (None, 3) => Ok(Self::Colour),
            _ => choice::index(Opt::Band, band, bands).map(Self::Band),
        }
    }
}

impl Pixels {
    /// Lets the sample at `alpha` mask the others, unless it is itself the band being read.
    pub fn use_alpha(&mut self, alpha: usize) {
        if !matches!(self.view, View::Band(band) if band == alpha) {
            self.transparent = Transparent::Alpha(alpha);
        }
    }

    /// The band that is read, or the first of a colour's.
    pub fn band(&self) -> usize {
        if let View::Band(band) = self.view { band } else { 0 }
    }

    /// Returns the value that is nodata, if `metadata` or else the file's `own` header states one.
    /// Where it takes all the bands to tell, they are made to mask the cell.
    pub fn use_nodata(&mut self, metadata: &Metadata, own: Option<Number>) -> Option<Number> {
        let together = metadata.nodata_values().filter(|all| all.len() == self.samples_per_pixel);
        let of_band = |band: usize| match together.as_deref() {
            Some(&[only]) => Some(only),
            _ => metadata.nodata(band).or(own),
        };
        if let Some(all @ [_, _, ..]) = together.as_deref() {
            self.transparent =
                Transparent::Samples(all.iter().map(|&value| self.sample.encode(value)).collect());
            return None;
        }
        match (&self.view, self.sample) {
            (View::Colour, _) => {
                let level =
                    |band| Some(of_band(band)?.to_f64()).filter(|&it| f64::from(it as u16) == it);
                Some(self.colour_value([level(0)?, level(1)?, level(2)?].map(|level| level as u64)))
            }
            (_, Sample::Float(2)) => {
                Some(Number::Float(half::f16::from_f64(of_band(self.band())?.to_f64()).to_f64()))
            }
            _ => of_band(self.band()),
        }
    }

    /// The value of a colour, under [`View::Colour`].
    pub fn colour_value(&self, levels: [u64; 3]) -> Number {
        join(levels, 8 * self.sample.bytes() as u32)
    }

    /// What the values look like, where a sample's greatest is `white`.
    pub fn legend(&self, white: u64, palette: Option<Vec<u32>>) -> Legend {
        match (palette, &self.view) {
            (Some(palette), _) => Legend::Palette(palette),
            (None, View::Colour) => Legend::Rgb { bits: 8 * self.sample.bytes() as u32, white },
            (None, _) if self.samples_per_pixel > 2 => Legend::Band { white },
            (None, _) => Legend::Grey { black: 0, white },
        }
    }
}

fn join(levels: [u64; 3], bits: u32) -> Number {
    Number::Int(levels.iter().fold(0, |value, &level| value << bits | i128::from(level)))
}

/// A picture whose `source` has its legend and nodata, with the colours among the `land` resolved
/// and the values of its `band` scaled.
pub(crate) fn opened<'a>(
    source: Source<'a>,
    band: usize,
    metadata: &Metadata,
    land: &Land,
) -> Result<Opened<'a>> {
    let is_colour = matches!(source.legend, Legend::Rgb { .. });
    let source = source.scaled(metadata.scale(band).filter(|_| !is_colour));
    let Some(entries) = land.listed() else { return Ok(Opened::new(source, Land::default())) };
    let mut values = Vec::new();
    for &entry in entries {
        match entry {
            Listed::Colour(colour) => {
                values.extend(values_of(colour, &source.legend)?.into_iter().map(Listed::Value))
            }
            _ => values.push(entry),
        }
    }
    let mut opened = Opened::new(source, values.into_iter().collect());
    let is_level = |entry: &Listed| {
        matches!(
            entry,
            Listed::Value(Number::Int(1..=255)) | Listed::Range(Number::Int(2..=255), _)
        )
    };
    if is_colour && entries.iter().any(is_level) {
        opened.notes.push(Note::Doubt(message![
            "the picture is in colour, where values up to 255 are blues: name a colour, as in ",
            Opt::Land.with("#ffffff"),
            ", or a ",
            Opt::Band
        ]));
    }
    Ok(opened)
}

/// The values that show a colour.
fn values_of(colour: u32, legend: &Legend) -> Result<Vec<Number>> {
    let levels = |white: u64| {
        [16, 8, 0].map(|shift| (u64::from(colour >> shift & 0xff) * white + 127) / 255)
    };
    let values = match *legend {
        Legend::Palette(ref colours) => (0..)
            .zip(colours)
            .filter(|(_, it)| **it == colour)
            .map(|(at, _)| Number::Int(at))
            .collect(),
        Legend::Rgb { bits, white } => vec![join(levels(white), bits)],
        Legend::Grey { black, white } => {
            let [level, green, blue] = levels(black.abs_diff(white));
            Vec::from_iter(
                ([green, blue] == [level; 2]).then(|| Number::Int(level.abs_diff(black).into())),
            )
        }
        Legend::Band { white } => return values_of(colour, &Legend::Grey { black: 0, white }),
        _ => Vec::new(),
    };
    if values.is_empty() {
        let holder = if matches!(legend, Legend::Palette(_)) {
            "the picture's palette"
        } else {
            "a grey band"
        };
        return Err(Error::unusable(message![
            Opt::Land,
            format!(" names #{colour:06x}, which {holder} lacks")
        ]));
    }
    Ok(values)
}
