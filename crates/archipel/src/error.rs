//! What can go wrong.

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a measure could not be taken. Every message names its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is invalid, or options contradict each other.
    #[error("{0}")]
    WrongCall(String),
    /// The map cannot be measured as asked.
    #[error("{0}")]
    Unusable(String),
    /// The map is past a stated limit.
    #[error("{0}")]
    TooLarge(String),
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
    pub(crate) fn too_many_islands() -> Self {
        Self::TooLarge("the map has too many islands: the limit is about 4 billion".into())
    }

    /// Whether the fault is in the call rather than in the map.
    pub fn is_wrong_call(&self) -> bool {
        matches!(self, Self::WrongCall(_))
    }
}
