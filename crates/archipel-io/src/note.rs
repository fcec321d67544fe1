//! What the user should be told about how a map was read.

use std::fmt;

/// A remark on how a map was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A reading that may not be the one that the user meant.
    Doubt(String),
    /// A documented default that came into play.
    Default(String),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Doubt(text) | Self::Default(text)) = self;
        f.write_str(text)
    }
}
