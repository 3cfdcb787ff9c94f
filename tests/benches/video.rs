//! What recording and export cost at 1080p, in CPU time with ffmpeg's included. Linux only, for `/proc`.
//!
//! The pictures are the sample battle's clip at 30 frames a second: once as it is, and once with a webcam's noise.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use battle::{Battle, CameraRecord};
use brikscope_tests::footage::{CLIP, convert};
use brikscope_tests::usage::{self, timed};
use calibration::Table;
use media::{MaskCache, MaskedFrame, Recorder, Request, TableSpace};
use rules::{Design, Dice, Event, PieceId, Placement, Roll, Settings, Side, SideId, Verdict};
use tabletop::{Inches, Measured, TableSize};
use vision::{Frame, Report, Tracker};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SECONDS: u32 = 6;
const RATE: u32 = 30;
const EXPORT_SETTINGS: &str =
    "-c:v libx264 -preset veryfast -crf 23 -force_key_frames expr:gte(t,n_forced*4) -movflags +faststart";
/// Names the battle that this run, as a child of the real one, only exports.
const CHILD: &str = "BRIKSCOPE_BENCH_BATTLE";

fn main() -> Result<()> {
    if let Some(battle) = env::var_os(CHILD) {
        return export_and_print_memory(Path::new(&battle));
    }
    let folder = tempfile::tempdir()?;
    for (name, filters) in [("noisy", "fps=30,noise=alls=4:allf=t"), ("clean", "fps=30")] {
        let folder = folder.path().join(name);
        let (footage, short) = (folder.join("footage.mp4"), folder.join("short"));
        let jpegs = webcam_frames(&folder, filters)?;
        let (report, live) = timed(|| track_and_record(&jpegs, &footage))?;
        let a_frame = live / jpegs.len() as u32;
        println!(
            "{name}: decoding, tracking and recording take {a_frame:.1?} a frame, of the 66.7 ms that two cores have"
        );
        make_battle(&short, &footage, &report, 1)?;
        let ((), plain) = timed(|| convert("", &footage, EXPORT_SETTINGS, &folder.join("plain.mp4")))?;
        let (memory, annotated) = timed(|| export(&short))?;
        println!(
            "{name}: export takes {annotated:.2?} and plain ffmpeg {plain:.2?}: {:.2} times",
            annotated.div_duration_f64(plain)
        );
        if name == "clean" {
            make_battle(&folder.join("long"), &footage, &report, 10)?;
            let (more, annotated) = timed(|| export(&folder.join("long")))?;
            let ratio = more / memory;
            println!(
                "{name}: ten times the length takes {annotated:.1?} and {more:.0} MB against {memory:.0} MB: {ratio:.2} times"
            );
        }
    }
    Ok(())
}

/// A stretch of the clip in which a hand moves a piece, as a webcam would send it.
fn webcam_frames(folder: &Path, filters: &str) -> Result<Vec<Vec<u8>>> {
    fs::create_dir_all(folder)?;
    convert("-ss 7", CLIP, &format!("-t {SECONDS} -vf {filters} -q:v 3"), &folder.join("%d.jpg"))?;
    (1..=SECONDS * RATE).map(|number| Ok(fs::read(folder.join(format!("{number}.jpg")))?)).collect()
}

fn track_and_record(jpegs: &[Vec<u8>], footage: &Path) -> Result<Report> {
    let table = Table::standard(TableSize::default());
    let (space, mut masks) = (TableSpace::bare(&table), MaskCache::default());
    let mut tracker = Tracker::new(table, vec![None]);
    let mut recorder = Recorder::start_lossless(footage, Frame::decode("a frame", &jpegs[0])?.size())?;
    let mut report = None;
    for (count, jpeg) in (0..).zip(jpegs) {
        let frame = Frame::decode("a frame", jpeg)?.at(Duration::from_secs(count) / RATE);
        let camera = report.insert(tracker.track(std::slice::from_ref(&frame))).located(0).ok_or("no table")?;
        let masked = masks.get(&space, camera, frame.size()).and_then(|mask| MaskedFrame::new(frame.clone(), mask));
        recorder.push(&masked.ok_or("no mask")?, frame.time());
    }
    recorder.finish()?;
    Ok(report.ok_or("no frames")?)
}

/// A battle with a piece at each sighting, and `footage` so many `times` over with a shot and a blast in each.
fn make_battle(folder: &Path, footage: &Path, report: &Report, times: u32) -> Result<()> {
    let mut battle = Battle::create(folder, Settings::new("freeplay"), 0)?;
    convert(&format!("-stream_loop {}", times - 1), footage, "-c copy", &folder.join("footage.mp4"))?;
    battle.log_camera_record(
        Duration::ZERO,
        CameraRecord::Camera(Box::new(report.cameras[0].clone().ok_or("the table was not found")?)),
    );
    battle.log_camera_record(Duration::ZERO, CameraRecord::Footage("footage.mp4".to_owned()));
    let edit = |battle: &mut Battle, events| battle.log_events("Someone shoots".into(), events);
    edit(&mut battle, [0, 1].map(|id| Event::Side { id: SideId(id), side: Side::default() }).to_vec())?;
    for (count, sighting) in (0..).zip(&report.sightings) {
        let design = Design::new(battle.referee().catalogue().units[0].key.as_str(), &[]);
        let mut piece =
            battle.referee().recruit(battle.game(), &format!("Trooper {count}"), Some(SideId(count % 2)), design)?;
        piece.placement = Some(Placement { pose: sighting.pose, error: sighting.error });
        edit(&mut battle, vec![Event::Added { piece: Box::new(piece) }])?;
    }
    for count in 0..times {
        let (attacker, target) = (PieceId(count + 1), PieceId(count + 2));
        let at = |piece| battle.game().piece(piece).and_then(rules::Piece::at).ok_or("too few pieces were found");
        let (from, to, mut roll) = (at(attacker)?, at(target)?, Roll::default());
        (roll.purpose, roll.piece, roll.dice) = ("damage".to_owned(), Some(attacker), Dice::new(2, 6));
        let distance = Measured { value: from.distance(to), error: Inches::ZERO };
        let events = vec![
            Event::Attack {
                attacker,
                target: Some(target),
                weapon: String::new(),
                from,
                to,
                distance,
                p_hit: None,
                p_kill: None,
            },
            Event::Blast { centre: to, rings: vec![Inches(2.0), Inches(4.0)] },
            Event::Rolled { roll, faces: vec![3, 5], total: 8 },
            Event::Outcome { piece: Some(target), verdict: Verdict::Hit, word: "Hit".to_owned() },
        ];
        battle.advance_to(Duration::from_secs((count * SECONDS + 1).into()));
        edit(&mut battle, events)?;
    }
    Ok(())
}

/// Exports in a process of its own, and gives that one's peak memory in megabytes.
fn export(battle: &Path) -> Result<f64> {
    let output =
        Command::new(env::current_exe()?).env(CHILD, battle).stderr(std::process::Stdio::inherit()).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

fn export_and_print_memory(folder: &Path) -> Result<()> {
    let request = Request { video: Some(folder.join("battle.mp4")), ..Request::default() };
    media::export(&Battle::read(folder)?, &request, &mut |_, _| ControlFlow::Continue(()))?;
    println!("{}", usage::peak()?.0);
    Ok(())
}
