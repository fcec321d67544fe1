//! What a map's values stand for.

/// What the values of a picture or a drawing look like to the person who made it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Legend {
    /// They are just numbers.
    #[default]
    Numbers,
    /// Levels of grey.
    Grey {
        /// The value of black.
        black: u64,
        /// The value of white.
        white: u64,
    },
    /// Levels of one band of a picture in colour, from 0.
    Band {
        /// The greatest level.
        white: u64,
    },
    /// Red, green and blue side by side, with red in the highest bits.
    Rgb {
        /// The bits that each takes.
        bits: u32,
        /// The greatest level of each.
        white: u64,
    },
    /// Indices into these colours, each `0xRRGGBB`.
    Palette(Vec<u32>),
    /// Nodata stands for these symbols of a text, which have no value of their own.
    Symbols(Vec<char>),
}

impl Legend {
    /// The red, green and blue of `value`, each from 0 to 255, if the map is a picture.
    pub fn colour(&self, value: f64) -> Option<[f64; 3]> {
        let split = |colour: u64, bits: u32, white: u64| {
            [2, 1, 0]
                .map(|at| (colour >> (at * bits) & ((1 << bits) - 1)) as f64 * 255.0 / white as f64)
        };
        match *self {
            Self::Grey { black, white } => {
                Some([255.0 * (value - black as f64) / (white as f64 - black as f64); 3])
            }
            Self::Band { white } => Self::Grey { black: 0, white }.colour(value),
            Self::Rgb { bits, white } => Some(split(value as u64, bits, white)),
            Self::Palette(ref colours) => {
                Some(split((*colours.get(value as usize)?).into(), 8, 255))
            }
            Self::Numbers | Self::Symbols(_) => None,
        }
    }

    /// `value` as a user would name it among the land.
    pub(crate) fn name(&self, value: f64) -> String {
        let hex =
            |levels: [f64; 3]| levels.map(|level| format!("{:02x}", level.round() as u8)).concat();
        match (self, self.colour(value)) {
            (Self::Rgb { .. }, Some(colour)) => format!("#{}", hex(colour)),
            (Self::Palette(_), Some(colour)) => format!("{value} (#{})", hex(colour)),
            _ if value.fract() == 0.0 && value.abs() < 1e20 => value.to_string(),
            _ if f64::from(value as f32) == value => format!("{:?}", value as f32),
            _ => format!("{value:?}"),
        }
    }
}
