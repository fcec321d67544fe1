//! What every function does around its request: read the options and the map, without the lock.

use std::path::PathBuf;

use archipel::{RowSource, Work};
use archipel_io::{Georeference, Input, Job, Lengths, Map, Request, Settings};
use numpy::PyUntypedArray;
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyBytes, PyDict, PyString, PyTuple},
};

use crate::{
    array,
    errors::{self, OrRaise},
    options::{self, Options},
    signals::Signals,
    tiles::Gathered,
};

type Array<'py> = Bound<'py, PyUntypedArray>;

/// The `Georeference` of `_xarray.py`: transform, CRS and nodata.
pub type Place<'py> = (Option<[f64; 6]>, Option<String>, Option<Bound<'py, PyAny>>);

/// The keywords that a call on a kept map may add, since they leave its islands as they are.
const ADDABLE: &[&str] = &[
    "cost",
    "metric",
    "cell_size",
    "spacing",
    "planar",
    "between",
    "any_class",
    "same_class",
    "threads",
];

/// A map that has been read, and the call that it belongs to.
pub struct Call {
    pub map: Map,
    /// The shape as given, which the islands of an empty array do not keep.
    pub shape: Vec<usize>,
    signals: Signals,
}

/// A map that is kept for many calls: the inside of `archipel.Map`.
#[pyclass(frozen, module = "archipel._native")]
pub struct KeptMap {
    map: Map,
    shape: Vec<usize>,
}

#[pymethods]
impl KeptMap {
    #[new]
    fn new(source: &Bound<PyAny>, options: &Bound<PyDict>) -> PyResult<Self> {
        let Call { map, shape, .. } =
            Call::read(source, options, Job { needs_nodata: true, ..Job::default() })?;
        Ok(Self { map: map.with_work(map.work().unwatched()), shape })
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.shape)
    }

    #[getter]
    fn unit(&self) -> &str {
        self.map.metric().unit()
    }

    #[getter]
    fn count(&self) -> u32 {
        self.map.islands().count()
    }

    fn cell(&self, x: f64, y: f64) -> PyResult<(u32, u32)> {
        self.map.cell([x, y]).map(|cell| (cell.row, cell.col)).or_raise()
    }
}

impl KeptMap {
    /// The map for one call, which may add options to those that the map was read with.
    fn lend(&self, added: &Bound<PyDict>, job: Job) -> PyResult<Call> {
        let (signals, shape) = (Signals::new(), self.shape.clone());
        self.map.volume().map(|_| job.check_volume()).transpose().or_raise()?;
        if added.is_empty() && matches!(job.lengths, Lengths::AsAsked | Lengths::None) {
            let work = self.map.work().clone().watched_by(signals.clone());
            return Ok(Call { map: self.map.with_work(work), shape, signals });
        }
        for (name, _) in added.iter().filter(|(_, value)| !value.is_none()) {
            if !ADDABLE.contains(&name.extract()?) {
                return Err(PyTypeError::new_err(format!(
                    "a Map is read once, so its methods take no {name}=: give that to archipel.Map()"
                )));
            }
        }
        Options::parse(added, job)?.settings.check().or_raise()?;
        // The map's own options apply where they can.
        let job = Job { takes: Job::default().takes, ..job };
        let settings = Settings { job, ..self.map.frame().settings().clone() };
        let Options { settings, work } =
            Options { settings, work: self.map.work().clone() }.with(added)?;
        let map = self.map.with_work(work.watched_by(signals.clone()));
        Ok(Call { map: map.measured_as(&settings).or_raise()?, shape, signals })
    }
}

impl Call {
    /// Reads `source`, which is a `Source` of `_input.py`, for `request`.
    pub fn open(
        source: &Bound<PyAny>,
        options: &Bound<PyDict>,
        request: &impl Request,
    ) -> PyResult<Self> {
        let job = request.job().or_raise()?;
        match source.cast::<KeptMap>() {
            Ok(kept) => kept.get().lend(options, job),
            Err(_) => Self::read(source, options, job),
        }
    }

    /// Reads `source`, which is not a kept map.
    pub fn read(source: &Bound<PyAny>, options: &Bound<PyDict>, job: Job) -> PyResult<Self> {
        let call = Self::read_quietly(source, options, job)?;
        // Text starts with a header of ours, and the reader's notes are about that.
        if !source.is_instance_of::<PyBytes>() {
            errors::warn_of_notes(source.py(), call.map.notes())?;
        }
        Ok(call)
    }

    /// The same without warnings, for a part of a map.
    pub fn read_quietly(
        source: &Bound<PyAny>,
        options: &Bound<PyDict>,
        job: Job,
    ) -> PyResult<Self> {
        let (py, signals) = (source.py(), Signals::new());
        let Options { settings, work } = Options::parse(options, job)?;
        let reader = Reader { py, settings, work: work.watched_by(signals.clone()), signals };
        if let Ok(values) = source.cast() {
            reader.array(values, None, Place::default())
        } else if let Ok(gathered) = source.cast::<Gathered>() {
            let Gathered { runs, shape, place } = gathered.get();
            reader.rows(&mut runs.source(), shape.clone(), place.extract(py)?)
        } else if source.is_instance_of::<PyString>() {
            reader.input(Input::Path(source.extract::<PathBuf>()?), 0)
        } else if let Ok(text) = source.cast::<PyBytes>() {
            reader.input(Input::reader(text.as_bytes()), 1)
        } else {
            let (values, mask, place): (Array, Option<Array>, Place) = source.extract()?;
            reader.array(&values, mask.as_ref(), place)
        }
    }

    /// Runs a request with the interpreter lock released.
    pub fn answer<'a, R: Request<Answer<'a>: Send> + Sync>(
        &'a self,
        py: Python,
        request: &R,
    ) -> PyResult<R::Answer<'a>> {
        self.run(py, |map| Ok(request.run(map)?))
    }

    /// Runs any work on the map with the interpreter lock released.
    pub fn run<'a, T: Send>(
        &'a self,
        py: Python,
        measure: impl FnOnce(&'a Map) -> archipel::Result<T> + Send,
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
        let shape = map.shape().into_iter().map(|side| side as usize).collect();
        Ok(Call { map, shape, signals })
    }

    fn array(self, values: &Array, mask: Option<&Array>, place: Place) -> PyResult<Call> {
        let nodata = place.2.as_ref().map(options::number).transpose()?;
        let mut rows = array::source(values, mask, nodata, &self.settings, &self.work)?;
        let given = vec![rows.rows().unwrap_or(0) as usize, rows.cols()];
        self.rows(&mut rows, given, place)
    }

    fn rows(
        self,
        rows: &mut dyn RowSource,
        given: Vec<usize>,
        (transform, crs, _): Place,
    ) -> PyResult<Call> {
        let Self { py, settings, work, signals } = self;
        let settings = Settings { band: None, page: None, ..settings };
        let map = detached(py, &signals, || {
            let georeference =
                transform.map(|transform| Georeference::new(transform, crs.as_deref()));
            Ok(Map::from_source(rows, georeference, &settings, &work)?)
        })?;
        let shape =
            map.volume().map_or(given, |volume| volume.shape().map(|side| side as usize).into());
        Ok(Call { map, shape, signals })
    }
}

fn detached<T: Send>(
    py: Python,
    signals: &Signals,
    task: impl FnOnce() -> archipel::Result<T> + Send,
) -> PyResult<T> {
    let result = py.detach(task);
    signals.raised(py).map_or_else(|| result.or_raise(), Err)
}
