//! `brikscope dice`: the pipped dice in one picture.

use std::fmt;
use std::path::PathBuf;

use changes::{Die, Face};
use serde::Serialize;
use vision::Frame;

use super::Output;
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The picture to read
    picture: PathBuf,
    /// An earlier picture from the same spot. The dice that lie in it too are left out
    #[arg(long, value_name = "PICTURE")]
    before: Option<PathBuf>,
    /// The face that an emblem stands for. Without this, such a die is an unsure 6
    #[arg(long, value_name = "FACE", value_parser = clap::value_parser!(u8).range(1..=6))]
    emblem: Option<u8>,
}

#[derive(Serialize)]
struct Throw {
    dice: Vec<ReadDie>,
}

#[derive(Serialize)]
struct ReadDie {
    x: f64,
    y: f64,
    value: u8,
    sure: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    emblem: bool,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    let picture = Frame::read(&args.picture)?;
    let dice = match args.before.as_deref().map(Frame::read).transpose()? {
        None => changes::dice_in(&picture),
        Some(before) if before.size() == picture.size() => changes::landed(&before, &picture),
        Some(before) => {
            let (now, then) = (picture.size(), before.size());
            return Err(Failure::input(format!(
                "the picture is {now} and the one before it {then}; give two from the same camera, or leave out --before"
            )));
        }
    };
    let read = |die: Die| {
        let [x, y] = [die.centre.x, die.centre.y].map(|at| (f64::from(at) * 10.0).round() / 10.0);
        let known = if let Face::Pips(pips) = die.face { Some(pips) } else { args.emblem };
        ReadDie {
            x,
            y,
            value: known.unwrap_or(6),
            sure: die.is_sure && known.is_some(),
            emblem: die.face == Face::Emblem,
        }
    };
    let throw = Throw { dice: dice.into_iter().map(read).collect() };
    output.show(&throw, &throw)
}

impl fmt::Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: u32 = self.dice.iter().map(|die| u32::from(die.value)).sum();
        match self.dice.len() {
            0 => f.write_str("No pipped dice")?,
            1 => f.write_str("1 die")?,
            count => write!(f, "{count} dice, {total} in all")?,
        }
        if let unsure @ 1.. = self.dice.iter().filter(|die| !die.sure).count() {
            write!(f, ", counting {unsure} that may be misread, or no pipped die")?;
        }
        self.dice.iter().try_for_each(|ReadDie { x, y, value, sure, emblem }| {
            let (emblem, doubt) = (if *emblem { "  emblem" } else { "" }, if *sure { "" } else { "  unsure" });
            write!(f, "\n{value:>3}  at ({x:6.1}, {y:6.1}){emblem}{doubt}")
        })
    }
}
