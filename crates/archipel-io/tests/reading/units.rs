use archipel::{ArraySource, Values, bridge, island_table};
use archipel_io::Georeference;

use crate::*;

/// Two islands, two columns apart in one row.
fn placed(transform: [f64; 6], crs: Option<&str>, settings: &Settings) -> Result<Map> {
    let mut source = ArraySource::new(Values::U8(&[1, 0, 1, 0]), 4)?;
    Map::from_source(
        &mut source,
        Some(Georeference::new(transform, crs)),
        settings,
        &Work::default(),
    )
}

fn gap(transform: [f64; 6], crs: &str) -> (f64, String) {
    let map = placed(transform, Some(crs), &Settings::default()).unwrap();
    let bridge = bridge(map.islands(), map.metric(), map.gap_rule()).unwrap().unwrap();
    (bridge.length, map.metric().unit().into())
}

const THIRTY: [f64; 6] = [30.0, 0.0, 500_000.0, 0.0, -30.0, 15.0];
const TENTH: [f64; 6] = [0.1, 0.0, 5.0, 0.0, -0.1, 0.05];

#[test]
fn a_projected_map_keeps_its_own_unit() {
    assert_eq!(gap(THIRTY, "epsg:32633"), (60.0, "m".into()));
    assert_eq!(gap(THIRTY, "urn:ogc:def:crs:EPSG::2263"), (60.0, "us-ft".into()));
    assert_eq!(
        gap(THIRTY, "+proj=laea +lat_0=52 +lon_0=10 +x_0=500000000 +ellps=GRS80 +units=km"),
        (60.0, "km".into())
    );
    assert_eq!(gap([3.0, 8.0, 0.0, 4.0, -6.0, 0.0], "32633").0, 10.0);
}

#[test]
fn angles_and_mercator_are_measured_on_the_ellipsoid() {
    // The equator is a circle of WGS 84's radius.
    let on_equator = 6_378_137.0 * 0.2f64.to_radians();
    assert!((gap(TENTH, "EPSG:4326").0 / on_equator - 1.0).abs() < 1e-7);
    // Web Mercator stretches the parallel at 60° twofold, and the ellipsoid's is longer than the sphere's.
    let y = 6_378_137.0 * 75f64.to_radians().tan().ln();
    let at_sixty = 30.0 / (1.0 - 0.006_694_379_990_14 * 0.75f64).sqrt();
    let (length, unit) = gap([30.0, 0.0, 0.0, 0.0, -30.0, y + 15.0], "EPSG:3857");
    assert!((length / at_sixty - 1.0).abs() < 1e-7 && unit == "m", "{length}");
}

#[test]
fn what_cannot_be_measured_is_refused_but_can_be_labelled() {
    for (transform, crs, cause) in [
        (TENTH, None, "look like degrees"),
        (TENTH, Some("nonsense"), "can't be read"),
        ([30.0, 5.0, 0.0, 0.0, -30.0, 0.0], Some("EPSG:32633"), "sheared"),
        ([0.3, 0.4, 0.0, 0.4, -0.3, 0.0], Some("EPSG:4326"), "rotated"),
        ([0.0, 0.1, 0.0, 0.1, 0.0, 0.0], Some("EPSG:4326"), "transpose"),
        ([0.0, 0.0, 0.0, 0.0, -30.0, 0.0], None, "broken"),
        ([1.0, 0.0, 0.0, 0.0, -1.0, 500.0], Some("EPSG:4326"), "beyond the pole"),
    ] {
        let error = placed(transform, crs, &Settings::default()).err().unwrap();
        assert!(error.to_string().contains(cause) && !error.is_wrong_call(), "{error}");
        assert!(placed(transform, crs, &labelling("")).is_ok());
        assert!(
            placed(
                transform,
                crs,
                &Settings { cell_size: "5".parse().ok(), ..Settings::default() }
            )
            .is_ok()
        );
    }
}

#[test]
fn crs_supplies_a_missing_system_only() {
    let given = |crs: &str| Settings { crs: Some(crs.into()), ..Settings::default() };
    assert_eq!(placed(TENTH, None, &given("EPSG:4326")).unwrap().metric().unit(), "m");
    assert!(placed(THIRTY, Some("EPSG:32633"), &given("+proj=utm +zone=33 +datum=WGS84")).is_ok());
    assert!(placed(THIRTY, Some("EPSG:32633"), &given("EPSG:32634")).is_err());
    assert!(placed(TENTH, Some("EPSG:4326"), &given("EPSG:32633")).is_err());
    assert!(refusal("1 0 1", &given("EPSG:4326")).contains("--cell-size"));
}

#[test]
fn a_map_of_all_longitudes_wraps() {
    let wraps = |width, wrap| {
        let settings = Settings { wrap, ..Settings::default() };
        placed([width, 0.0, -180.0, 0.0, -1.0, 0.0], Some("EPSG:4326"), &settings)
            .unwrap()
            .islands()
            .grid()
            .wrap
    };
    assert!(wraps(90.0, None) && wraps(89.999_99, None) && wraps(80.0, Some(true)));
    assert!(!wraps(90.0, Some(false)) && !wraps(80.0, None));
}

#[test]
fn tables_gain_the_coordinates_of_their_cells() {
    let map = placed(THIRTY, Some("EPSG:32633"), &Settings::default()).unwrap();
    let table =
        map.with_coordinates(island_table(map.islands(), map.metric(), map.gap_rule()).unwrap());
    assert_eq!(table.floats("centroid_x").unwrap(), [500_015.0, 500_075.0]);
    assert_eq!(table.floats("to_x").unwrap(), [500_075.0, 500_015.0]);
    assert_eq!(table.floats("from_y").unwrap(), [0.0, 0.0]);
}

#[test]
fn a_datum_of_unknown_position_is_converted_with_a_doubt() {
    let note = |crs| Georeference::new(THIRTY, Some(crs)).lon_lat().unwrap().note();
    assert!(note("+proj=utm +zone=33 +ellps=bessel").is_some());
    assert!(note("EPSG:5174").is_none());
}
