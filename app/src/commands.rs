//! One module a command.

mod army;
mod calibrate;
mod cameras;
mod completions;
mod demo;
mod detect;
mod dice;
mod doctor;
mod export;
mod odds;
mod output;
mod play;
mod print;
mod run_events;
mod serve;
mod track;
mod window;

use clap::Subcommand;
pub(crate) use output::Output;

use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play the built-in sample battle
    Demo(demo::Args),
    /// Open or continue a battle
    Play(play::Args),
    /// Serve a battle to phones and watchers, with no window
    Serve(serve::Args),
    /// Find the tags in a picture
    Detect(detect::Args),
    /// Read the pipped dice in a picture
    Dice(dice::Args),
    /// Calibrate a lens from pictures of a board
    Calibrate(calibrate::Args),
    /// Measure every marker on a table, frame by frame
    Track(track::Args),
    /// Make videos, the report and maps of a battle
    Export(export::Args),
    /// Give the exact odds of an attack, a blast or a roll
    Odds(odds::Args),
    /// Price and check an army
    Army(army::Args),
    /// List the webcams and their modes
    Cameras,
    /// Write a PDF of anchors, tags and tokens at true size
    Print(print::Args),
    /// Check the cameras, ffmpeg, the display and the disk
    Doctor(doctor::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

pub(crate) fn run(command: Option<Command>, output: Output) -> Result<(), Failure> {
    match command {
        Some(Command::Demo(args)) => demo::run(args, output),
        Some(Command::Play(args)) => play::run(args, output),
        Some(Command::Serve(args)) => serve::run(args, output),
        Some(Command::Detect(args)) => detect::run(args, output),
        Some(Command::Dice(args)) => dice::run(args, output),
        Some(Command::Calibrate(args)) => calibrate::run(args, output),
        Some(Command::Track(args)) => track::run(args, output),
        Some(Command::Export(args)) => export::run(args, output),
        Some(Command::Odds(args)) => odds::run(args, output),
        Some(Command::Army(args)) => army::run(args, output),
        Some(Command::Cameras) => cameras::run(output),
        Some(Command::Print(args)) => print::run(args, output),
        Some(Command::Doctor(args)) => doctor::run(args, output),
        Some(Command::Completions(args)) => completions::run(args, output),
        None => window::open(None, false, live::Keep::Table),
    }
}
