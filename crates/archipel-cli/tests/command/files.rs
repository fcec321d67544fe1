//! Output files appear whole or not at all, and never in an input's place.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::run_in;

const MAP: &str = "1,0,1\n";

fn folder_with_map() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.csv"), MAP).unwrap();
    folder
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn rasters_hold_the_cells_in_order() {
    let folder = folder_with_map();
    let last_cells = |name| {
        let bytes = fs::read(folder.path().join(name)).unwrap();
        assert!(bytes.starts_with(b"\x93NUMPY"));
        bytes[bytes.len() - 12..]
            .as_chunks()
            .0
            .iter()
            .map(|&cell| u32::from_ne_bytes(cell))
            .collect::<Vec<_>>()
    };
    assert_eq!(run_in(folder.path(), "label map.csv -o labels.NPY", "").answer(), "2");
    assert_eq!(last_cells("labels.NPY"), [1, 0, 2]);
    assert_eq!(
        run_in(folder.path(), "distance map.csv -o far.npy --nearest near.npy", "").answer(),
        ""
    );
    assert_eq!([last_cells("far.npy"), last_cells("near.npy")], [[0, 1, 0], [1, 1, 2]]);
    assert_eq!(names(folder.path()), ["far.npy", "labels.NPY", "map.csv", "near.npy"]);
}

#[test]
fn a_failure_leaves_an_older_file_whole_and_nothing_else() {
    let folder = folder_with_map();
    fs::write(folder.path().join("old.npy"), "older").unwrap();
    run_in(folder.path(), "label -o old.npy --draw new.png", "1 0 1/1 0/1 0 1/").fails(1, "line 2");
    run_in(folder.path(), "distance -o old.npy --nearest new.tif", "0 0 0/").fails(1, "no land");
    run_in(folder.path(), "links --spanning --conefor new", "1 0 2/").fails(1, "--any-class");
    assert_eq!(fs::read_to_string(folder.path().join("old.npy")).unwrap(), "older");
    assert_eq!(names(folder.path()), ["map.csv", "old.npy"]);
}

#[test]
fn paths_are_checked_before_the_map_is_read() {
    let folder = folder_with_map();
    fs::create_dir(folder.path().join("folder.npy")).unwrap();
    run_in(folder.path(), "label -o missing/labels.npy", "").fails(1, "missing/labels.npy");
    run_in(folder.path(), "label -o folder.npy", "").fails(2, "not an ordinary file");
    run_in(folder.path(), "distance -o both.npy --nearest ./both.npy", "").fails(2, "two outputs");
    run_in(folder.path(), "links --spanning --conefor map.csv", "").fails(1, "map.csv");
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::*;
    use crate::start;

    #[test]
    fn the_input_is_never_replaced_under_any_name() {
        let folder = folder_with_map();
        let map = folder.path().join("map.csv");
        symlink(&map, folder.path().join("soft.csv")).unwrap();
        fs::hard_link(&map, folder.path().join("hard.csv")).unwrap();
        for name in ["map.csv", "./map.csv", "soft.csv", "hard.csv"] {
            run_in(folder.path(), &format!("islands map.csv -o {name}"), "")
                .fails(2, "it is the input");
        }
        let mut redirected = Command::new(env!("CARGO_BIN_EXE_archipel"));
        redirected.args(["islands", "-o"]).arg(&map).stdin(fs::File::open(&map).unwrap());
        assert_eq!(redirected.output().unwrap().status.code(), Some(2));
        assert_eq!(fs::read_to_string(map).unwrap(), MAP);
    }

    #[test]
    fn a_replaced_file_keeps_its_mode_and_its_links() {
        let folder = folder_with_map();
        let mode =
            |name| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777;
        let private = folder.path().join("private.csv");
        fs::write(&private, "older").unwrap();
        fs::set_permissions(&private, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&private, folder.path().join("link.csv")).unwrap();
        run_in(folder.path(), "islands map.csv -o link.csv --draw new.png", "").answer();
        assert!(fs::read_to_string(&private).unwrap().starts_with("island,"));
        assert_eq!([mode("private.csv"), mode("new.png")], [0o640, mode("map.csv")]);
    }

    #[test]
    fn an_interrupt_while_writing_leaves_nothing() {
        for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
            let folder = tempfile::tempdir().unwrap();
            // This animation takes seconds to draw.
            let mut child =
                start(folder.path(), "explain diameter --method every-cell --draw slow.gif");
            child
                .stdin
                .take()
                .unwrap()
                .write_all(("L".repeat(40) + "\n").repeat(40).as_bytes())
                .unwrap();
            while names(folder.path()).is_empty() {
                assert!(child.try_wait().unwrap().is_none(), "it ended before it wrote");
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", child.id())])
                .status()
                .unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert_eq!(names(folder.path()), [""; 0]);
        }
    }
}
