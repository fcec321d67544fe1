//! The textbook methods against the engine.

use archipel::textbook::{Answer, Frame, Method, Question};
use archipel::{GapRule, Metric, bridge, diameter};
use archipel_testkit::strategies::{config, maps};
use archipel_testkit::{Map, shapes};
use proptest::prelude::*;

fn is_unbroken(map: &Map, answer: &Answer) -> bool {
    answer.route.windows(2).all(|pair| map.neighbours(pair[0]).any(|cell| cell == pair[1]))
}

fn visits(method: Method, map: &Map) -> u64 {
    method.run(&map.islands(1), Question::default(), None).unwrap().cells_visited
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_bridge_method_agrees_with_the_engine(map in maps(14), any_class: bool) {
        let islands = map.islands(1);
        let rule = GapRule { any_class, ..GapRule::default() };
        // The engine refuses a map whose islands are all of different classes.
        let expected = bridge(&islands, &Metric::Steps, rule).ok().flatten().map(|bridge| bridge.length as u32);
        for method in Method::BRIDGE {
            let answer = method.run(&islands, Question { any_class, ..Question::default() }, None)?.answer;
            prop_assert_eq!(answer.as_ref().map(|answer| answer.length), expected, "{:?}", method);
            let Some(answer) = answer else { continue };
            let [from, to] = [answer.route[0], answer.route[answer.length as usize + 1]];
            prop_assert_eq!(answer.route.len(), answer.length as usize + 2);
            prop_assert!(is_unbroken(&map, &answer));
            prop_assert!(map.at(from) != 0 && map.at(to) != 0 && (any_class || map.at(from) == map.at(to)));
            prop_assert_ne!(islands.island_at(from), islands.island_at(to));
        }
    }

    #[test]
    fn every_diameter_method_agrees_with_the_engine(map in maps(8)) {
        let islands = map.islands(1);
        let expected = diameter(&islands, &Metric::Steps)?.map(|longest| longest.length as u32);
        for method in Method::DIAMETER {
            if method.estimate_visits(&islands, Question::default())? > 1e5 {
                continue;
            }
            let answer = method.run(&islands, Question::default(), None)?.answer;
            prop_assert_eq!(answer.as_ref().map(|answer| answer.length), expected, "{:?}", method);
            let Some(answer) = answer else { continue };
            prop_assert_eq!(answer.route.len(), answer.length as usize + 1);
            prop_assert!(is_unbroken(&map, &answer));
            prop_assert!(answer.route.iter().all(|&cell| map.at(cell) == map.at(answer.route[0])));
        }
    }
}

#[test]
fn a_cell_counts_once_for_each_search_that_reaches_it() {
    let map = Map::drawn("1110010000");
    let numbering = 4;
    assert_eq!(visits(Method::PerIsland, &map), numbering + 6 + 7);
    assert_eq!(visits(Method::Lockstep, &map), numbering + 8);
    assert_eq!(visits(Method::MultiSource, &map), numbering + 10);
    assert_eq!(visits(Method::Shoreline, &map), numbering + 6);
    assert_eq!(visits(Method::EveryCell, &map), 3 * 3 + 1);
    assert_eq!(visits(Method::AllPairs, &map), (1 + 2 + 3 + 3) + (1 + 3 + 3) + (1 + 3) + 1);
}

#[test]
fn frames_are_the_levels_of_each_search() {
    let map = shapes::ring(12);
    for method in [Method::EveryCell, Method::Bounds] {
        let (mut shown, mut last) = (0, (0, 0, Vec::new()));
        let mut viewer = |frame: Frame| {
            let (search, level, before) = &last;
            if frame.level == 0 {
                assert_eq!((frame.search, frame.cells.len()), (search + 1, 1));
            } else {
                assert_eq!((frame.search, frame.level), (*search, level + 1));
                assert!(
                    frame
                        .cells
                        .iter()
                        .all(|visit| map.neighbours(visit.cell).any(|near| before.contains(&near)))
                );
            }
            shown += frame.cells.len() as u64;
            last =
                (frame.search, frame.level, frame.cells.iter().map(|visit| visit.cell).collect());
        };
        let outcome = method.run(&map.islands(1), Question::default(), Some(&mut viewer)).unwrap();
        assert_eq!(shown, outcome.cells_visited);
    }
}

#[test]
fn estimates_are_of_the_right_size() {
    let map = shapes::blobs(20, 20, 30, 1, 7);
    for method in [Method::PerIsland, Method::MultiSource, Method::AllPairs, Method::EveryCell] {
        let ratio = method.estimate_visits(&map.islands(1), Question::default()).unwrap()
            / visits(method, &map) as f64;
        assert!((0.3..3.0).contains(&ratio), "{method:?}: {ratio}");
    }
}

#[test]
fn the_maps_that_break_the_shortcuts_get_their_right_answers() {
    let check = |methods: &[Method], picture, length| {
        for method in methods {
            let outcome =
                method.run(&Map::drawn(picture).islands(1), Question::default(), None).unwrap();
            assert_eq!(outcome.answer.unwrap().length, length, "{method:?} on {picture}");
        }
    };
    check(&Method::BRIDGE, "10001001", 2);
    check(&Method::BRIDGE, "10001/00000/00000/00000/11001", 2);
    check(&Method::DIAMETER, "LLL/LLW", 3);
    check(&Method::DIAMETER, "WLLL/LLLL", 4);
    check(&Method::DIAMETER, "LLLWLLLL/LLLWWWWL", 4);
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_path_method_agrees_with_the_engine(map in maps(10), picks in any::<[u16; 2]>(), cross in prop_oneof![Just(0), 0..4u64, Just(u64::MAX)]) {
        let (islands, cells) = (map.islands(1), Vec::from_iter(map.cells()));
        let ends @ [from, to] = picks.map(|pick| cells[usize::from(pick) % cells.len()]);
        let right = archipel::path(&islands, &archipel::Metric::Steps, from, to, cross)?.map(|walk| walk.length as u32);
        for method in if cross == 0 { Method::PATH } else { Method::CROSSING } {
            let question = Question { ends: Some(ends), cross, ..Question::default() };
            let answer = method.run(&islands, question, None)?.answer;
            prop_assert_eq!(answer.as_ref().map(|answer| answer.length), right);
            if let Some(Answer { route, .. }) = answer {
                archipel_testkit::crossings::check_crossing(&map, &route, ends, cross as usize).unwrap();
            }
        }
    }
}

#[test]
fn on_open_land_a_star_visits_only_its_path() {
    let map = Map::from_fn(9, 9, |_, _| 1);
    assert_eq!(Method::PATH.map(|method| visits(method, &map)), [81, 81, 17]);
}
