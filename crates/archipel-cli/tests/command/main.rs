//! The command, run as a process.

mod answers;
mod explain;
mod files;
mod pictures;
mod reports;
mod statuses;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    /// Standard output, after checking that the command succeeded.
    #[track_caller]
    fn answer(&self) -> &str {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout.trim_end()
    }

    #[track_caller]
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.answer()).unwrap()
    }

    /// Checks that the command gave no answer, ended with `status`, and named `cause`.
    #[track_caller]
    fn fails(&self, status: i32, cause: &str) {
        assert_eq!((self.status, &*self.stdout), (Some(status), ""), "{}", self.stderr);
        assert!(self.stderr.contains(cause), "{cause:?} is not in {:?}", self.stderr);
    }
}

/// Starts `archipel` in `folder` with these space-separated arguments, and all streams piped.
fn start(folder: &Path, args: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_archipel"));
    command.current_dir(folder).args(args.split_whitespace()).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Runs `archipel` in `folder` on `map`, in which `/` ends a line.
fn run_in(folder: &Path, args: &str, map: &str) -> Ran {
    let mut child = start(folder, args);
    // A command that is refused early never reads its input.
    let _ = child.stdin.take().unwrap().write_all(map.replace('/', "\n").as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code(), stdout, stderr }
}

fn run(args: &str, map: &str) -> Ran {
    run_in(tempfile::tempdir().unwrap().path(), args, map)
}

/// A square map whose land cells are all islands of their own.
fn checkerboard(side: usize) -> String {
    (0..side).map(|row| ["10", "01"][row % 2].repeat(side / 2) + "/").collect()
}
