//! Text for the user that names options as values, so that each interface spells them its own way.

use std::fmt;

macro_rules! options {
    ($($variant:ident $name:literal,)*) => {
        /// An option of the command, and the keyword of the same name in Python.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Opt {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Opt {
            /// Its name in the manual.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

options! {
    AnyClass "any-class",
    Band "band",
    Between "between",
    Bridges "bridges",
    CellSize "cell-size",
    Clearance "clearance",
    ColourBy "colour-by",
    Connectivity "connectivity",
    Core "core",
    Corridors "corridors",
    Cost "cost",
    Count "count",
    Cross "cross",
    Crs "crs",
    Depth "depth",
    Diameter "diameter",
    Dispersal "dispersal",
    From "from",
    Inside "inside",
    Land "land",
    Metric "metric",
    MinArea "min-area",
    MinVolume "min-volume",
    NoWrap "no-wrap",
    Objects "objects",
    Outlines "outlines",
    Page "page",
    Planar "planar",
    Probability "probability",
    SameClass "same-class",
    Slack "slack",
    Spanning "spanning",
    Threads "threads",
    To "to",
    Volume "volume",
    Within "within",
    Wrap "wrap",
}

impl Opt {
    /// Whether it takes no value.
    pub fn is_switch(self) -> bool {
        use Opt::*;
        let switches = [
            AnyClass, Depth, Diameter, Inside, NoWrap, Objects, Outlines, Planar, SameClass,
            Spanning, Volume, Wrap,
        ];
        switches.contains(&self)
    }

    /// The option with a value, written as the command takes it but without quotes.
    pub fn with(self, value: impl ToString) -> Message {
        Message(vec![Part::Option(self, Some(value.to_string()))])
    }
}

/// Joins texts, [`Opt`]s and other messages into a [`Message`].
///
/// ```
/// use archipel::{Opt, message};
///
/// let advice = message!["give ", Opt::Metric.with("steps"), " or ", Opt::CellSize];
/// assert_eq!(advice.to_string(), "give --metric steps or --cell-size");
/// assert_eq!(advice.spelt(|option, _| option.name().into()), "give metric or cell-size");
/// ```
#[macro_export]
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        $crate::Message::default()$(.and($part))+
    };
}

/// The text of an error or a note. It is displayed with options spelt as the manual has them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Option(Opt, Option<String>),
}

impl Message {
    /// This message, and then another.
    pub fn and(mut self, next: impl Into<Self>) -> Self {
        self.0.extend(next.into().0);
        self
    }

    /// The text, with each option and its value as `spell` writes them.
    pub fn spelt(&self, spell: impl Fn(Opt, Option<&str>) -> String) -> String {
        let text = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Option(option, value) => spell(*option, value.as_deref()),
        };
        self.0.iter().map(text).collect()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Opt> for Message {
    fn from(option: Opt) -> Self {
        Self(vec![Part::Option(option, None)])
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |c: char| c.is_alphanumeric() || ".,:-".contains(c);
        f.write_str(&self.spelt(|option, value| match value {
            None => format!("--{}", option.name()),
            Some(value) if !value.is_empty() && value.chars().all(is_plain) => {
                format!("--{} {value}", option.name())
            }
            Some(value) => format!("--{} '{value}'", option.name()),
        }))
    }
}
