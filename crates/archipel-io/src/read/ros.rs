//! A robot's map, as ROS's map server reads it: a picture, and a `.yaml` that says what it means.

use std::path::{Path, PathBuf};

use archipel::{Number, RowSource, Values};

use super::source::{Opened, yaml};
use crate::georef::sidecar;
use crate::{Error, Georeference, Note, Result};

/// The levels that the map saver writes, which every cell is brought to.
const FREE: u8 = 254;
const UNKNOWN: u8 = 205;
const OCCUPIED: u8 = 0;
const CRS: &str = r#"LOCAL_CS["ROS map",UNIT["metre",1]]"#;
/// A description is a few lines.
const MAX_BYTES: usize = 16 << 10;
/// So many names of a folder are looked through for a description that is not named like its map.
const MAX_NEIGHBOURS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Between the thresholds a cell is unknown.
    Trinary,
    /// Between the thresholds a cell is partly occupied.
    Scale,
    /// A level up to 100 is the percentage occupied.
    Raw,
}

pub(super) struct Description {
    pub image: PathBuf,
    resolution: f64,
    /// The lower left corner's x and y, and the angle that the map is turned by.
    origin: [f64; 3],
    is_negated: bool,
    free_below: f64,
    occupied_above: f64,
    mode: Mode,
    note: Option<String>,
}

/// The description of the picture at `path`, if one lies beside it. Most are named like their
/// picture. For the map saver's own format, `searches` the folder for any other that names it.
pub(super) fn beside(path: &Path, searches: bool) -> Result<Option<Description>> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let namesakes = ["yaml", "yml"].map(|ending| path.with_extension(ending));
    let others = std::iter::once_with(|| {
        let entries = searches.then(|| folder.read_dir()).into_iter().flatten().flatten().flatten();
        let mut others: Vec<PathBuf> =
            entries.take(MAX_NEIGHBOURS).map(|entry| entry.path()).collect();
        others.retain(|other| {
            other.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
        });
        others.push(folder.join("map.yaml"));
        others.sort();
        others
    });
    for (at, yaml) in namesakes.into_iter().chain(others.flatten()).enumerate() {
        let is_namesake = at < 2;
        let Some(text) = sidecar::read(&yaml) else { continue };
        let found = match Description::parse(text.as_bytes(), Some(&yaml)) {
            Ok(Some(found)) => found,
            Err(error) if is_namesake => return Err(error),
            _ => continue,
        };
        let is_named = same_file::is_same_file(&found.image, path).unwrap_or(false);
        if is_named || (is_namesake && !found.image.exists()) {
            let note = format!("{} makes this a robot's map: free cells are land", yaml.display());
            return Ok(Some(Description { note: Some(note), ..found }));
        }
    }
    Ok(None)
}

impl Description {
    /// Reads the text of the file at `path`, if it is a description.
    pub fn parse(text: &[u8], path: Option<&Path>) -> Result<Option<Self>> {
        let has = |key: &str| memchr::memmem::find(text, key.as_bytes()).is_some();
        if text.len() > MAX_BYTES
            || !(has("image") && has("resolution") && has("origin") && has(":"))
        {
            return Ok(None);
        }
        let name = path.map_or_else(|| "the robot's map".into(), |path| path.display().to_string());
        let keys = match yaml::mapping(&String::from_utf8_lossy(text)) {
            Err(error) if has("_thresh") => {
                return Err(Error::unusable(format!("{name} is not valid YAML: {error}")));
            }
            keys => keys.unwrap_or_default(),
        };
        let word = |key: &str| keys.get(key).map(|values| values[0].as_str());
        let (Some(image), Some(_)) = (word("image"), word("resolution")) else { return Ok(None) };
        let wrong = |key: &str, expected: &str| {
            Error::unusable(format!("in {name}, {key} must be {expected}"))
        };
        let number = |key: &str, default: f64| {
            let number = word(key).map_or(Some(default), |word| word.parse().ok());
            number
                .filter(|number| (0.0..f64::INFINITY).contains(number))
                .ok_or_else(|| wrong(key, "a number from 0"))
        };
        let origin = keys.get("origin").into_iter().flatten().map(|word| word.parse::<f64>().ok());
        let origin = match origin.collect::<Option<Vec<_>>>().as_deref() {
            // Some versions of the map saver write an angle of NaN.
            Some(&[x, y, yaw]) => [x, y, if yaw.is_finite() { yaw } else { 0.0 }],
            _ => return Err(wrong("origin", "[x, y, yaw]")),
        };
        let lower = |key: &str| word(key).map(str::to_lowercase);
        let mode = match lower("mode").as_deref() {
            None | Some("trinary") => Mode::Trinary,
            Some("scale") => Mode::Scale,
            Some("raw") => Mode::Raw,
            _ => return Err(wrong("mode", "trinary, scale or raw")),
        };
        let is_negated = match lower("negate").as_deref() {
            None | Some("0" | "false" | "no") => false,
            Some("1" | "true" | "yes") => true,
            _ => return Err(wrong("negate", "0 or 1")),
        };
        // The map saver writes the path that it was given, which a copy of the two files outlives.
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let stated = folder.join(image);
        let moved = folder.join(image.rsplit(['/', '\\']).next().unwrap_or(image));
        Ok(Some(Self {
            image: if stated.exists() || !moved.exists() { stated } else { moved },
            resolution: number("resolution", 0.0)?,
            origin,
            is_negated,
            free_below: number("free_thresh", 0.196)?,
            occupied_above: number("occupied_thresh", 0.65)?,
            mode,
            note: None,
        }))
    }

