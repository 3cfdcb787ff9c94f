//! `brikscope completions`: a shell's completion script, made from the command definitions.

use clap::CommandFactory;
use clap_complete::Shell;

use super::Output;
use crate::Cli;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "brikscope", &mut script);
    let script = String::from_utf8_lossy(&script);
    output.show(&script, script.trim_end())
}
