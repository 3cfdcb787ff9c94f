//! Keeping the computer awake while the players' hands are on the bricks and not on the keys.

use std::process::{Child, Command, Stdio};

/// The computer does not doze off until this is dropped, where the system has a program for that.
pub(crate) struct Awake(Option<Child>);

impl Awake {
    pub(crate) fn new() -> Self {
        Self(match std::env::consts::OS {
            // A virtual display has no desktop, and nobody at it.
            "linux" if std::env::var_os("XDG_CURRENT_DESKTOP").is_some() => {
                hold("systemd-inhibit", &["--what=idle:sleep", "--who=brikscope", "--why=A battle is open"])
            }
            "macos" => hold("caffeinate", &["-di"]),
            _ => None,
        })
    }
}

/// Has `program` run `cat`, which ends when its input closes, and so also when this process is killed.
fn hold(program: &str, arguments: &[&str]) -> Option<Child> {
    let mut command = Command::new(program);
    command.args(arguments).arg("cat").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}

impl Drop for Awake {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            // Waiting closes its input first.
            std::thread::spawn(move || child.wait());
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn the_hold_ends_when_its_input_closes_and_a_missing_program_is_no_error() {
        let mut child = super::hold("env", &[]).unwrap();
        assert!(child.try_wait().unwrap().is_none());
        assert!(child.wait().unwrap().success());
        assert!(super::hold("brikscope-has-no-such-program", &[]).is_none());
    }
}
