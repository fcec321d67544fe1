//! The engine's errors and notes as Python's exceptions and warnings.

use std::error::Error as StdError;

use archipel::{Error, Message, Opt};
use archipel_io::Note;
use pyo3::{
    create_exception,
    exceptions::{PyMemoryError, PyOSError, PyUserWarning, PyValueError},
    prelude::*,
};

create_exception!(
    archipel,
    MapWarning,
    PyUserWarning,
    "The answer rests on a reading of the map that may not be the one you meant."
);

/// Turns the engine's error into an exception.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(error.into()))
    }
}

fn exception(error: Error) -> PyErr {
    let error = match error {
        // It was raised by Python code that the engine called.
        Error::Source(cause) if cause.is::<PyErr>() => {
            return *cause.downcast().expect("it is one");
        }
        error => error,
    };
    let message = match &error {
        Error::WrongCall(message) | Error::Unusable(message) | Error::TooLarge(message) => {
            spelt(message)
        }
        Error::Source(cause) if let Some(own) = cause.downcast_ref::<archipel_io::Error>() => {
            spelt(&own.message())
        }
        other => other.to_string(),
    };
    match error {
        Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        // Given the system's code, `OSError` becomes the subclass for it.
        Error::Source(cause) if let Some(code) = system_code(&*cause) => {
            PyOSError::new_err((code, message))
        }
        _ => PyValueError::new_err(message),
    }
}

/// Warns, as from the line that called the public function.
pub fn warn(py: Python, note: &Message) -> PyResult<()> {
    let arguments = (spelt(note), py.get_type::<MapWarning>(), 2);
    py.import("warnings")?.call_method1("warn", arguments).map(drop)
}

/// Warns of each doubt about how a map was read.
pub fn warn_of_notes(py: Python, notes: &[Note]) -> PyResult<()> {
    notes.iter().try_for_each(|note| match note {
        Note::Doubt(text) => warn(py, text),
        Note::Default(_) => Ok(()),
    })
}

/// The message, with its options as keywords.
fn spelt(message: &Message) -> String {
    message.spelt(|option, value| {
        let name = option.name().replace('-', "_");
        match (option, value) {
            (Opt::NoWrap, _) => "wrap=False".into(),
            (Opt::From, _) => "sources=".into(),
            (_, None) if option.is_switch() => format!("{name}=True"),
            (_, None) => format!("{name}="),
            (_, Some(number)) if number.parse::<f64>().is_ok() => format!("{name}={number}"),
            (_, Some(text)) => format!("{name}={text:?}"),
        }
    })
}

fn system_code(error: &(dyn StdError + 'static)) -> Option<i32> {
    match error.downcast_ref()? {
        archipel_io::Error::Open { source, .. } | archipel_io::Error::Io(source) => {
            source.raw_os_error()
        }
        _ => None,
    }
}
