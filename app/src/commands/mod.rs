//! One module a command.

mod output;

use clap::Subcommand;
pub(crate) use output::Output;

use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run(command: Option<Command>, output: Output) -> Result<(), Failure> {
    match command {
        None => output.show(&env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_VERSION")),
    }
}
