//! What Archipel's tests compare it with: references written straight from the definitions,
//! checkers for witnesses, and maps, both named and random.

pub mod costs;
pub mod crossings;
pub mod distances;
pub mod gaps;
mod map;
pub mod network;
pub mod projections;
pub mod shapes;
pub mod sight;
pub mod strategies;
pub mod volumes;
pub mod walks;

pub use map::Map;

/// The folder of outside test files, from `ARCHIPEL_TEST_DATA`. Without it, says that the calling
/// test is skipped.
pub fn outside_data() -> Option<std::path::PathBuf> {
    use std::io::Write;

    let folder = std::env::var_os("ARCHIPEL_TEST_DATA");
    if folder.is_none() {
        // Written directly, since the test runner hides what a passing test prints.
        let test = std::thread::current();
        let name = test.name().unwrap_or("a test");
        let _ = writeln!(std::io::stderr(), "skipped {name}: ARCHIPEL_TEST_DATA is not set");
    }
    folder.map(Into::into)
}
