//! Reading maps, through the public API.

mod binary;
mod damaged;
mod options;
mod queries;
mod text;
mod units;

use archipel::{Cell, Work};
use archipel_io::{Input, Job, Map, Request, Result, Settings, request};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

type Classes = Vec<Vec<i128>>;

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn open(bytes: impl AsRef<[u8]>, settings: &Settings) -> Result<Map> {
    Map::open(Input::reader(bytes.as_ref()), settings, &Work::default())
}

fn labelling(land: &str) -> Settings {
    let land = if land.is_empty() { Default::default() } else { land.parse().unwrap() };
    Settings { job: request::Label.job().unwrap(), land, ..Settings::default() }
}

/// Each cell's class, 0 off land.
fn classes(map: &Map) -> Classes {
    let (islands, grid) = (map.islands(), map.islands().grid());
    let class =
        |row, col| islands.island_at(Cell { row, col }).map_or(0, |island| islands.class(island));
    (0..grid.rows).map(|row| (0..grid.cols).map(|col| class(row, col)).collect()).collect()
}

/// The classes of a map read with `--land`, or without if `land` is empty.
#[track_caller]
fn read(bytes: impl AsRef<[u8]>, land: &str) -> Classes {
    match open(&bytes, &labelling(land)) {
        Ok(map) => classes(&map),
        Err(error) => panic!("{:.300?}: {error}", String::from_utf8_lossy(bytes.as_ref())),
    }
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>, settings: &Settings) -> String {
    match open(&bytes, settings) {
        Ok(map) => {
            panic!("{:?} was read as {:?}", String::from_utf8_lossy(bytes.as_ref()), classes(&map))
        }
        Err(error) => error.to_string(),
    }
}
