//! Lengths, areas and volumes as users write them: a bare number, or one with a unit.

use std::str::FromStr;

use crate::{Error, Result};

/// The metres in each unit of length, under each of its names.
const METRES: [(&[&str], f64); 17] = [
    (&["m", "metre", "metres", "meter", "meters"], 1.0),
    (&["km"], 1e3),
    (&["cm"], 1e-2),
    (&["mm"], 1e-3),
    (&["µm", "μm", "um", "micron", "microns"], 1e-6),
    (&["nm"], 1e-9),
    (&["Å"], 1e-10),
    (&["in", "inch"], 0.0254),
    (&["ft", "foot", "feet"], 0.3048),
    (&["yd"], 0.9144),
    (&["mi", "mile", "miles"], 1609.344),
    (&["nmi", "kmi"], 1852.0),
    (&["fath"], 1.8288),
    (&["link"], 0.201_168),
    (&["us-ft"], 1200.0 / 3937.0),
    (&["us-ch"], 79_200.0 / 3937.0),
    (&["us-mi"], 6_336_000.0 / 3937.0),
];

/// The square metres in each unit of area that is not named after one of length.
const SQUARE_METRES: [(&[&str], f64); 2] =
    [(&["ha", "hectare", "hectares"], 1e4), (&["acre", "acres", "ac"], 4_046.856_422_4)];

const CELLS: [&str; 6] = ["cells", "cell", "px", "pixels", "voxels", "steps"];

/// A length (`POWER` 1), an area (2) or a volume (3) of 0 or more.
///
/// ```
/// use archipel_io::{Area, Length};
///
/// assert_eq!("1.5km".parse::<Length>()?.convert("m"), Some(1500.0));
/// assert_eq!("5 ha".parse::<Area>()?.convert("km"), Some(0.05));
/// assert_eq!("5ha".parse::<Area>()?.convert("steps"), None);
/// # Ok::<(), archipel_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity<const POWER: i32> {
    /// The number, as written.
    pub value: f64,
    /// What it counts.
    pub unit: Unit,
}

/// A length, such as `500m`.
pub type Length = Quantity<1>;
/// An area, such as `5ha`.
pub type Area = Quantity<2>;

/// The unit of a [`Quantity`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// None was written, so it is the map's own.
    OfMap,
    /// Cells.
    Cells,
    /// So many metres, or square or cubic metres.
    Metres(f64),
}

/// The metres in the unit of length with this name.
pub(crate) fn metres(unit: &str) -> Option<f64> {
    look_up(&METRES, unit)
}

fn look_up(units: &[(&[&str], f64)], name: &str) -> Option<f64> {
    units.iter().find(|(names, _)| names.contains(&name)).map(|&(_, size)| size)
}

/// A number, and the word after it.
pub(crate) fn split_unit(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let (value, digits) = fast_float2::parse_partial(text).ok()?;
    Some((value, text[digits..].trim_start()))
}

impl<const POWER: i32> Quantity<POWER> {
    /// Its size on a map whose unit of length has this name, unless it counts cells or that unit
    /// has no known size.
    pub fn convert(self, map_unit: &str) -> Option<f64> {
        match self.unit {
            Unit::OfMap => Some(self.value),
            Unit::Cells => matches!(map_unit, "steps" | "cells").then_some(self.value),
            Unit::Metres(size) => Some(self.value * size / metres(map_unit)?.powi(POWER)),
        }
    }

    /// Refuses a number that is negative or NaN, given for `option`.
    pub fn checked(self, option: archipel::Opt) -> Result<Self> {
        if self.value >= 0.0 {
            return Ok(self);
        }
        let kind = ["a distance", "an area", "a volume"][POWER as usize - 1];
        let cause = format!(" must be {kind} of 0 or more, not {}", self.value);
        Err(Error::wrong_call(archipel::message![option, cause]))
    }
}

impl<const POWER: i32> From<f64> for Quantity<POWER> {
    fn from(value: f64) -> Self {
        Self { value, unit: Unit::OfMap }
    }
}

impl<const POWER: i32> FromStr for Quantity<POWER> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let powers: &[&str] = [&[""][..], &["^2", "2", "²"], &["^3", "3", "³"]][POWER as usize - 1];
        let size = |name: &str| {
            let of_length = powers.iter().find_map(|power| metres(name.strip_suffix(power)?));
            let named = look_up(&SQUARE_METRES, name).filter(|_| POWER == 2);
            of_length.map(|metres| metres.powi(POWER)).or(named)
        };
        let quantity = split_unit(text).and_then(|(value, name)| {
            let unit = match name {
                "" => Unit::OfMap,
                _ if CELLS.contains(&name) => Unit::Cells,
                _ => Unit::Metres(size(name)?),
            };
            Some(Self { value, unit })
        });
        quantity.ok_or_else(|| {
            let expected = [
                "a length is a number, alone or with a unit as in 500m, 1.5km, 20um, 3mi or 8cells",
                "an area is a number, alone or with a unit as in 5ha, 2km2, 50um2, 3acre or 40cells",
                "a volume is a number, alone or with a unit as in 50um3, 2mm3 or 40cells",
            ];
            Error::wrong_call(format!("{}, not '{text}'", expected[POWER as usize - 1]))
        })
    }
}
