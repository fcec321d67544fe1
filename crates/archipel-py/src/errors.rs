//! The engine's errors and notes as Python's exceptions and warnings.

use std::error::Error as StdError;

use archipel::Error;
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
    fn or_raise(self, py: Python) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self, py: Python) -> PyResult<T> {
        self.map_err(|error| exception(py, error.into()))
    }
}

fn exception(py: Python, error: Error) -> PyErr {
    let message = match respell(py, &error.to_string()) {
        Ok(message) => message,
        Err(error) => return error,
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
pub fn warn(py: Python, note: &str) -> PyResult<()> {
    let arguments = (respell(py, note)?, py.get_type::<MapWarning>(), 2);
    py.import("warnings")?.call_method1("warn", arguments).map(drop)
}

/// Warns of each doubt about how a map was read.
pub fn warn_of_notes(py: Python, notes: &[Note]) -> PyResult<()> {
    notes.iter().try_for_each(|note| match note {
        Note::Doubt(text) => warn(py, &text.to_string()),
        Note::Default(_) => Ok(()),
    })
}

fn respell(py: Python, message: &str) -> PyResult<String> {
    py.import("archipel._options")?.call_method1("respell", (message,))?.extract()
}

fn system_code(error: &(dyn StdError + 'static)) -> Option<i32> {
    match error.downcast_ref()? {
        archipel_io::Error::Open { source, .. } | archipel_io::Error::Io(source) => {
            source.raw_os_error()
        }
        _ => None,
    }
}
