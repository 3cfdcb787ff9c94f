//! The window and its camera on a disk that takes 100 ms for each write, beside the same on the real disk.
//!
//! The window shows and records 30 fps video while a moment is starred twice a second, which writes to the log and saves
//! a still. All times are by the wall clock. It needs Linux, ffmpeg and a C compiler.

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

use battle::{Battle, Command, Rig, RigCamera};
use brikscope_tests::footage::{PICTURE, convert};
use egui::{Context, Event, Key, Modifiers, Pos2, RawInput, Rect, vec2};
use rules::{Action, Army, Order, Settings, SideId, verbs};
use window::{App, Start};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const WRITE_TIME: Duration = Duration::from_millis(100);
const WARM_UP: Duration = Duration::from_secs(3);
const LENGTH: Duration = Duration::from_secs(10);
const STAR_EVERY: Duration = Duration::from_millis(500);
const VIDEO_WIDTH_PX: usize = 960;
/// Set in the process that has the delay loaded.
const IS_DELAYED: &str = "SLOW_DISK_IS_LOADED";

#[derive(Default)]
struct Timings {
    /// How long each of the window's frames took.
    frames: Vec<Duration>,
    /// The time from each new picture on the screen to the next.
    picture_gaps: Vec<Duration>,
}

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    if env::var_os(IS_DELAYED).is_none() {
        return run_again_with_delay(folder.path());
    }
    let [real, slow] = ["real-disk", "slow-disk"].map(|name| folder.path().join(name));
    fs::create_dir(&slow)?;
    let began = Instant::now();
    fs::write(slow.join("probe"), "probe")?;
    if began.elapsed() < WRITE_TIME {
        return Err("the disk is not slow, so the run would show nothing".into());
    }
    let video = folder.path().join("table.mp4");
    let loop_it =
        format!("-vf scale={VIDEO_WIDTH_PX}:-2,format=yuv420p,loop=900:1,setpts=N/30/TB -r 30 -preset ultrafast");
    convert("", PICTURE, &loop_it, &video)?;

    let (real, slow) = (play(&real, &video)?, play(&slow, &video)?);
    println!("{:<28} {:>10} {:>10} {:>7}", "", "real disk", "slow disk", "ratio");
    let mut worst = Duration::ZERO;
    for (name, real, slow) in
        [("a frame", real.frames, slow.frames), ("between pictures", real.picture_gaps, slow.picture_gaps)]
    {
        for (statistic, share) in [("median", 0.5), ("99th percentile", 0.99)] {
            let (real, slow) = (quantile(&real, share)?, quantile(&slow, share)?);
            println!(
                "{:<28} {real:>10.1?} {slow:>10.1?} {:>7.2}",
                format!("{name}, {statistic}"),
                slow.div_duration_f64(real)
            );
            worst = worst.max(slow.saturating_sub(real));
        }
    }
    if worst > WRITE_TIME / 2 { Err("the window or the camera waits for the disk".into()) } else { Ok(()) }
}

fn run_again_with_delay(folder: &Path) -> Outcome {
    let library = folder.join("delay.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/slow_disk/delay.c");
    if !process::Command::new("cc").args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&library).status()?.success() {
        return Err("delay.c does not compile".into());
    }
    let status = process::Command::new(env::current_exe()?).env("LD_PRELOAD", library).env(IS_DELAYED, "1").status()?;
    if status.success() { Ok(()) } else { Err("the benchmark failed".into()) }
}

fn quantile(times: &[Duration], share: f64) -> Outcome<Duration> {
    let mut sorted = times.to_vec();
    sorted.sort();
    Ok(*sorted.get((sorted.len() as f64 * share) as usize).ok_or("the window showed no picture")?)
}

fn play(home: &Path, video: &Path) -> Outcome<Timings> {
    let folder = home.join("battle");
    let mut battle = Battle::create(&folder, Settings::new("freeplay"), 0)?;
    fs::hard_link(video, folder.join("table.mp4"))?;
    let cameras = vec![RigCamera { source: "table.mp4".to_owned(), ..RigCamera::default() }];
    battle.run(Command::SetRig(Rig { cameras, ..live::rig_for(&battle, None, None)? }))?;
    for (side, army) in (0..).map(SideId).zip(Army::ready_made("freeplay")) {
        battle.run(Command::Muster { side, army })?;
    }
    battle.run(Command::Declare(Action::from(Order::new(verbs::START)).anyway()))?;
    drop(battle);

    let context = Context::default();
    let start = Start { home: Some(home.to_owned()), battle: Some(folder.clone()), record: true, ..Start::default() };
    let mut app = App::new(&context, start);
    let opened = Instant::now();
    let mut timings = Timings::default();
    let mut last_picture = opened;
    let mut stars = 0;
    while opened.elapsed() < WARM_UP + LENGTH {
        thread::sleep(Duration::from_millis(5));
        let mut events = Vec::new();
        if opened.elapsed() > WARM_UP + STAR_EVERY * stars {
            stars += 1;
            let key = |pressed| Event::Key {
                key: Key::S,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            };
            events.extend([key(true), key(false)]);
        }
        let began = Instant::now();
        let has_new_picture = draw(&context, &mut app, events, opened.elapsed());
        if stars > 0 {
            timings.frames.push(began.elapsed());
        }
        if has_new_picture {
            if stars > 0 {
                timings.picture_gaps.push(last_picture.elapsed());
            }
            last_picture = Instant::now();
        }
    }
    drop(app);
    let played = Battle::read(&folder)?;
    if played.stars().len() < stars as usize / 2 || !played.was_recording() {
        return Err("too little was written, so the run would show nothing".into());
    }
    Ok(timings)
}

/// Draws one frame, and says whether it has a new picture from the camera.
fn draw(context: &Context, app: &mut App, events: Vec<Event>, time: Duration) -> bool {
    let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
    let input = RawInput { screen_rect, time: Some(time.as_secs_f64()), events, ..RawInput::default() };
    let mut output = context.run_ui(input, |ui| app.show(ui));
    let has_new_picture = output
        .textures_delta
        .set
        .iter()
        .any(|(_, deltas)| deltas.iter().any(|delta| delta.image.width() == VIDEO_WIDTH_PX));
    output.textures_delta.clear();
    has_new_picture
}
