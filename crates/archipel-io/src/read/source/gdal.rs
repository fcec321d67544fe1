//! What GDAL says of a map's values and place: in a TIFF's own tag, or beside any file in
//! `MAP.aux.xml`, which wins.

use std::path::{Path, PathBuf};

use archipel::{Number, Scale};

use super::xml::{Element, elements, subtrees};
use crate::Georeference;
use crate::georef::{Crs, sidecar};

/// Bands are counted from 0.
pub(crate) struct Metadata {
    map: Option<PathBuf>,
    auxiliary: Vec<Element>,
    own: Vec<Element>,
}

impl Metadata {
    /// `own` is the text of the tag `GDAL_METADATA`, if any.
    pub fn of(map: Option<&Path>, own: &str) -> Self {
        let beside = map.and_then(|map| sidecar::read(&map.with_added_extension("aux.xml")));
        let auxiliary = elements(&beside.unwrap_or_default());
        Self { map: map.map(Path::to_owned), auxiliary, own: elements(own) }
    }

    fn of_dataset(&self, name: &str) -> Option<String> {
        self.auxiliary.iter().find(|it| it.name == name && it.depth == 1).map(Element::text)
    }

    fn of_band(&self, band: usize, name: &str) -> Option<Number> {
        let mut bands = subtrees(&self.auxiliary, "PAMRasterBand");
        let entry = bands.find(|entry| entry[0].number("band") == Some(band + 1))?;
        number(&entry.iter().find(|it| it.name == name)?.text())
    }

    pub fn nodata(&self, band: usize) -> Option<Number> {
        self.of_band(band, "NoDataValue")
    }

    /// A value for each band. A cell that has them all is nodata.
    pub fn nodata_values(&self) -> Option<Vec<Number>> {
        const KEY: Option<&str> = Some("NODATA_VALUES");
        let beside = self.auxiliary.iter().find(|it| it.attribute("key") == KEY && it.depth == 2);
        let item = beside.or_else(|| self.own.iter().find(|it| it.attribute("name") == KEY))?;
        item.text().split_whitespace().map(number).collect()
    }

    /// `None` where the values are as stored.
    pub fn scale(&self, band: usize) -> Option<Scale> {
        let [scale, offset] = [("Scale", 1.0), ("Offset", 0.0)].map(|(name, neutral)| {
            let is_it = |item: &&Element| {
                item.attribute("role").is_some_and(|role| role.eq_ignore_ascii_case(name))
                    && item.number("sample") == Some(band)
            };
            let term =
                self.of_band(band, name).or_else(|| number(&self.own.iter().find(is_it)?.text()));
            term.map(Number::to_f64).filter(|term| term.is_finite()).unwrap_or(neutral)
        });
        (scale != 0.0 && (scale, offset) != (1.0, 0.0)).then(|| Scale::new(scale, offset))
    }

    /// Where the map lies, given what its own header says.
    pub fn locate(&self, transform: Option<[f64; 6]>, crs: Option<Crs>) -> Option<Georeference> {
        let stated =
            self.of_dataset("GeoTransform").and_then(|text| sidecar::six_numbers(text.split(',')));
        let transform = stated.map(|[x, a, b, y, d, e]| [a, b, x, d, e, y]).or(transform);
        sidecar::locate(self.map.as_deref(), transform, crs, self.of_dataset("SRS"))
    }
}

/// A number as any locale or C library prints it.
pub(crate) fn number(text: &str) -> Option<Number> {
    let text = text.trim_matches(|symbol: char| symbol <= ' ').replace(',', ".");
    text.replace("1.#INF", "inf").parse().ok()
}
