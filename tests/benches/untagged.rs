//! How well and how quickly untagged pieces are followed, as Markdown tables. Times are CPU time on one thread.

use std::error::Error;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use changes::{FollowId, Follower, Piece, Shape, Sight};
use cpu_time::ProcessTime;
use scenes::{BOARD_GAMES, Diorama, Figurine, FollowScore, Rod, Scene, Sequence, photos, untagged};
use tabletop::{Inches, Pose};
use vision::{Frame, Tracker};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAME: Duration = Duration::from_micros(33_333);
/// Pictures that differ only in their noise, and how many frames of them are timed.
const NOISES: u64 = 4;
const QUIET_FRAMES: usize = 300;

fn main() -> Result<()> {
    println!(
        "| Sequence | Right and sure | Asked | Silently wrong | Phantoms | Needless questions | Removals | Error p95, in | Within `error` |"
    );
    println!("{}|", "|---".repeat(9));
    accuracy("Rendered", ["steep", "slanted"].into_iter().filter_map(untagged))?;
    accuracy("Real", BOARD_GAMES.into_iter().filter_map(photos))?;
    vision::limit_threads(NonZeroUsize::MIN)?;
    speed()
}

fn accuracy(kind: &str, folders: impl Iterator<Item = PathBuf>) -> Result<()> {
    let mut together = FollowScore::default();
    for folder in folders {
        let (sequence, mut score) = (Sequence::open(&folder)?, FollowScore::default());
        let output = Command::new(env!("CARGO_BIN_EXE_brikscope-under-test"))
            .args(sequence.arguments())
            .arg("--json")
            .output()?;
        let track = String::from_utf8(output.stdout)?;
        score.add(&sequence, &track)?;
        together.add(&sequence, &track)?;
        row(&folder.file_name().unwrap_or_default().to_string_lossy(), &score);
    }
    row(&format!("**{kind}**"), &together);
    Ok(())
}

fn row(name: &str, score: &FollowScore) {
    let FollowScore { followed, asked, silently_wrong, phantoms, needless_questions, removals, errors, covered } =
        score;
    let error = errors.percentile(95);
    println!(
        "| {name} | {followed} | {asked} | {silently_wrong} | {phantoms} | {needless_questions} | {removals} | {error:.2} | {covered} |"
    );
}

/// The tracker and the follower, with the time that each has taken.
struct Watch {
    tracker: Tracker,
    follower: Follower,
    now: Duration,
    tracking: Duration,
    following: Duration,
}

impl Watch {
    fn see(&mut self, picture: &Frame) -> Result<()> {
        self.now += FRAME;
        let (frame, start) = (picture.at(self.now), ProcessTime::now());
        let report = self.tracker.track(std::slice::from_ref(&frame));
        let tracked = start.elapsed();
        let sight = Sight::of_photograph(&frame, report.located(0).ok_or("the table is lost")?);
        self.follower.watch(&Sight { is_still: Some(report.still), ..sight });
        self.tracking += tracked;
        self.following += start.elapsed() - tracked;
        Ok(())
    }

    /// Shows so many frames of a still table, and gives the two times.
    fn time(&mut self, pictures: &[Frame], frames: usize) -> Result<[Duration; 2]> {
        (self.tracking, self.following) = Default::default();
        pictures.iter().cycle().take(frames).try_for_each(|picture| self.see(picture))?;
        Ok([self.tracking, self.following])
    }
}

fn pictures(table: &mut Diorama) -> Vec<Frame> {
    let noisy = |seed| {
        table.scene.optics.seed = seed;
        table.render()
    };
    (0..NOISES).map(noisy).collect()
}

fn speed() -> Result<()> {
    let figure = |index: u32| {
        let colour = if index < 50 { Figurine::RED } else { Figurine::BLUE };
        Figurine::new(7.0 + 3.7 * f64::from(index % 10), 5.5 + 2.7 * f64::from(index / 10), colour)
    };
    let mut table = Diorama::new(Scene::skirmish(1, 0), (0..100).map(figure).collect());
    let size = table.scene.table.size();
    let (tracker, mut follower) = (Tracker::new(table.scene.table.clone(), vec![None]), Follower::new(size));
    let click = |(figure, id): (&Figurine, u32)| {
        Piece::clicked(FollowId(id), Pose { at: figure.feet, ..Pose::default() }, Shape::MINIFIG)
    };
    follower.place(table.figurines.iter().zip(0..).map(click));
    let mut watch =
        Watch { tracker, follower, now: Duration::ZERO, tracking: Duration::ZERO, following: Duration::ZERO };

    let quiet = pictures(&mut table);
    watch.time(&quiet, 60)?;
    let [tracking, following] =
        watch.time(&quiet, QUIET_FRAMES)?.map(|time| time.as_secs_f64() * 1e3 / QUIET_FRAMES as f64);
    println!(
        "\nA quiet frame: {tracking:.2} ms to track, and {following:.3} ms more to follow, a ratio of {:.2}.",
        1.0 + following / tracking
    );

    println!("\n| Figures moved at once, of 100 | From the hand leaving to the last ring, ms |\n|---|---|");
    for moved in [1, 10, 50] {
        table.rods.push(Rod::arm(size.centre()));
        watch.see(&table.render())?;
        table.rods.clear();
        table.figurines[..moved].iter_mut().for_each(|figure| figure.feet.x += Inches(1.2));
        let (after, left) = (pictures(&mut table), watch.now);
        let is_shown = |watch: &Watch| {
            let is_taken = |figure: &Figurine| {
                watch.follower.pieces().any(|piece| piece.pose.at.distance(figure.feet) < Inches(0.5))
            };
            table.figurines.iter().all(is_taken)
        };
        let mut work = Duration::ZERO;
        while !is_shown(&watch) {
            work = watch.time(&after, 1)?.into_iter().sum();
            (watch.now < left + Duration::from_secs(5)).then_some(()).ok_or("a move was not followed")?;
        }
        println!("| {moved} | {} |", (watch.now - left + work).as_millis());
    }
    Ok(())
}
