//! Runs the program as a user would, in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Program(TempDir);

impl Program {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A path inside the program's working folder.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_brikscope-under-test"));
        command.args(arguments).current_dir(self.0.path()).env("BRIKSCOPE_HOME", self.path("home"));
        command
    }

    /// What a run that must succeed prints.
    pub(crate) fn text(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The lines that a run with `--json` prints.
    pub(crate) fn json(&self, arguments: &[&str]) -> Vec<Value> {
        self.text(&[arguments, &["--json"]].concat()).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The message of a run that must be refused as bad input.
    pub(crate) fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(2), "{arguments:?}: {message}");
        message
    }
}
