//! Which values are land.

use std::{fmt, str::FromStr};

use crate::{Error, Opt, Result, message};

/// A cell's value, exact for every integer type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An integer.
    Int(i128),
    /// A floating-point number, perhaps infinite or NaN.
    Float(f64),
}

impl Number {
    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }
}

impl FromStr for Number {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self::Int).or_else(|_| text.parse().map(Self::Float))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

/// One entry of a list of land values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listed {
    /// One value. This is the only way to make nodata, or NaN, land.
    Value(Number),
    /// The values from the first to the second, both included. An open end is infinite.
    Range(Number, Number),
    /// A character of a text map. The reader replaces it with a value.
    Symbol(char),
    /// A picture's colour, as `0xRRGGBB`. The reader replaces it with values.
    Colour(u32),
}

impl FromStr for Listed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = |cause: &str| Error::wrong_call(message![Opt::Land.with(text), ": ", cause]);
        // A space is a symbol too.
        let text = if text == " " { text } else { text.trim() };
        if let Some((low, high)) = text.split_once("..") {
            let end = |text: &str, open: f64| match text.trim() {
                "" => Some(Number::Float(open)),
                text => text.parse().ok().filter(|end: &Number| !end.to_f64().is_nan()),
            };
            return match (end(low, f64::NEG_INFINITY), end(high, f64::INFINITY)) {
                _ if text == ".." || text.contains("...") => {
                    Err(wrong("expected a range such as 10..20 or 0.5.."))
                }
                (Some(low), Some(high)) if low.to_f64() <= high.to_f64() => {
                    Ok(Self::Range(low, high))
                }
                (Some(_), Some(_)) => Err(wrong("the range's lower end must come first")),
                _ => Err(wrong("a range's ends must be numbers")),
            };
        }
        let colour = (text.strip_prefix('#'))
            .filter(|digits| digits.len() == 6 && !digits.starts_with('+'))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok());
        (text.parse().map(Self::Value).ok())
            .or(colour.map(Self::Colour))
            .or(text.parse().map(Self::Symbol).ok())
            .ok_or_else(|| {
                wrong("expected a number, a range such as 10..20, one symbol, or a colour such as #2e8b57")
            })
    }
}

/// Which cells are land.
///
/// By default, all that are not 0, nodata or NaN, each value a class of its own. With a list, the
/// listed values alone, all as class 1.
///
/// ```
/// use archipel::{Islands, Rules};
///
/// let cover: [u8; 5] = [41, 42, 11, 43, 90];
/// let forest = Rules { land: "41..43".parse()?, ..Rules::default() };
/// assert_eq!(Islands::from_cells(&cover, 5, &Rules::default())?.count(), 5);
/// assert_eq!(Islands::from_cells(&cover, 5, &forest)?.count(), 2);
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Land(Option<Vec<Listed>>);

impl Land {
    /// The list, or `None` for the default rule.
    pub fn listed(&self) -> Option<&[Listed]> {
        self.0.as_deref()
    }
}

impl FromIterator<Listed> for Land {
    fn from_iter<I: IntoIterator<Item = Listed>>(entries: I) -> Self {
        Self(Some(entries.into_iter().collect()))
    }
}

impl FromStr for Land {
    type Err = Error;

    /// Parses entries separated by commas: `41,42`, `10..20`, `0.5..`, `#`, `#2e8b57`.
    fn from_str(spec: &str) -> Result<Self> {
        spec.split(',').map(str::parse).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Listed::*, Number::*, *};

    #[test]
    fn parses_every_kind_of_entry() {
        let land: Land = "41, -3,0.5..,..-1,10..20,#,.,#2e8b57, ".parse().unwrap();
        let expected = [
            Value(Int(41)),
            Value(Int(-3)),
            Range(Float(0.5), Float(f64::INFINITY)),
            Range(Float(f64::NEG_INFINITY), Int(-1)),
            Range(Int(10), Int(20)),
            Symbol('#'),
            Symbol('.'),
            Colour(0x2e8b57),
            Symbol(' '),
        ];
        assert_eq!(land.listed().unwrap(), expected);
    }

    #[test]
    fn refuses_what_is_unclear() {
        for spec in ["", "1,,2", "..", "0...5", "5..1", "a..z", "nan..", "forest", "1-5", "#12345"]
        {
            assert!(spec.parse::<Land>().unwrap_err().is_wrong_call(), "{spec}");
        }
    }
}
