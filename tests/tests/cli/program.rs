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
        self.through(&[], arguments)
    }

    /// The program as the last argument of a `launcher` that runs it.
    pub(crate) fn through(&self, launcher: &[&str], arguments: &[&str]) -> Command {
        let words = [launcher, &[env!("CARGO_BIN_EXE_brikscope-under-test")], arguments].concat();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.0.path()).env("BRIKSCOPE_HOME", self.path("home"));
        command
    }

    /// The program, run by a shell after a `prelude` that sets its limits.
    #[cfg(unix)]
    pub(crate) fn shell(&self, prelude: &str, arguments: &[&str]) -> Command {
        self.through(&["sh", "-c", &format!("{prelude}; exec \"$@\""), "sh"], arguments)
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
        refusal(&mut self.command(arguments))
    }
}

/// The message of a command that must be refused as bad input.
pub(crate) fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(2), "{command:?}: {message}");
    message
}
