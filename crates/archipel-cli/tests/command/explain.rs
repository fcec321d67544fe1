//! `archipel explain`.

use crate::run;

const TRAP: &str = "10001/00000/00000/00000/11001/";

fn methods(args: &str, map: &str, length: u32) -> Vec<String> {
    let records = run(args, map).json();
    let check = |record: &serde_json::Value| {
        assert_eq!([&record["length"], &record["engine_length"]], [length; 2]);
        assert!(record["cells_visited"].as_u64().unwrap() > 0 && record["seconds"].is_f64());
        record["method"].as_str().unwrap().to_owned()
    };
    records.as_array().unwrap().iter().map(check).collect()
}

#[test]
fn json_has_a_record_for_each_method() {
    assert_eq!(
        methods("explain bridge --json", TRAP, 2),
        ["per-island", "lockstep", "multi-source", "shoreline"]
    );
    assert_eq!(
        methods("explain diameter --json", "LLL/LLL/LWW/", 4),
        ["all-pairs", "every-cell", "bounds"]
    );
    assert_eq!(methods("explain bridge --method lockstep --json", TRAP, 2), ["lockstep"]);
}

#[test]
fn a_georeferenced_map_is_explained_in_steps() {
    let map = "ncols 4/nrows 1/xllcorner 0/yllcorner 0/cellsize 30/1 0 0 1/";
    assert_eq!(methods("explain bridge --json", map, 2).len(), 4);
}

#[test]
fn a_slow_method_is_skipped_with_its_estimate() {
    let ran = run("explain diameter", &("L".repeat(150) + "/").repeat(150));
    let row = |name| {
        ran.answer()
            .lines()
            .find(|line| line.starts_with(name))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
    };
    assert_eq!(row("every-cell")[1..4], ["skipped", "about", "5.1e8"]);
    assert_eq!([row("bounds")[1], row("engine")[1]], ["298"; 2]);
    assert!(ran.stderr.contains("--method every-cell"));
}

#[test]
fn off_a_terminal_the_frames_are_printed() {
    let ran = run("explain bridge --method multi-source --show", "1 0 0 0 1/");
    let frames: Vec<_> = ran.answer().lines().filter(|line| line.starts_with('│')).collect();
    assert_eq!(frames, ["│0 . . . 0 │", "│A 1 . 1 B │", "│A 1 2 1 B │", "│@ * * * @ │"]);
    assert!(!ran.stdout.contains('\x1b'));
}

/// Baekjoon 2206's first example, whose answer is 15 cells.
const WALLS: &str = "0100/1110/1000/0000/0111/0000/";

#[test]
fn a_path_has_its_own_methods_with_and_without_crossings() {
    let plain = methods("explain path --land 0 --from 1,3 --json", WALLS, 10);
    assert_eq!(plain, ["breadth-first", "dijkstra", "a-star"]);
    let crossing = methods("explain path --land 0 --cross 1 --json", WALLS, 14);
    assert_eq!(crossing, ["layered", "dijkstra", "a-star"]);
    assert!(run("explain path --land 0 --json", WALLS).json()[0]["length"].is_null());
}

#[test]
fn options_of_another_problem_are_refused() {
    for args in ["bridge --cross 1", "path --any-class", "path --cross 1 --method breadth-first"] {
        let ran = run(&format!("explain {args}"), "1 0 1/");
        assert!(ran.stdout.is_empty() && ran.stderr.contains("--"), "{}", ran.stderr);
    }
}

#[test]
fn frames_have_whole_numbers_a_legend_and_the_reason_for_stopping() {
    let ran = run("explain path --method breadth-first --show", "111111111111/");
    assert!(ran.answer().contains("  8  9 10 11 │"));
    assert!(ran.answer().starts_with("Letters: land.") && ran.answer().contains("It stops at"));
}
