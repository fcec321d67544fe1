//! Python's keywords as the engine's settings.

use archipel::{Between, Land, Listed, Number, Work};
use archipel_io::{CellSize, Job, Settings};
use pyo3::{
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    types::{PyBytes, PyDict, PyString},
};

use crate::errors::OrRaise;

/// The settings and threads that `options` ask for.
pub fn parse(options: &Bound<PyDict>, job: Job) -> PyResult<(Settings, Work)> {
    let py = options.py();
    let (mut settings, mut threads) = (Settings { job, ..Settings::default() }, None);
    for (name, value) in options {
        let name = name.extract::<&str>()?;
        let given = Given { name, value: &value };
        match name {
            "connectivity" => {
                let neighbours = given.optional::<i64>("4 or 8")?.map(TryInto::try_into);
                settings.connectivity = neighbours.transpose().or_raise(py)?.unwrap_or_default();
            }
            "land" => settings.land = given.land()?,
            "metric" => {
                let metric = given.optional::<&str>("\"steps\" or \"euclidean\"")?;
                settings.metric = metric.map(str::parse).transpose().or_raise(py)?;
            }
            "cell_size" => settings.cell_size = given.cell_size()?,
            "crs" => settings.crs = given.crs()?,
            "between" => settings.between = given.between()?,
            "any_class" => settings.any_class = given.switch()?.unwrap_or(false),
            "wrap" => settings.wrap = given.switch()?,
            "band" => settings.band = given.optional("a whole number from 1")?,
            "threads" => threads = given.optional("a whole number from 1")?,
            _ => return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))),
        }
    }
    Ok((settings, Work::new(threads).or_raise(py)?))
}

/// An argument, with the name that errors call it by.
pub struct Given<'a, 'py> {
    pub name: &'a str,
    pub value: &'a Bound<'py, PyAny>,
}

impl<'a, 'py> Given<'a, 'py> {
    /// The value as a `T`, or an error that says what was `expected`.
    pub fn optional<T: FromPyObject<'a, 'py>>(&self, expected: &str) -> PyResult<Option<T>> {
        self.value.extract::<Option<T>>().map_err(|error| {
            let error: PyErr = error.into();
            let py = self.value.py();
            if error.is_instance_of::<PyOverflowError>(py)
                || error.is_instance_of::<PyValueError>(py)
            {
                PyValueError::new_err(self.must_be(expected))
            } else {
                PyTypeError::new_err(self.must_be(expected))
            }
        })
    }

    fn must_be(&self, expected: &str) -> String {
        format!("{} must be {expected}, not {:?}", self.name, self.value)
    }

    /// 0 and 1 will do too, but not any value that is true, since `"no"` is.
    fn switch(&self) -> PyResult<Option<bool>> {
        match self.value.extract::<u8>() {
            Ok(number @ 0..=1) => Ok(Some(number == 1)),
            _ => self.optional("True or False"),
        }
    }

    fn between(&self) -> PyResult<Between> {
        const EXPECTED: &str = "\"centres\" or \"edges\"";
        let Some(given) = self.optional::<&str>(EXPECTED)? else { return Ok(Between::default()) };
        let named = Between::NAMES.iter().find(|(word, _)| *word == given);
        named.map(|&(_, ends)| ends).ok_or_else(|| PyValueError::new_err(self.must_be(EXPECTED)))
    }

    fn cell_size(&self) -> PyResult<Option<CellSize>> {
        const EXPECTED: &str = "a number or (width, height)";
        let sides = if self.value.is_instance_of::<PyString>() || self.value.len().is_err() {
            self.optional(EXPECTED)?.map(|side| [side, side])
        } else {
            self.optional(EXPECTED)?
        };
        Ok(sides.map(|[width, height]| CellSize { width, height }))
    }

    /// The CRS objects of rasterio and pyproj print as text that names them.
    fn crs(&self) -> PyResult<Option<String>> {
        let prefix = if self.value.extract::<u32>().is_ok() { "EPSG:" } else { "" };
        Ok((!self.value.is_none()).then(|| format!("{prefix}{}", self.value)))
    }

    fn land(&self) -> PyResult<Land> {
        let py = self.value.py();
        if self.value.is_none() {
            return Ok(Land::default());
        }
        if let Ok(text) = self.value.extract::<&str>() {
            return text.parse().or_raise(py);
        }
        let entry = |entry: &Bound<PyAny>| match entry.extract::<&str>() {
            Ok(text) => text.parse().or_raise(py),
            Err(_) => number(entry).map(Listed::Value).map_err(|_| {
                PyTypeError::new_err(format!(
                    "land must be the values that are land, as a number, a list or text such as \
                     \"0.5..\", but it holds {entry:?}"
                ))
            }),
        };
        match self.value.try_iter() {
            Ok(entries) if !self.value.is_instance_of::<PyBytes>() => {
                entries.map(|each| entry(&each?)).collect()
            }
            _ => [entry(self.value)].into_iter().collect(),
        }
    }
}

/// An integer exactly, and any other number as a float.
pub fn number(value: &Bound<PyAny>) -> PyResult<Number> {
    value.extract().map(Number::Int).or_else(|_| value.extract().map(Number::Float))
}
