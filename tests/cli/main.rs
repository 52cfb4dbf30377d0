//! The `glfit` command, run as a user runs it.
#![cfg(feature = "cli")]

mod check;
mod files;
#[cfg(feature = "wgsl")]
mod modules;
mod probe;
mod run;
mod test;
mod translate;
mod verify;
mod workarounds;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A scratch folder in which to run the command.
struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn list(&self, name: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glfit"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line), "")
    }
}

impl Run {
    fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    /// Standard output, of a run that succeeded.
    #[track_caller]
    fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    #[track_caller]
    fn fails(self, status: i32, message: &str) {
        assert_eq!((self.status, &*self.stdout), (Some(status), ""), "{}", self.stderr);
        assert!(self.stderr.contains(message), "{}", self.stderr);
    }
}

#[test]
fn help_has_examples() {
    let help = |command: &str| Folder::with(&[]).run(&format!("{command} --help")).success();
    let overview = help("");
    let listed = overview.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for command in commands.filter(|command| *command != "help").chain([""]) {
        assert!(help(command).contains(&format!("Examples:\n  glfit {command}")), "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_commands_contexts_and_features() {
    let script = Folder::with(&[]).run("completions bash").success();
    let complete = |words: &[&str]| {
        let [.., before, last] = words else { unreachable!() };
        let (line, index) = (words.join(" "), words.len() - 1);
        let call = format!("COMP_WORDS=({line}); COMP_CWORD={index}; _glfit glfit {last} {before}");
        let mut bash = Command::new("bash");
        bash.stdin(Stdio::piped()).stdout(Stdio::piped());
        Run::of(&mut bash, &format!("{script}\n{call}; echo ${{COMPREPLY[*]}}")).success()
    };
    assert_eq!(complete(&["glfit", "ch"]), "check\n");
    assert_eq!(complete(&["glfit", "test", "--context", "gles3.1"]), "gles3.1 gles3.1-bare\n");
    assert_eq!(complete(&["glfit", "probe", "--without", "multiv"]), "multiview\n");
}

#[test]
fn a_wrong_call_is_status_2() {
    let folder = Folder::with(&[]);
    folder.run("").fails(2, "Usage:");
    folder.run("translate").fails(2, "<FILE>");
    folder.run("probe --target gl3.3 --context gl3.3").fails(2, "cannot be used with");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::with(&[("a.vert", "#version 330\nvoid main() { gl_Position = vec4(0.0); }")]);
    for line in [
        "probe --target gl3.3",
        "probe --target gl3.3 --json",
        "translate a.vert --target gl3.3",
        "check . --target gl3.3",
        "completions zsh",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let run = Run::of(folder.command(line).stdout(writer), "");
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{line}");
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let folder = Folder::with(&[("a.frag", "wrong"), ("a.shader_test", "wrong")]);
    for line in
        ["probe --target gl3.3", "translate a.frag --target gl3.3", "check . --target gl3.3", "test .", "-h"]
    {
        let coloured = |variables: &[&str]| {
            let run = Run::of(folder.command(line).envs(variables.iter().map(|name| (name, "1"))), "");
            (run.stdout + &run.stderr).contains('\x1b')
        };
        assert!(!coloured(&[]), "{line}");
        assert!(coloured(&["CLICOLOR_FORCE"]), "{line}");
        assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]), "{line}");
    }
}
