//! A volume as a TIFF stack in ImageJ's form, which Fiji, napari and tifffile open with its cell size.
//!
//! The first page's directory comes first, then all the cells uncompressed, and then the other
//! directories. As in ImageJ's own files, a stack of over 4 GB has only the first.

use std::io::Write;

use archipel::{Error, Result};

use super::failed;
use crate::CellSize;
use crate::georef::UNNAMED_UNIT;

const ASCII: u16 = 2;
const SHORT: u16 = 3;
const LONG: u16 = 4;
const RATIONAL: u16 = 5;

/// The file's header is followed by two resolutions, and then by the description.
const RESOLUTIONS_AT: u32 = 8;
const DESCRIPTION_AT: u32 = RESOLUTIONS_AT + 16;
const DIRECTORY_BYTES: u64 = 2 + 12 * 14 + 4;

/// What surrounds the 32-bit cells of a stack, which are in this machine's byte order.
pub(super) struct Stack {
    shape: [u32; 3],
    sample_format: u32,
    description: String,
    resolutions: [[u32; 2]; 2],
}

impl Stack {
    /// For cells of the type that NumPy calls `u4`, `i4` or `f4`.
    pub fn new(shape: [u32; 3], kind: &str, size: Option<&CellSize>) -> Result<Self> {
        let [planes, rows, cols] = shape;
        if shape.contains(&0) || u32::try_from(4 * u64::from(rows) * u64::from(cols)).is_err() {
            return Err(Error::too_large("a TIFF's plane holds 1 to 2^30 cells: write a .npy"));
        }
        let mut description = format!("ImageJ=1.11a\nimages={planes}\nslices={planes}\n");
        if let Some(CellSize { depth, unit, .. }) = size {
            let unit = match unit.as_deref() {
                None | Some(UNNAMED_UNIT) => "unit".into(),
                Some("µm") => "micron".into(),
                Some(unit) => unit.chars().map(escaped).collect::<String>(),
            };
            description += &format!("unit={unit}\n");
            description.extend(depth.map(|depth| format!("spacing={depth}\n")));
        }
        description += "loop=false\n\0";
        let sides = size.map_or([1.0; 2], |size| [size.width, size.height]);
        let sample_format = match kind {
            "u4" => 1,
            "i4" => 2,
            _ => 3,
        };
        Ok(Self { shape, sample_format, description, resolutions: sides.map(cells_per_unit) })
    }

    fn first_directory_at(&self) -> u32 {
        (DESCRIPTION_AT + self.description.len() as u32).next_multiple_of(4)
    }

    /// Where a plane's cells start. Those of the one after the last are the other directories.
    fn plane_at(&self, plane: u32) -> u64 {
        let first = (u64::from(self.first_directory_at()) + DIRECTORY_BYTES).next_multiple_of(64);
        first + 4 * u64::from(plane) * u64::from(self.shape[1]) * u64::from(self.shape[2])
    }

    fn directories(&self) -> u32 {
        let end = self.plane_at(self.shape[0]) + u64::from(self.shape[0]) * DIRECTORY_BYTES;
        if u32::try_from(end).is_ok() { self.shape[0] } else { 1 }
    }

    fn directory(&self, plane: u32) -> Vec<u8> {
        let [planes, rows, cols] = self.shape;
        let entries: [(u16, u16, u32, u32); 14] = [
            (256, LONG, 1, cols),
            (257, LONG, 1, rows),
            (258, SHORT, 1, 32), // Bits
            (259, SHORT, 1, 1),  // No compression
            (262, SHORT, 1, 1),  // 0 is black
            (270, ASCII, self.description.len() as u32, DESCRIPTION_AT),
            (273, LONG, 1, self.plane_at(plane) as u32),
            (277, SHORT, 1, 1), // Samples
            (278, LONG, 1, rows),
            (279, LONG, 1, 4 * rows * cols),
            (282, RATIONAL, 1, RESOLUTIONS_AT),
            (283, RATIONAL, 1, RESOLUTIONS_AT + 8),
            (296, SHORT, 1, 1), // The description names the unit
            (339, SHORT, 1, self.sample_format),
        ];
        let mut bytes = (entries.len() as u16).to_ne_bytes().to_vec();
        for (tag, kind, count, value) in entries {
            let value = if kind == SHORT { bytemuck::cast([value as u16, 0]) } else { value };
            bytes.extend(bytemuck::cast_slice(&[bytemuck::cast([tag, kind]), count, value]));
        }
        let next = self.plane_at(planes) + u64::from(plane) * DIRECTORY_BYTES;
        bytes.extend(if plane + 1 < self.directories() { next as u32 } else { 0 }.to_ne_bytes());
        bytes
    }

    /// Writes what comes before the cells.
    pub fn start(&self, out: &mut dyn Write) -> Result<()> {
        let order = if cfg!(target_endian = "little") { b"II" } else { b"MM" };
        let mut bytes =
            [order, &42u16.to_ne_bytes()[..], &self.first_directory_at().to_ne_bytes()].concat();
        bytes.extend(bytemuck::cast_slice(&self.resolutions));
        bytes.extend(self.description.as_bytes());
        bytes.resize(self.first_directory_at() as usize, 0);
        bytes.extend(self.directory(0));
        bytes.resize(self.plane_at(0) as usize, 0);
        out.write_all(&bytes).map_err(failed)
    }

    /// Writes what comes after them.
    pub fn finish(&self, out: &mut dyn Write) -> Result<()> {
        let mut planes = 1..self.directories();
        planes.try_for_each(|plane| out.write_all(&self.directory(plane))).map_err(failed)
    }
}

/// A character as ImageJ's descriptions hold it.
fn escaped(letter: char) -> String {
    match letter {
        ' '..='~' => letter.into(),
        _ => format!("\\u{:04X}", u32::from(letter)),
    }
}

/// 1 / `side` as a fraction: the last convergent of its continued fraction that fits.
fn cells_per_unit(side: f64) -> [u32; 2] {
    let (mut rest, mut before, mut last) = (1.0 / side, [0.0, 1.0], [1.0, 0.0]);
    while (last[1] / last[0] - side).abs() > 1e-15 * side {
        let next = [0, 1].map(|part| rest.floor() * last[part] + before[part]);
        if !next.iter().all(|&part| part <= u32::MAX.into()) {
            break;
        }
        (rest, before, last) = (1.0 / rest.fract(), last, next);
    }
    last.map(|part| (part as u32).max(1))
}
