//! Keeps a report from taking the place of anything but an earlier one.

use crate::suite::SuiteError;
use crate::suite::files::{identity, write_named};
use crate::suite::format::has_extension;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

/// What stands near the start of a JUnit report, and of each kind of page.
const MARKS: [&str; 3] = ["\n<testsuites name=\"glfit\">", "\n<title>glfit test: ", "\n<title>glfit probe: "];

/// The shape of a JSON report.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "only the shape counts")]
struct Json {
    results: Vec<IgnoredAny>,
    blessed: Vec<IgnoredAny>,
}

fn is_empty_or_report(file: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(file)?.take(256).read_to_end(&mut start)?;
    let whole = BufReader::new(File::open(file)?);
    Ok(start.is_empty()
        || start.starts_with(b"<") && MARKS.iter().any(|mark| String::from_utf8_lossy(&start).contains(mark))
        || serde_json::from_reader::<_, Json>(whole).is_ok())
}

/// Refuses `path` unless it is new, empty, a pipe or a device, or a report that glfit wrote.
pub fn check_report_path(path: &Path) -> Result<(), SuiteError> {
    let refuse = |message: &str| Err(SuiteError::Invalid { path: path.into(), message: message.into() });
    let file = identity(path);
    if path == Path::new("-") {
        refuse("a report goes to a file, and can't be written to standard output")
    } else if file.is_file() && !is_empty_or_report(&file).map_err(SuiteError::file(path))? {
        refuse(
            "a report would overwrite this file, which glfit didn't write; remove it, or give another name",
        )
    } else if ["shader_test", "png", "toml"].iter().any(|extension| has_extension(&file, extension)) {
        refuse("a report can't have the name of a test, a picture or a project file")
    } else {
        Ok(())
    }
}

/// Writes a report, if [`check_report_path`] allows it.
pub fn write_report(path: &Path, text: &str) -> Result<(), SuiteError> {
    check_report_path(path)?;
    write_named(path, text)
}
