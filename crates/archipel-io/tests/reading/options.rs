use archipel::Between;
use archipel_io::{CellSize, MetricName};

use crate::*;

const PLAIN: &str = "1 0 1\n";
const PLACED: &str = "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 0 1\n";

fn path(crosses: bool, scenario: bool) -> Settings {
    Settings {
        job: request::PathLengths {
            cross: crosses.into(),
            is_scenario: scenario,
            ..Default::default()
        }
        .job()
        .unwrap(),
        ..Settings::default()
    }
}

#[test]
fn the_default_metric_follows_the_map_and_the_options() {
    let default = Settings::default;
    for (text, settings, unit) in [
        (PLAIN, default(), "steps"),
        (PLAIN, Settings { metric: Some(MetricName::Euclidean), ..default() }, "cells"),
        (PLAIN, Settings { between: Between::Edges, ..default() }, "cells"),
        (PLAIN, Settings { cell_size: "10,40".parse().ok(), ..default() }, "map units"),
        (PLAIN, path(false, true), "cells"),
        (PLAIN, path(true, true), "steps"),
        (PLAIN, Settings { metric: Some(MetricName::Steps), ..path(false, true) }, "steps"),
        (PLACED, default(), "map units"),
        (PLACED, Settings { crs: Some("EPSG:32633".into()), ..default() }, "m"),
        (PLACED, Settings { metric: Some(MetricName::Steps), ..default() }, "steps"),
        (PLACED, path(true, false), "steps"),
    ] {
        assert_eq!(open(text, &settings).unwrap().metric().unit(), unit, "{settings:?}");
    }
}

#[test]
fn wrong_calls_are_found_before_the_map_is_read() {
    let steps = || Settings { metric: Some(MetricName::Steps), ..Settings::default() };
    let size = |width| Some(CellSize::new(width, 1.0));
    for settings in [
        Settings { between: Between::Edges, ..steps() },
        Settings { cell_size: size(1.0), ..steps() },
        Settings { band: Some(0), ..steps() },
        Settings { crs: Some("EPSG:1".into()), ..steps() },
        Settings { crs: Some("+proj=none".into()), ..steps() },
        Settings { cell_size: size(0.0), ..Settings::default() },
        Settings { cell_size: size(f64::NAN), ..Settings::default() },
        Settings { cell_size: size(1.0), ..path(true, false) },
        Settings { metric: Some(MetricName::Euclidean), ..path(true, false) },
    ] {
        let error =
            Map::open(Input::path("no such file"), &settings, &Work::default()).err().unwrap();
        assert!(error.is_wrong_call(), "{settings:?}: {error}");
    }
}

#[test]
fn paths_see_all_land_as_one_class() {
    assert_eq!(open("1 2 3\n", &path(false, false)).unwrap().islands().count(), 1);
}
