//! The native part of the Python package in `python/`, which imports it as `archipel._native`.
//!
//! It only translates: Python's values into settings and rows, and results and errors back.

mod array;
mod call;
mod costs;
mod errors;
mod line;
mod measures;
mod network;
mod options;
mod outputs;
mod shapes;
mod signals;
mod tiles;

use archipel_cli::Guarded;
use mimalloc::MiMalloc;
use pyo3::prelude::*;

/// It takes memory in huge pages and reuses it from call to call. With the system's allocator, page
/// faults are over a third of the time that labelling a busy map takes.
#[global_allocator]
static ALLOCATOR: Guarded<MiMalloc> = Guarded(MiMalloc);

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        call::KeptMap,
        costs::{corridors, distance_from},
        errors::MapWarning,
        line::Picture,
        measures::{bridge, diameter, distance, islands, label, links, path, path_lengths},
        network::network,
        shapes::Shapes,
        tiles::{Atlas, Gathered, Tiling, cut_labels, paint_runs, tile_runs},
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// The metres in the unit of a CRS, if it can be read and its unit is a length.
    #[pyfunction]
    fn metres_per_unit(crs: &str) -> Option<f64> {
        archipel_io::Georeference::new([0.0; 6], Some(crs)).metres_per_unit()
    }

    /// Runs the `archipel` command, and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| archipel_cli::run(arguments))
    }
}
