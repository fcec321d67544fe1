//! Files beside a map that say where it is: a `.prj` and a world file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::{Crs, Georeference};

/// No more is read of any such file. An `.aux.xml` can carry a large attribute table.
const MAX_BYTES: u64 = 4 << 20;

/// The text of a file, if there is one.
pub(crate) fn read(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(File::open(path).ok()?).take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

fn read_with_ending(map: &Path, ending: &str) -> Option<String> {
    read(&map.with_extension(ending)).or_else(|| read(&map.with_extension(ending.to_uppercase())))
}

pub(crate) fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Option<[f64; 6]> {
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

/// Completes what the map's own file says. A `stated_crs` overrides its `crs`.
pub(crate) fn locate(
    map: Option<&Path>,
    transform: Option<[f64; 6]>,
    crs: Option<Crs>,
    stated_crs: Option<String>,
) -> Option<Georeference> {
    let transform = transform.or_else(|| world_file(map?));
    let crs = crs.filter(|_| stated_crs.is_none());
    let beside = map.filter(|_| crs.is_none() && transform.is_some());
    let crs_text = stated_crs.or_else(|| read_with_ending(beside?, "prj"));
    // GDAL gives the identity for a file that has no place, and other tools then save that.
    let transform = transform.filter(|transform| *transform != [1.0, 0.0, 0.0, 0.0, 1.0, 0.0])?;
    let georeference = Georeference::new(transform, crs_text.as_deref());
    Some(if crs.is_some() { Georeference { crs, ..georeference } } else { georeference })
}
