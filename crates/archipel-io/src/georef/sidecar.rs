//! Files beside a map that say where it is: `.prj`, a world file, and GDAL's `.aux.xml`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use archipel::Number;
use encoding_rs_io::DecodeReaderBytes;

use super::{Crs, Georeference};

/// An `.aux.xml` can carry a large attribute table; what is wanted here comes before it.
const MAX_BYTES: u64 = 1 << 20;

fn read(path: PathBuf) -> Option<String> {
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(File::open(path).ok()?).take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

fn read_with_ending(map: &Path, ending: &str) -> Option<String> {
    read(map.with_extension(ending)).or_else(|| read(map.with_extension(ending.to_uppercase())))
}

/// What GDAL keeps in `MAP.aux.xml` when the map's own file can't hold it.
struct Auxiliary(String);

impl Auxiliary {
    fn beside(map: &Path) -> Self {
        Self(read(map.with_added_extension("aux.xml")).unwrap_or_default())
    }

    fn element(&self, name: &str) -> Option<&str> {
        let before_end = self.0.split_once(&format!("</{name}>"))?.0;
        Some(before_end.rsplit_once(&format!("<{name}"))?.1.split_once('>')?.1.trim())
    }

    fn transform(&self) -> Option<[f64; 6]> {
        let [x, a, b, y, d, e] = six_numbers(self.element("GeoTransform")?.split(','))?;
        Some([a, b, x, d, e, y])
    }

    fn crs(&self) -> Option<String> {
        Some(self.element("SRS")?.replace("&quot;", "\"").replace("&amp;", "&"))
    }
}

/// The nodata value that `.aux.xml` states.
pub(crate) fn nodata(map: Option<&Path>) -> Option<Number> {
    Auxiliary::beside(map?).element("NoDataValue")?.parse().ok()
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Option<[f64; 6]> {
    let numbers = words.take(6).map(|word| word.trim().replace(',', ".").parse().ok());
    numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
}

fn world_file(map: &Path) -> Option<[f64; 6]> {
    let ending = map.extension()?.to_str()?.to_lowercase();
    let short = format!("{}{}w", ending.chars().next()?, ending.chars().last()?);
    let endings = [short, format!("{ending}w"), "wld".to_owned()];
    let text = endings.iter().find_map(|ending| read_with_ending(map, ending))?;
    // It gives the centre of the first cell, not its corner.
    let [a, d, b, e, x, y] = six_numbers(text.split_whitespace())?;
    Some([a, b, x - (a + b) / 2.0, d, e, y - (d + e) / 2.0])
}

/// Completes what the map's own file says. As in GDAL, `.aux.xml` overrides it.
pub(crate) fn locate(
    map: Option<&Path>,
    mut transform: Option<[f64; 6]>,
    mut crs: Option<Crs>,
) -> Option<Georeference> {
    let mut crs_text = None;
    if let Some(map) = map {
        let auxiliary = Auxiliary::beside(map);
        transform = auxiliary.transform().or(transform).or_else(|| world_file(map));
        crs_text = auxiliary.crs();
        if crs_text.is_some() {
            crs = None;
        } else if crs.is_none() && transform.is_some() {
            crs_text = read_with_ending(map, "prj");
        }
    }
    // GDAL gives the identity for a file that has no place, and other tools then save that.
    let transform = transform.filter(|transform| *transform != [1.0, 0.0, 0.0, 0.0, 1.0, 0.0])?;
    let georeference = Georeference::new(transform, crs_text.as_deref());
    Some(if crs.is_some() { Georeference { crs, ..georeference } } else { georeference })
}
