//! How well and how quickly dice are read, as a Markdown table. Times are CPU time on one thread.

use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroUsize;
use std::process::Command;
use std::time::Duration;

use cpu_time::ProcessTime;
use scenes::{DicePicture, DiceScore, DrawnDie, photos, untagged};
use vision::Frame;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut scores: BTreeMap<String, DiceScore> = BTreeMap::new();
    for (folder, is_real) in untagged("dice").zip(Some(false)).into_iter().chain(photos("dice").zip(Some(true))) {
        for picture in DicePicture::all(&folder)? {
            let output = Command::new(env!("CARGO_BIN_EXE_brikscope-under-test")).args(&picture.arguments).output()?;
            let rows = match picture.name.split('-').next() {
                _ if !is_real => vec!["Rendered throws"],
                Some(kind) if picture.has_pips() => vec![kind, "All real pips"],
                _ => vec!["Numerals"],
            };
            for row in rows {
                scores.entry(row.to_owned()).or_default().add(&picture, std::str::from_utf8(&output.stdout)?)?;
            }
        }
    }
    println!(
        "| Pictures | Dice | Right | Right and sure | Sure, but wrong or false | Unsure and false | Whole throws right |"
    );
    println!("{}|", "|---".repeat(7));
    for (name, DiceScore { dice, right, sure, surely_wrong, doubtful_extras, throws, right_throws, .. }) in scores {
        println!(
            "| {name} | {dice} | {right} | {sure} | {surely_wrong} | {doubtful_extras} | {right_throws}/{throws} |"
        );
    }
    vision::limit_threads(NonZeroUsize::MIN)?;
    speed()
}

/// Times throws on a rendered battlefield at 1080p.
fn speed() -> Result<()> {
    let folder = untagged("slanted").ok_or("the scene is missing")?;
    let before = Frame::read(&folder.join("frames/00.jpg"))?;
    let mut tracker = vision::Tracker::new(calibration::Table::read(&folder.join("table.toml"))?, vec![None]);
    let report = tracker.track(std::slice::from_ref(&before));
    let camera = report.located(0).ok_or("the table is lost")?;
    for count in [1, 5, 10] {
        let mut picture = before.rgba();
        for die in 0..count {
            DrawnDie::new(27.0 + 1.3 * f64::from(die), 6.0 + f64::from(die % 3), die % 6 + 1)
                .paint(&mut picture, camera);
        }
        let after = Frame::from_rgba(picture, Duration::ZERO);
        let timed = |_| {
            let start = ProcessTime::now();
            (changes::landed(&before, &after).len(), start.elapsed())
        };
        let (found, time) = (0..5).map(timed).min().unwrap_or_default();
        println!("\nA throw of {count} at 1080p: {found} found in {} ms.", time.as_millis());
    }
    Ok(())
}
