//! The command line: parses arguments and hands them to the other crates.

mod commands;
mod failure;
mod stage_times;
mod terminal;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Parser;

use crate::failure::Failure;
use crate::stage_times::StageTimes;

/// A camera referee and battle reporter for BrikWars. With no command it opens the window.
#[derive(Parser)]
#[command(name = "brikscope", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
    /// Print results as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Use at most this many worker threads
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print the time that each stage of vision takes, on standard error
    #[arg(long, global = true)]
    verbose: bool,
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    webcam::host_drivers();
    let outcome = match Cli::try_parse() {
        Ok(cli) => run(cli),
        // It quotes what was typed, so clap is not left to print it.
        Err(error) if error.use_stderr() => Err(Failure::Usage(error.to_string())),
        Err(help) => help.exit(),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(cli: Cli) -> Result<(), Failure> {
    if let Some(threads) = cli.threads {
        vision::limit_threads(threads).map_err(Failure::other)?;
    }
    let times = cli.verbose.then(StageTimes::start).transpose()?;
    let outcome = commands::run(cli.command, commands::Output { json: cli.json });
    webcam::await_webcams();
    times.iter().for_each(StageTimes::print);
    outcome
}
