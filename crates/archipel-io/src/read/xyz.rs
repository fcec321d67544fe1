//! A table with a line for each cell, as GDAL, R, pandas and xarray write a raster: `x, y, value`.
//!
//! Lines may come in any order, so all are held, at 24 bytes each. A cell that none lists is nodata.

use std::path::Path;

use archipel::{Opt, Values, Work, strip_height};

use super::records::{Record, records_of, separator_of};
use super::source::gdal::Metadata;
use super::source::{Opened, Shape, Source, choice, side};
use super::text::Blocks;
use crate::georef::Crs;
use crate::{Error, Note, Result, Settings};

/// The names of the two coordinates, across and down.
const NAMES: [(&[&str], &[&str], Kind); 3] = [
    (
        &["x", "easting", "east", "xcoord", "pointx", "xm", "centroidx"],
        &["y", "northing", "north", "ycoord", "pointy", "ym", "centroidy"],
        Kind::Coordinates,
    ),
    (&["lon", "long", "lng", "longitude"], &["lat", "latitude"], Kind::Degrees),
    (&["col", "column"], &["row"], Kind::Indices),
];
/// Columns that tools add beside the values.
const NOT_VALUES: [&str; 11] = [
    "",
    "unnamed0",
    "index",
    "id",
    "fid",
    "objectid",
    "pointid",
    "cell",
    "spatialref",
    "crs",
    "time",
];
/// So much text is looked at to know a table.
const SAMPLE_BYTES: usize = 4096;
/// A wider table is a map, whose columns may well be named X and Y.
const MAX_COLUMNS: usize = 16;
const MAX_TITLE_LINES: usize = 16;
/// A grid this much larger than its list of cells, and not small, is scattered points instead.
const MAX_CELLS_PER_LINE: u64 = 1000;
const SMALL_CELLS: u64 = 1 << 26;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Coordinates,
    Degrees,
    Indices,
}

/// Where a table has what.
pub(super) struct Columns {
    place: [usize; 2],
    kind: Kind,
    /// With none, the table lists the cells of land.
    values: Vec<usize>,
    has_header: bool,
}

impl Columns {
    /// The columns, if `head` starts such a table.
    pub fn of(head: &[u8]) -> Option<Self> {
        let sample = &head[..head.len().min(SAMPLE_BYTES)];
        let mut lines: Vec<&[u8]> = sample.split(|byte| b"\r\n".contains(byte)).collect();
        lines.truncate(lines.len() - usize::from(head.len() > SAMPLE_BYTES));
        lines.retain(|line| {
            line.iter().any(u8::is_ascii_alphanumeric) && !line.starts_with(b"sep=")
        });
        let separator = separator_of(&lines);
        if !(2..=MAX_COLUMNS).contains(&separator.split(lines.last()?).count()) {
            return None;
        }
        let records: Vec<Record> =
            lines.iter().map(|line| Record::new(separator.split(line), separator)).collect();
        let mut starts = records.array_windows().take(MAX_TITLE_LINES);
        starts.find_map(|[header, first]| Self::named(header, first, records.last()?)).or_else(
            || {
                let cells = records.iter().skip_while(|record| record.number(0).is_none());
                let cells = cells.map(|record| {
                    (record.len() == 3).then(|| Some([record.number(0)?, record.number(1)?]))?
                });
                let columns = Self {
                    place: [0, 1],
                    kind: Kind::Coordinates,
                    values: vec![2],
                    has_header: false,
                };
                are_places(&cells.collect::<Option<Vec<_>>>()?).then_some(columns)
            },
        )
    }

    fn named(header: &Record, first: &Record, last: &Record) -> Option<Self> {
        if header.number(header.len().checked_sub(1)?).is_some() {
            return None;
        }
        // `# x y z` has a field more than its rows, and R's header, without its row names, one fewer.
        let mut names: Vec<String> =
            (usize::from(header.text(0) == "#")..header.len()).map(|at| header.name(at)).collect();
        names.splice(..0, (names.len() + 1 == first.len()).then(String::new));
        let find = |known: &[&str]| names.iter().position(|name| known.contains(&name.as_str()));
        let (place, kind) = NAMES
            .iter()
            .find_map(|(across, down, kind)| Some(([find(across)?, find(down)?], *kind)))?;
        let is_place = |name: &str| {
            NAMES.iter().any(|(across, down, _)| across.contains(&name) || down.contains(&name))
        };
        let is_value =
            |&at: &usize| !is_place(&names[at]) && !NOT_VALUES.contains(&names[at].as_str());
        let mut values: Vec<usize> = (0..names.len()).filter(is_value).collect();
        // xarray writes which band each value is of, and a label may stand beside the value.
        if values.len() > 1 {
            values.retain(|&at| names[at] != "band" && first.number(at).is_some());
        }
        let is_cell = |record: &Record| {
            let has_digit =
                |&at: &usize| record.text(at).contains(|symbol: char| symbol.is_numeric());
            record.len() <= names.len() && place.iter().all(has_digit)
        };
        // Two names may be a title above a map's size.
        (is_cell(last) || (names.len() > 2 && is_cell(first))).then_some(Self {
            place,
            kind,
            values,
            has_header: true,
        })
    }
}

