use crate::program::Program;

#[test]
fn an_unknown_flag_is_bad_usage() {
    assert!(Program::new().refusal(&["--jsno"]).contains("--json"));
}
