//! What the characters of a map stand for.

use archipel::{Land, Listed, Message, Number, Opt, message};

/// Turns characters into values, and the symbols in `--land` into the same values.
#[derive(Clone)]
pub(crate) struct Symbols {
    listed: Vec<char>,
    has_list: bool,
    agreed: fn(char) -> Option<u8>,
    /// The value of the first listed symbol, and the others' lie below it. No number in the map may
    /// have one.
    listed_value: i64,
    /// The value, marked as nodata, of a symbol that is neither listed nor agreed.
    unlisted_value: i64,
}

fn digit_land_or_water(symbol: char) -> Option<u8> {
    match symbol {
        'L' | 'l' => Some(1),
        'W' | 'w' => Some(0),
        _ => symbol.to_digit(10).map(|digit| digit as u8),
    }
}

impl Symbols {
    /// For a map with a character to a cell. Every value fits a byte.
    pub fn packed(land: &Land) -> Self {
        let listed = land.listed().into_iter().flatten().filter_map(|entry| match entry {
            Listed::Symbol(symbol) => Some(*symbol),
            _ => None,
        });
        Self {
            listed: listed.collect(),
            has_list: land.listed().is_some(),
            agreed: digit_land_or_water,
            listed_value: 254,
            unlisted_value: 255,
        }
    }

    /// For a map that may also hold any number.
    pub fn among_numbers(land: &Land) -> Self {
        Self { listed_value: -1 << 61, unlisted_value: -1 << 62, ..Self::packed(land) }
    }

    /// Replaces the meanings that need no `--land`.
    pub fn with_agreed(self, agreed: fn(char) -> Option<u8>) -> Self {
        Self { agreed, ..self }
    }

    /// `None` for a symbol with no agreed meaning, unless `--land` is given.
    pub fn value(&self, symbol: char) -> Option<i64> {
        let any_case = digit_land_or_water(symbol).is_some()
            && (self.agreed)(symbol) == digit_land_or_water(symbol);
        let is_it =
            |listed: &char| *listed == symbol || (any_case && listed.eq_ignore_ascii_case(&symbol));
        if let Some(place) = self.listed.iter().position(is_it) {
            // Far enough apart to differ as floats, and clear of the digits.
            let step = (self.listed_value.abs() >> 50).max(1);
            return Some(self.listed_value - step * place.min(240) as i64);
        }
        (self.agreed)(symbol).map(i64::from).or(self.has_list.then_some(self.unlisted_value))
    }

    pub fn is_unlisted(&self, symbol: char) -> bool {
        self.value(symbol) == Some(self.unlisted_value)
    }

    pub fn nodata(&self) -> Option<Number> {
        self.has_list.then_some(Number::Int(self.unlisted_value.into()))
    }

    /// `land`, in the values that [`Self::value`] gives.
    pub fn land(&self, land: &Land) -> Land {
        let Some(entries) = land.listed() else { return Land::default() };
        let is_unlisted = |value: &Number| value.to_f64() == self.unlisted_value as f64;
        let entries = entries.iter().filter_map(|entry| match entry {
            Listed::Symbol(symbol) => Some(Listed::Value(Number::Int(self.value(*symbol)?.into()))),
            Listed::Value(value) if is_unlisted(value) => None,
            _ => Some(*entry),
        });
        entries.collect()
    }

    /// What to say of `symbol`, which has no value, and of the others that were seen with it.
    pub fn complaint(symbol: char, seen: impl Iterator<Item = char>) -> Message {
        const MAX_SHOWN: usize = 12;
        if symbol == char::REPLACEMENT_CHARACTER {
            return "expected a cell, found bytes that are not UTF-8: save the file as UTF-8"
                .into();
        }
        let mut distinct = Vec::new();
        for other in seen.filter(|other| !other.is_control()) {
            if distinct.len() < MAX_SHOWN && !distinct.contains(&other) {
                distinct.push(other);
            }
        }
        let seen: Vec<String> = distinct.iter().map(|other| format!("{other:?}")).collect();
        message![
            format!(
                "expected a number, L or W, found {symbol:?}; the map holds {}: ",
                seen.join(", ")
            ),
            "say which are land, for example with ",
            Opt::Land.with(symbol)
        ]
    }
}