/// Whether the pairs that start the lines of a table with no header are places on a grid.
fn are_places(cells: &[[f64; 2]]) -> bool {
    let &[first, second, _, _, ..] = cells else { return false };
    let fast = usize::from(first[0] == second[0]);
    let step = second[fast] - first[fast];
    let lines: Vec<&[[f64; 2]]> = cells.chunk_by(|a, b| a[1 - fast] == b[1 - fast]).collect();
    let is_even = |line: &&[[f64; 2]]| {
        let is_in_place = |(at, cell): (usize, &[f64; 2])| {
            (cell[fast] - first[fast] - at as f64 * step).abs()
                < step.abs() * (0.1 + 0.01 * at as f64)
        };
        line.len() <= lines[0].len() && line.iter().enumerate().all(is_in_place)
    };
    let starts = || lines.iter().map(|line| line[0][1 - fast]);
    let is_sorted = starts().is_sorted_by(|a, b| a < b) || starts().is_sorted_by(|a, b| a > b);
    let is_whole = lines[0].len() > 1
        && lines[..lines.len() - 1].iter().all(|line| line.len() == lines[0].len());
    // A map three cells wide may look like a short table of small whole numbers.
    let is_small = cells.as_flattened().iter().all(|at| at.fract() == 0.0 && at.abs() < 10.0);
    let is_scan = is_sorted
        && is_whole
        && lines.iter().all(is_even)
        && (cells.len() >= 6 || !is_small)
        && (lines.len() > 1 || cells.len() >= 32);
    // No class is as large as a projection's coordinates, in which cells may be missing or shuffled.
    let is_far = cells.as_flattened().iter().all(|at| at.abs() >= 1e4)
        && (1..cells.len()).all(|at| !cells[..at].contains(&cells[at]))
        && [0, 1].iter().all(|&axis| {
            (1..cells.len()).any(|at| cells[..at].iter().any(|cell| cell[axis] == cells[at][axis]))
        });
    is_scan || is_far
}

/// Evenly spaced coordinates.
#[derive(Clone, Copy)]
struct Ticks {
    least: f64,
    /// NaN if there is only one.
    step: f64,
    count: usize,
}

impl Ticks {
    /// The ticks that all `coordinates` lie on, to within their rounding.
    fn of(coordinates: impl Iterator<Item = f64>, name: &str) -> Result<Self> {
        let mut all: Vec<f64> = coordinates.collect();
        all.dedup();
        all.sort_unstable_by(f64::total_cmp);
        let (least, span) = (all[0], all[all.len() - 1] - all[0]);
        all.dedup_by(|next, kept| *next - *kept <= 1e-9 * span);
        let gaps = || all.array_windows().map(|[a, b]| b - a);
        let shortest = gaps().fold(f64::NAN, f64::min);
        let (sum, count) = gaps()
            .filter(|&gap| gap < 1.5 * shortest)
            .fold((0.0, 0.0), |(sum, count), gap| (sum + gap, count + 1.0));
        let steps: f64 = gaps().map(|gap| (gap * count / sum).round()).sum();
        let ticks = Self {
            least,
            step: span / steps,
            count: side((steps as u64).saturating_add(1), name)?,
        };
        match all
            .iter()
            .find(|&&at| ((at - least) / ticks.step - ticks.index(at) as f64).abs() > 0.2)
        {
            Some(odd) => Err(not_a_grid(format!("its {name} are not evenly spaced, as at {odd}"))),
            None => Ok(ticks),
        }
    }

    fn index(self, coordinate: f64) -> u64 {
        ((coordinate - self.least) / self.step).round() as u64
    }
}

fn not_a_grid(cause: String) -> Error {
    Error::unusable(format!(
        "the table lists places that make no grid: {cause}; rasterize scattered points first, as with gdal_rasterize"
    ))
}

