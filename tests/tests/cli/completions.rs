use std::process::Command;

use crate::program::Program;

#[test]
fn bash_completes_a_commands_options() {
    let script = Program::new().text(&["completions", "bash"]);
    let keys = "COMP_WORDS=(brikscope print --ca); COMP_CWORD=2; _brikscope brikscope --ca print; echo ${COMPREPLY[@]}";
    let output = Command::new("bash").args(["-c", &format!("{script}\n{keys}")]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "--cards");
}
