//! Exit statuses, and which stream gets what.

use std::io::{BufRead, BufReader, Write};

use crate::{checkerboard, run, start};

const COMMANDS: [&str; 9] = [
    "label",
    "bridge",
    "diameter",
    "islands",
    "links",
    "distance",
    "path",
    "explain",
    "completions",
];

#[test]
fn a_wrong_call_ends_with_2_and_names_the_option() {
    for (args, cause) in [
        ("", "Usage"),
        ("tunnel", "tunnel"),
        ("label --connectivity 6", "--connectivity"),
        ("label --threads 0", "--threads"),
        ("label --land forest", "forest"),
        ("label -o labels.bmp", ".npy"),
        ("bridge --metric steps --between edges", "--between"),
        ("bridge --metric steps --cell-size 2", "--cell-size"),
        ("bridge --cell-size 0", "cell size"),
        ("bridge --cell-size -1", "cell size"),
        ("bridge --cell-size 1,2,3", "--cell-size"),
        ("bridge --draw bridge.jpg", ".png"),
        ("islands --json --wkt", "--wkt"),
        ("links", "--within"),
        ("links --within 2 --spanning", "--spanning"),
        ("links --within -1", "-1"),
        ("distance", "--output"),
        ("path --from 1", "ROW,COL"),
        ("path --from -1,0", "-1"),
        ("path --cross 1 --metric euclidean", "--cross"),
        ("explain bridge --method bounds", "lockstep"),
        ("explain bridge --metric euclidean", "steps"),
        ("explain bridge --draw fronts.mp4", ".gif"),
    ] {
        run(args, "1 0 1/").fails(2, cause);
    }
}

#[test]
fn input_that_cannot_be_used_ends_with_1() {
    run("label missing.txt", "").fails(1, "missing.txt");
    run("distance -o distance.npy", "0 0 0/").fails(1, "no land");
    run("bridge -o bridge.geojson", "1 0 1/").fails(1, "WKT");
}

#[test]
fn no_answer_is_an_answer() {
    let one_island = run("bridge", "1 1 0/");
    assert_eq!(one_island.answer(), "0");
    assert!(one_island.stderr.contains("1 island"), "{}", one_island.stderr);
    for args in ["bridge --json", "diameter --json", "path --json"] {
        assert_eq!(run(args, "0 0 0/").answer(), "null");
    }
}

#[test]
fn quiet_silences_notes_but_not_errors() {
    assert!(run("bridge --cell-size 2", "1 0 1/").stderr.contains("Bridge: 4"));
    let quiet = run("bridge - --quiet", "2 2/1 0/0 1/");
    assert_eq!((quiet.answer(), &*quiet.stderr), ("1", ""));
    run("bridge --quiet", "").fails(1, "error");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = start(".".as_ref(), "islands");
    child.stdin.take().unwrap().write_all(checkerboard(200).replace('/', "\n").as_bytes()).unwrap();
    let heading = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(heading.starts_with("island,class,"));
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn every_command_has_an_example_in_its_help() {
    for command in COMMANDS {
        let help = run(&format!("{command} --help"), "");
        let (_, examples) = help.answer().split_once("Example").unwrap();
        assert!(examples.contains(&format!("archipel {command}")), "{command}");
    }
}

#[test]
fn completions_know_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run(&format!("completions {shell}"), "");
        assert!(
            COMMANDS.iter().chain(&["cell-size"]).all(|word| script.answer().contains(word)),
            "{shell}"
        );
    }
}