pub(super) fn open<'a>(
    blocks: Blocks,
    columns: Columns,
    path: Option<&Path>,
    settings: &Settings,
    work: &Work,
) -> Result<Opened<'a>> {
    choice::only_plane(&Settings { band: None, ..settings.clone() })?;
    let value_column = match (columns.values.len(), settings.band) {
        (count @ 2.., None) => {
            let has = format!(
                "the table has {count} columns of values: choose one, counted from 1, with "
            );
            return Err(Error::unusable(archipel::message![has, Opt::Band]));
        }
        (count, band) => columns.values.get(choice::index(Opt::Band, band, count.max(1))?).copied(),
    };
    let mut cells = read_cells(blocks, &columns, value_column, work)?;
    let ticks = |axis: usize, name| {
        let coordinates = cells.iter().map(|cell| cell[axis]);
        if columns.kind != Kind::Indices {
            return Ticks::of(coordinates, name);
        }
        Ok(Ticks {
            least: 0.0,
            step: 1.0,
            count: side(coordinates.fold(0.0, f64::max) as u64 + 1, name)?,
        })
    };
    let (across, down) = (ticks(0, "columns")?, ticks(1, "rows")?);
    let (rows, cols) = (down.count as u64, across.count as u64);
    if rows * cols > SMALL_CELLS.max(MAX_CELLS_PER_LINE * cells.len() as u64) {
        return Err(not_a_grid(format!(
            "{} of them would span {rows} rows and {cols} columns",
            cells.len()
        )));
    }
    // The first number of each cell becomes its index, which is exact below 2^53.
    let flipped = |row: u64| if columns.kind == Kind::Indices { row } else { rows - 1 - row };
    cells.iter_mut().for_each(|cell| {
        cell[0] = (flipped(down.index(cell[1])) * cols + across.index(cell[0])) as f64
    });
    cells.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let differ = |a: f64, b: f64| a != b && !(a.is_nan() && b.is_nan());
    if let Some([cell, _]) = cells.array_windows().find(|[a, b]| a[0] == b[0] && differ(a[2], b[2]))
    {
        let x = across.least + (cell[0] as u64 % cols) as f64 * across.step.max(0.0);
        return Err(Error::unusable(format!(
            "the table gives two values for the cell at {x}, {}: keep one band or time",
            cell[1]
        )));
    }

    let (unlisted, work) = (if value_column.is_some() { f64::NAN } else { 0.0 }, work.clone());
    let shape = Shape { planes: None, rows: down.count, cols: across.count };
    let mut source = Source::parallel(shape, strip_height(shape.cols), move |part, sink| {
        work.reserve(8 * cols, "a row of the table's grid")?;
        let mut values = vec![unlisted; shape.cols];
        part.rows.map(|row| row as u64 * cols).try_for_each(|start| {
            let rest = &cells[cells.partition_point(|cell| cell[0] < start as f64)..];
            values.fill(unlisted);
            for cell in rest.iter().take_while(|cell| cell[0] < (start + cols) as f64) {
                values[(cell[0] as u64 - start) as usize] = cell[2];
            }
            Ok(sink.push(Values::F64(&values).into())?)
        })
    });
    let metadata = Metadata::of(path, "");
    source.nodata = metadata.nodata(0);
    let mut opened = Opened::new(source, settings.land.clone());
    if columns.kind != Kind::Indices {
        let known =
            |steps: [f64; 2]| steps.into_iter().find(|step| step.is_finite()).unwrap_or(1.0);
        let (width, height) = (known([across.step, down.step]), known([down.step, across.step]));
        let transform = [
            width,
            0.0,
            across.least - width / 2.0,
            0.0,
            -height,
            down.least + (rows as f64 - 0.5) * height,
        ];
        let is_in_degrees = columns.kind == Kind::Degrees && settings.crs.is_none();
        opened.georeference = metadata
            .locate(Some(transform), is_in_degrees.then(|| Crs::parse("EPSG:4326").ok()).flatten());
    }
    let note = format!(
        "the input was read as a table that lists the cells of {rows} rows and {cols} columns"
    )
    .into();
    opened.notes.push(if columns.has_header { Note::Default(note) } else { Note::Doubt(note) });
    Ok(opened)
}

/// Each line's x, y and value. There is at least one.
fn read_cells(
    blocks: Blocks,
    columns: &Columns,
    value_column: Option<usize>,
    work: &Work,
) -> Result<Vec<[f64; 3]>> {
    let (mut cells, mut stopped, mut is_above_cells) = (Vec::new(), Ok(()), true);
    let is_place = |at: &f64| {
        at.is_finite() && (columns.kind != Kind::Indices || (*at >= 0.0 && at.fract() == 0.0))
    };
    let read = records_of(blocks, |record| {
        let found =
            |at: usize, what: &str| format!("expected {what}, found \"{:.30}\"", record.text(at));
        let [x, y] = columns
            .place
            .map(|at| record.number(at).filter(is_place).ok_or_else(|| found(at, "a coordinate")));
        if is_above_cells {
            let has = |known: &[&str]| {
                (0..record.len()).any(|at| known.contains(&record.name(at).as_str()))
            };
            let is_header = NAMES.iter().any(|(across, down, _)| has(across) && has(down));
            let is_cell = !columns.has_header && record.number(0).is_some();
            is_above_cells = if columns.has_header { !is_header } else { !is_cell };
            if !is_cell {
                return Ok(());
            }
        }
        if cells.len().is_multiple_of(1 << 16) {
            // Enough for the list to double, and for its coordinates to be sorted.
            stopped = work
                .check()
                .and_then(|()| work.reserve(32 * cells.len() as u64, "holding the table's cells"));
            stopped.as_ref().map_err(ToString::to_string)?;
        }
        let value = value_column
            .map_or(Ok(1.0), |at| record.number(at).ok_or_else(|| found(at, "a number")));
        cells.push([x?, y?, value?]);
        Ok(())
    });
    stopped?;
    read?;
    if cells.is_empty() { Err(Error::unusable("the table lists no cell")) } else { Ok(cells) }
}
