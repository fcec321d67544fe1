//! What can go wrong with a file or an option.

use std::io;
use std::path::PathBuf;

use archipel::Message;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a map could not be read, measured or written. Every message names its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A wrong call, a map that can't be measured as asked, or a limit.
    #[error(transparent)]
    Core(archipel::Error),
    /// A file could not be opened.
    #[error("can't read {}: {source}", path.display())]
    Open {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A text is not as expected.
    #[error("line {line}, column {column}: {message}")]
    Text {
        /// Counted from 1.
        line: u64,
        /// In characters, counted from 1.
        column: u64,
        /// What was expected.
        message: Message,
    },
    /// A file is cut off, or contradicts its format.
    #[error("the {format} file is damaged or cut off: {cause}")]
    Damaged {
        /// The format's name.
        format: &'static str,
        /// What is wrong.
        cause: String,
    },
    /// The map's coordinates can't be turned into longitude and latitude.
    #[error("can't convert the map's coordinates to longitude and latitude: {0}")]
    CannotConvert(Message),
}

impl Error {
    /// Its text, with the options in it as values.
    pub fn message(&self) -> Message {
        use archipel::Error::{TooLarge, Unusable, WrongCall};
        match self {
            Self::Core(WrongCall(message) | Unusable(message) | TooLarge(message)) => {
                message.clone()
            }
            // The rest of the text leads up to the message.
            Self::Text { message, .. } | Self::CannotConvert(message) => {
                let (whole, own) = (self.to_string(), message.to_string());
                archipel::message![whole.strip_suffix(&own).unwrap_or_default(), message.clone()]
            }
            _ => self.to_string().into(),
        }
    }

    /// Whether the fault is in the call rather than in the input.
    pub fn is_wrong_call(&self) -> bool {
        matches!(self, Self::Core(error) if error.is_wrong_call())
    }

    pub(crate) fn wrong_call(message: impl Into<Message>) -> Self {
        Self::Core(archipel::Error::WrongCall(message.into()))
    }

    pub(crate) fn unusable(message: impl Into<Message>) -> Self {
        Self::Core(archipel::Error::Unusable(message.into()))
    }

    pub(crate) fn too_large(message: impl Into<Message>) -> Self {
        Self::Core(archipel::Error::TooLarge(message.into()))
    }

    pub(crate) fn damaged(format: &'static str, cause: impl ToString) -> Self {
        Self::Damaged { format, cause: cause.to_string() }
    }
}

/// An error of this crate that went through the core comes back as itself.
impl From<archipel::Error> for Error {
    fn from(error: archipel::Error) -> Self {
        match error {
            archipel::Error::Source(source) => match source.downcast() {
                Ok(own) => *own,
                Err(other) => Self::Core(archipel::Error::Source(other)),
            },
            error => Self::Core(error),
        }
    }
}

impl From<Error> for archipel::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Core(error) => error,
            error => Self::Source(Box::new(error)),
        }
    }
}
