//! Keeps passwords and the user's name out of messages, which get pasted into bug reports.

use std::env;

/// `message` with the home folder as `~`, and each address on the command line by its host alone.
///
/// An address can be typed where anything else was wanted, and is then quoted by whatever refuses it.
pub fn redacted(message: &str) -> String {
    let mut message = message.to_owned();
    for argument in env::args_os().skip(1) {
        let argument = argument.to_string_lossy();
        let flag_and_value = argument.strip_prefix("--").and_then(|flag| flag.split_once('='));
        let value = flag_and_value.map_or(&*argument, |(_, value)| value);
        if let Some(shown) = vision::redacted_address(value)
            && !std::path::Path::new(value).exists()
        {
            message = message.replace(value, &shown);
        }
    }
    battle::without_home_folder(&message)
}
