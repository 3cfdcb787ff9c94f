//! One module a command.

mod calibrate;
mod detect;
mod output;

use clap::Subcommand;
pub(crate) use output::Output;

use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find the tags in a picture
    Detect(detect::Args),
    /// Calibrate a lens from pictures of a board
    Calibrate(calibrate::Args),
}

pub(crate) fn run(command: Option<Command>, output: Output) -> Result<(), Failure> {
    match command {
        Some(Command::Detect(args)) => detect::run(args, output),
        Some(Command::Calibrate(args)) => calibrate::run(args, output),
        None => output.show(&env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_VERSION")),
    }
}
