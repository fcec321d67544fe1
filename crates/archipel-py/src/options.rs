//! Python's keywords as the engine's settings.

use archipel::{Between, Land, Listed, Number, Work};
use archipel_io::{CellSize, Job, MetricName, Quantity, Settings};
use pyo3::{
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    types::{PyBytes, PyDict},
};

use crate::errors::OrRaise;

/// What the keywords that the functions share ask for.
pub struct Options {
    pub settings: Settings,
    pub work: Work,
}

impl Options {
    pub fn parse(keywords: &Bound<PyDict>, job: Job) -> PyResult<Self> {
        Self { settings: Settings { job, ..Settings::default() }, work: Work::default() }
            .with(keywords)
    }

    /// These options, with `keywords` added.
    pub fn with(mut self, keywords: &Bound<PyDict>) -> PyResult<Self> {
        const FROM_ONE: &str = "a whole number from 1";
        let (settings, mut sizes) = (&mut self.settings, 0);
        for (name, value) in keywords {
            let name = name.extract::<&str>()?;
            let given = Given { name, value: &value };
            match name {
                "connectivity" => {
                    let count = given.optional("4 or 8, or in a volume 6 or 26")?;
                    *settings = std::mem::take(settings).with_neighbours(count);
                }
                "land" => set(&mut settings.land, given.land()?),
                "metric" => set(&mut settings.metric, given.word(&MetricName::NAMES)?.map(Some)),
                "cell_size" | "spacing" => {
                    sizes += usize::from(!value.is_none());
                    set(&mut settings.cell_size, given.cell_size()?.map(Some));
                }
                "crs" => set(&mut settings.crs, given.crs()?.map(Some)),
                "cost" => set(&mut settings.cost, crate::costs::spec(&value, keywords)?.map(Some)),
                "planar" => set(&mut settings.planar, given.switch()?),
                "between" => set(&mut settings.between, given.word(&Between::NAMES)?),
                "any_class" => set(&mut settings.any_class, given.switch()?),
                "same_class" => set(&mut settings.same_class, given.switch()?),
                "objects" => set(&mut settings.objects, given.switch()?),
                "min_area" => set(&mut settings.min_area, given.quantity()?.map(Some)),
                "min_volume" => set(&mut settings.min_volume, given.quantity()?.map(Some)),
                "clearance" => set(&mut settings.clearance, given.quantity()?.map(Some)),
                "wrap" => set(&mut settings.wrap, given.switch()?.map(Some)),
                "band" => set(&mut settings.band, given.optional(FROM_ONE)?.map(Some)),
                "page" => set(&mut settings.page, given.optional(FROM_ONE)?.map(Some)),
                "volume" => set(&mut settings.volume, given.switch()?),
                "threads" => {
                    let work = given.optional(FROM_ONE)?.map(|count| Work::new(Some(count)));
                    set(&mut self.work, work.transpose().or_raise()?);
                }
                _ => {
                    return Err(PyTypeError::new_err(format!(
                        "unexpected keyword argument '{name}'"
                    )));
                }
            }
        }
        if sizes > 1 {
            return Err(PyValueError::new_err(
                "cell_size= and spacing= say the same: give only one",
            ));
        }
        Ok(self)
    }
}

/// `None` is the same as leaving a keyword out.
fn set<T>(setting: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *setting = given;
    }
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
    pub fn switch(&self) -> PyResult<Option<bool>> {
        match self.value.extract::<u8>() {
            Ok(number @ 0..=1) => Ok(Some(number == 1)),
            _ => self.optional("True or False"),
        }
    }

    /// What one of these words stands for.
    pub fn word<T: Copy>(&self, words: &[(&str, T)]) -> PyResult<Option<T>> {
        let expected =
            || words.iter().map(|(word, _)| format!("{word:?}")).collect::<Vec<_>>().join(" or ");
        let Ok(given) = self.value.extract::<Option<&str>>() else {
            return Err(PyTypeError::new_err(self.must_be(&expected())));
        };
        let meaning =
            |given| words.iter().find(|(word, _)| *word == given).map(|&(_, meaning)| meaning);
        given
            .map(|given| {
                meaning(given).ok_or_else(|| PyValueError::new_err(self.must_be(&expected())))
            })
            .transpose()
    }

    /// A bare number, or text with a unit.
    pub fn quantity<const POWER: i32>(&self) -> PyResult<Option<Quantity<POWER>>> {
        match self.value.extract::<&str>() {
            Ok(text) => text.parse().map(Some).or_raise(),
            Err(_) => {
                Ok(self.optional::<f64>("a number, or text with a unit")?.map(Quantity::from))
            }
        }
    }

    /// `cell_size` starts with the width, and `spacing` ends with it.
    fn cell_size(&self) -> PyResult<Option<CellSize>> {
        let is_spacing = self.name == "spacing";
        let expected = match is_spacing {
            true => "a number, (height, width) or (depth, height, width)",
            false => "a number, (width, height), (width, height, depth) or text such as \"30m\"",
        };
        let mut sides: Vec<f64> = match self.value.extract::<&str>() {
            Ok(text) if !is_spacing => return text.parse().map(Some).or_raise(),
            Err(_) if self.value.len().is_ok() => self.optional(expected)?.unwrap_or_default(),
            _ if self.value.is_none() => return Ok(None),
            _ => self.optional(expected)?.map_or(Vec::new(), |side| vec![side; 3]),
        };
        if is_spacing {
            sides.reverse();
        }
        match sides[..] {
            [width, height] => Ok(Some(CellSize::new(width, height))),
            [width, height, depth] => {
                Ok(Some(CellSize { depth: Some(depth), ..CellSize::new(width, height) }))
            }
            _ => Err(PyValueError::new_err(self.must_be(expected))),
        }
    }

    /// The CRS objects of rasterio and pyproj print as text that names them.
    fn crs(&self) -> PyResult<Option<String>> {
        let prefix = if self.value.extract::<u32>().is_ok() { "EPSG:" } else { "" };
        Ok((!self.value.is_none()).then(|| format!("{prefix}{}", self.value)))
    }

    fn land(&self) -> PyResult<Option<Land>> {
        if self.value.is_none() {
            return Ok(None);
        }
        if let Ok(text) = self.value.extract::<&str>() {
            return text.parse().map(Some).or_raise();
        }
        let entry = |entry: &Bound<PyAny>| match entry.extract::<&str>() {
            Ok(text) => text.parse().or_raise(),
            Err(_) => number(entry).map(Listed::Value).map_err(|_| {
                PyTypeError::new_err(format!(
                    "land must be the values that are land, as a number, a list or text such as \
                     \"0.5..\", but it holds {entry:?}"
                ))
            }),
        };
        let land: PyResult<Land> = match self.value.try_iter() {
            Ok(entries) if !self.value.is_instance_of::<PyBytes>() => {
                entries.map(|each| entry(&each?)).collect()
            }
            _ => [entry(self.value)].into_iter().collect(),
        };
        land.map(Some)
    }
}

/// An integer exactly, and any other number as a float.
pub fn number(value: &Bound<PyAny>) -> PyResult<Number> {
    value.extract().map(Number::Int).or_else(|_| value.extract().map(Number::Float))
}
