//! What the user should be told about how a map was read.

use std::fmt;

use archipel::Message;

/// A remark on how a map was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A reading that may not be the one that the user meant.
    Doubt(Message),
    /// A documented default that came into play.
    Default(Message),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Doubt(text) | Self::Default(text)) = self;
        text.fmt(f)
    }
}
