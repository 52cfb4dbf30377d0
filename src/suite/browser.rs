//! A worker inside a browser, where there is no standard input and no file system.

use super::protocol::{Job, MARK, Reply, Setup};
use super::worker;
use std::cell::Cell;
use std::io;
use std::path::Path;

/// Gives a file's bytes, or at least so many of them.
type ReadFile = fn(&Path, u64) -> io::Result<Vec<u8>>;

thread_local! {
    static READ_FILE: Cell<ReadFile> = const { Cell::new(|_, _| Err(io::ErrorKind::Unsupported.into())) };
}

pub(super) fn read_file(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    READ_FILE.get()(path, most)
}

/// Runs tests on WebGL for a [`Suite`](super::Suite) outside the browser.
///
/// The program that `GLFIT_WEBGL_WORKER` names gives it each line
/// of its standard input, and prints the lines that come back.
pub struct BrowserWorker {
    setup: Option<Setup>,
}

impl BrowserWorker {
    /// `read_file` gives the bytes of one of the tests' files. It may stop after the number that it is given.
    pub fn new(read_file: fn(&Path, u64) -> io::Result<Vec<u8>>) -> Self {
        READ_FILE.set(read_file);
        Self { setup: None }
    }

    /// Does what `line` asks. Each line for `print` must leave the browser at once, as a crash may follow.
    pub fn receive(&mut self, line: &str, print: &dyn Fn(&str)) -> io::Result<()> {
        let send = |reply: &Reply| {
            let json = serde_json::to_string(reply).expect("paths that came as JSON can go as JSON");
            print(&format!("{MARK}{json}"));
        };
        match &self.setup {
            None => send(&worker::opened(&worker::open(self.setup.insert(serde_json::from_str(line)?)))),
            // A WebGL context keeps the extensions that a test has enabled, so none is used twice.
            Some(setup) => drop(worker::serve(setup, None, &serde_json::from_str::<Job>(line)?, &send)),
        }
        Ok(())
    }
}
