//! What can go wrong.

use crate::Message;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a measure could not be taken. Every message names its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is invalid, or options contradict each other.
    #[error("{0}")]
    WrongCall(Message),
    /// The map cannot be measured as asked.
    #[error("{0}")]
    Unusable(Message),
    /// The map is past a stated limit.
    #[error("{0}")]
    TooLarge(Message),
    /// The job needs more memory than is free.
    #[error(
        "{what} needs about {} MB of memory, and {} MB is available",
        needed.div_ceil(1_000_000),
        available / 1_000_000
    )]
    OutOfMemory {
        /// The part of the job that does not fit.
        what: String,
        /// Bytes needed.
        needed: u64,
        /// Bytes free.
        available: u64,
    },
    /// The [`Watcher`](crate::Watcher) asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// A row source or an output failed, with its own error.
    #[error(transparent)]
    Source(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// An [`Error::WrongCall`].
    pub fn wrong_call(message: impl Into<Message>) -> Self {
        Self::WrongCall(message.into())
    }

    /// An [`Error::Unusable`].
    pub fn unusable(message: impl Into<Message>) -> Self {
        Self::Unusable(message.into())
    }

    /// An [`Error::TooLarge`].
    pub fn too_large(message: impl Into<Message>) -> Self {
        Self::TooLarge(message.into())
    }

    pub(crate) fn too_many_islands() -> Self {
        Self::TooLarge("the map has too many islands: the limit is about 4 billion".into())
    }

    /// Whether the fault is in the call rather than in the map.
    pub fn is_wrong_call(&self) -> bool {
        matches!(self, Self::WrongCall(_))
    }
}
