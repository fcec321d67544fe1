//! What every function does around its measure: read the options and the map, without the lock.

use std::path::PathBuf;

use archipel::Work;
use archipel_io::{Georeference, Input, Job, Map, Settings};
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyDict, PyString},
};

use crate::{
    array::NumpySource,
    errors::{self, OrRaise},
    options,
    signals::Signals,
};

type Array<'py> = Bound<'py, PyUntypedArray>;

/// The `Georeference` of `_xarray.py`: transform, CRS and nodata.
pub type Place<'py> = (Option<[f64; 6]>, Option<String>, Option<Bound<'py, PyAny>>);

/// A map that has been read, and the call that it belongs to.
pub struct Call {
    pub map: Map,
    /// Rows and columns as given, which the islands of an empty array do not keep.
    pub shape: [usize; 2],
    signals: Signals,
}

impl Call {
    /// Reads `source`, which is a `Source` of `_input.py`.
    pub fn open(source: &Bound<PyAny>, options: &Bound<PyDict>, job: Job) -> PyResult<Self> {
        let (py, signals) = (source.py(), Signals::new());
        let (settings, work) = options::parse(options, job)?;
        let reader = Reader { py, settings, work: work.watched_by(signals.clone()), signals };
        let call = if let Ok(values) = source.cast() {
            reader.array(values, None, Place::default())
        } else if source.is_instance_of::<PyString>() {
            reader.input(Input::Path(source.extract::<PathBuf>()?), 0)
        } else if let Ok(text) = source.cast::<PyBytes>() {
            // The first line is a header of ours. The reader's notes are about that.
            return reader.input(Input::reader(text.as_bytes()), 1);
        } else {
            let (values, mask, place): (Array, Option<Array>, Place) = source.extract()?;
            reader.array(&values, mask.as_ref(), place)
        }?;
        errors::warn_of_notes(py, call.map.notes())?;
        Ok(call)
    }

    /// Runs a measure with the interpreter lock released.
    pub fn run<T: Send>(
        &self,
        py: Python,
        measure: impl FnOnce(&Map) -> archipel::Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, &self.signals, || measure(&self.map))
    }
}

struct Reader<'py> {
    py: Python<'py>,
    settings: Settings,
    work: Work,
    signals: Signals,
}

impl Reader<'_> {
    /// Errors count lines from the one after `added_lines`.
    fn input(self, input: Input, added_lines: u64) -> PyResult<Call> {
        let Self { py, settings, work, signals } = self;
        let map = detached(py, &signals, || {
            Map::open(input, &settings, &work).map_err(|mut error| {
                if let archipel_io::Error::Text { line, .. } = &mut error {
                    *line -= added_lines;
                }
                error.into()
            })
        })?;
        let grid = map.islands().grid();
        Ok(Call { map, shape: [grid.rows as usize, grid.cols as usize], signals })
    }

    fn array(self, values: &Array, mask: Option<&Array>, place: Place) -> PyResult<Call> {
        let Self { py, settings, work, signals } = self;
        let (transform, crs, nodata) = place;
        let nodata = nodata.as_ref().map(options::number).transpose()?;
        let mut rows = NumpySource::new(values, mask, nodata)?;
        let map = detached(py, &signals, || {
            let georeference =
                transform.map(|transform| Georeference::new(transform, crs.as_deref()));
            Ok(Map::from_source(&mut rows, georeference, &settings, &work)?)
        })?;
        Ok(Call { map, shape: [values.shape()[0], values.shape()[1]], signals })
    }
}

fn detached<T: Send>(
    py: Python,
    signals: &Signals,
    task: impl FnOnce() -> archipel::Result<T> + Send,
) -> PyResult<T> {
    let result = py.detach(task);
    signals.raised(py).map_or_else(|| result.or_raise(py), Err)
}
