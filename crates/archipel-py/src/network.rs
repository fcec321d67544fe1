//! The native side of `_network.py`, which has the documentation.

use archipel::Opt;
use archipel_io::request::{self, NetworkRows};
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyDict};

use crate::{call::Call, errors::OrRaise, measures::listing, options::Given};

/// The table that `rows` names. With any other name it only checks the call.
#[pyfunction]
pub fn network<'py>(
    source: &Bound<'py, PyAny>,
    options: &Bound<PyDict>,
    dispersal: &Bound<PyAny>,
    probability: &Bound<PyAny>,
    rows: &str,
    within: &Bound<PyAny>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let length = |name, value| {
        let missing = || PyTypeError::new_err(format!("{name}= must be a distance, not None"));
        Given { name, value }.quantity()?.ok_or_else(missing)
    };
    let probability = Given { name: "probability", value: probability }.optional("a number")?;
    let dispersal = length("dispersal", dispersal)?;
    let request = |rows| request::Network { dispersal, probability, rows };
    let rows = match rows {
        "islands" => NetworkRows::Islands,
        "summary" => NetworkRows::Summary,
        "links" => NetworkRows::Links,
        "bridges" => NetworkRows::Bridges(length("within", within)?),
        _ => {
            let call = Call::open(source, options, &request(NetworkRows::Links))?;
            return call.map.gap_size(dispersal, Opt::Dispersal).map(|_| None).or_raise();
        }
    };
    listing(source, options, &request(rows)).map(Some)
}