    pub fn not_a_picture(&self) -> Error {
        Error::unusable(format!(
            "the robot's map {} is no PGM, PNG or TIFF: save it as one",
            self.image.display()
        ))
    }

    /// What a cell is whose mean of red, green and blue is `level`, from 0 to 255.
    fn state(&self, level: f64) -> u8 {
        let occupied = if self.is_negated { level } else { 255.0 - level } / 255.0;
        match self.mode {
            Mode::Raw if level > 100.0 => UNKNOWN,
            Mode::Raw if level < 0.5 => FREE,
            Mode::Raw => OCCUPIED,
            _ if occupied > self.occupied_above => OCCUPIED,
            // Some versions of the map saver write a threshold that would make their unknown free.
            Mode::Trinary if level.round() == f64::from(UNKNOWN) => UNKNOWN,
            _ if occupied < self.free_below => FREE,
            Mode::Trinary => UNKNOWN,
            Mode::Scale => OCCUPIED,
        }
    }

    /// Places the picture, and unless the user lists its land, makes that the free cells.
    pub fn apply(mut self, mut picture: Opened<'_>) -> Opened<'_> {
        let ([x, y, yaw], rows) = (self.origin, picture.source.rows().unwrap_or(0) as f64);
        let [sin, cos] = [yaw.sin(), yaw.cos()].map(|part| part * self.resolution);
        let transform = [cos, sin, x - sin * rows, sin, -cos, y + cos * rows];
        (picture.georeference, picture.fallback) =
            (Some(Georeference::new(transform, Some(CRS))), None);
        let unknown = Some(Number::Int(UNKNOWN.into()));
        let (cols, nodata, legend) =
            (picture.source.cols(), picture.source.nodata, picture.source.legend());
        let note = self.note.take().map(|note| Note::Default(note.into()));
        let state = move |value: f64| match legend.colour(value) {
            Some(colour) if !value.is_nan() => self.state(colour.iter().sum::<f64>() / 3.0),
            _ => UNKNOWN,
        };
        if picture.land.listed().is_some() {
            let is_grey =
                matches!(picture.source.legend, archipel::Legend::Grey { white: 255, .. });
            picture.source.nodata =
                nodata.or(unknown.filter(|_| is_grey && state(UNKNOWN.into()) == UNKNOWN));
            return picture;
        }
        let of_bytes: [u8; 256] = std::array::from_fn(|value| state(value as f64));
        *picture.source = picture.source.converted(move |rows, floats, sink| {
            let states: Vec<u8> = match (rows.values, rows.valid, nodata) {
                (Values::U8(values), None, None) => {
                    values.iter().map(|&value| of_bytes[usize::from(value)]).collect()
                }
                _ => {
                    rows.to_f64(cols, nodata, floats);
                    floats.iter().map(|&value| state(value)).collect()
                }
            };
            sink.push(Values::U8(&states).into())
        });
        picture.source.nodata = unknown;
        picture.notes.extend(note);
        picture
    }
}
