//! Paths against the lengths published with the MovingAI benchmarks (N. Sturtevant, 2012).

use archipel::{Work, path_lengths};
use archipel_io::{Input, Map, Queries, Request, Settings, request};

#[test]
fn every_published_length_is_matched() {
    let Some(data) = archipel_testkit::outside_data() else { return };
    let mut checked = 0;
    for entry in std::fs::read_dir(data.join("movingai")).unwrap() {
        let scenario = entry.unwrap().path();
        if scenario.extension().is_none_or(|extension| extension != "scen") {
            continue;
        }
        let job = request::PathLengths { is_scenario: true, ..Default::default() }.job().unwrap();
        let settings = Settings { job, ..Settings::default() };
        let map = Map::open(Input::path(scenario.with_extension("")), &settings, &Work::default())
            .unwrap();
        let queries = Queries::read(Input::path(&scenario)).unwrap();
        let lengths = path_lengths(map.islands(), map.metric(), &queries.pairs, 0).unwrap();

        let text = std::fs::read_to_string(&scenario).unwrap();
        let last_fields = text.lines().skip(1).filter_map(|line| line.split_whitespace().last());
        let published: Vec<f64> = last_fields.map(|field| field.parse().unwrap()).collect();
        assert_eq!(lengths.len(), published.len());
        for ((length, published), ends) in lengths.iter().zip(published).zip(queries.pairs) {
            // They are printed to six digits.
            assert!(
                (length - published).abs() <= 0.0051,
                "{scenario:?} {ends:?}: {length}, not {published}"
            );
            checked += 1;
        }
    }
    assert!(checked > 0, "no scenario was found");
}
