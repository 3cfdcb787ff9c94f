//! The window thread's own work for each frame, with 200 tagged pieces on 1080p video, and the whole program's work
//! on a still picture.
//!
//! A frame is egui's pass and its tessellation, timed as the thread's CPU time; handing the mesh to OpenGL is not in
//! it. The peer is the same window with two pieces. It needs ffmpeg, and fails if a budget is missed.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use battle::{Battle, Binding, Command, Rig, RigCamera};
use brikscope_window::{App, Start};
use calibration::{Camera, PictureSize, Table};
use cpu_time::{ProcessTime, ThreadTime};
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use rules::{Action, Army, Design, Mount, Order, Recruit, Settings, SideId, verbs};
use scenes::Scene;
use tabletop::{Degrees, Point, Pose, Sighting, TableSize, TagId};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const FRAME_BUDGET: Duration = Duration::from_millis(8);
/// The most of one core that counts as near idle.
const IDLE_BUDGET: f64 = 0.02;
const PIECES: u16 = 200;
const FRAMES: usize = 90;
const FRAME_TIME: Duration = Duration::from_millis(33);

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let scene = crowded_table();
    let (picture, video) = (folder.path().join("table.png"), folder.path().join("table.mp4"));
    scene.render().rgba().save(&picture)?;
    film(&picture, &video)?;

    let empty = Window::open(&folder.path().join("empty"), &scene, &video, 1)?.play(|_| Vec::new());
    println!("{:<34} {:>9} {:>9} {:>9}", "a frame", "mean", "95%", "x peer");
    let mut slowest = report("two pieces (the peer)", &empty, &empty);
    let mut window = Window::open(&folder.path().join("video"), &scene, &video, PIECES / 2)?;
    for (name, events) in CASES {
        slowest = slowest.max(report(name, &window.play(events), &empty));
    }
    drop(window);
    let played = Battle::read(&folder.path().join("video/battle"))?;
    if played.game().pieces().all(rules::Piece::is_alive) {
        return Err("no blast went off, so the frames were too easy".into());
    }

    let (share, frames) = Window::open(&folder.path().join("still"), &scene, &picture, PIECES / 2)?.idle();
    println!("a still picture for 5 s: {:.2}% of a core, {frames} frames drawn", share * 100.0);
    if slowest > FRAME_BUDGET || share > IDLE_BUDGET {
        return Err(format!("over the budget of {FRAME_BUDGET:?} a frame or {IDLE_BUDGET} of a core").into());
    }
    Ok(())
}

/// The input for each frame of a case.
type Script = fn(usize) -> Vec<Event>;

const CASES: [(&str, Script); 5] = [
    ("200 pieces at rest", |_| Vec::new()),
    ("a squad aiming, pointer moving", |frame| [keys(frame, &[Key::W]), vec![sweep(frame)]].concat()),
    ("three squads picked a second", |frame| keys(frame % 10, &[Key::W])),
    ("blast rings following the pointer", |frame| [keys(frame, &[Key::Escape, Key::B]), vec![sweep(frame)]].concat()),
    ("blasts set off and playing out", |frame| match frame % 30 {
        0 => [true, false].map(|pressed| click(pos2(500.0 + 4.0 * frame as f32, 380.0), pressed)).to_vec(),
        2..=4 => press(Key::Space).to_vec(),
        _ => Vec::new(),
    }),
];

fn keys(frame: usize, keys: &[Key]) -> Vec<Event> {
    keys.get(frame).copied().into_iter().flat_map(press).collect()
}

fn press(key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    })
}

fn click(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

fn sweep(frame: usize) -> Event {
    Event::PointerMoved(pos2(300.0 + 8.0 * frame as f32, 250.0 + 3.0 * frame as f32))
}

/// Prints a case, and returns its mean.
fn report(name: &str, times: &[Duration], peer: &[Duration]) -> Duration {
    let mean = |times: &[Duration]| times.iter().sum::<Duration>() / times.len() as u32;
    let mut sorted = times.to_vec();
    sorted.sort();
    let high = sorted[sorted.len() * 95 / 100];
    println!("{name:<34} {:>9.2?} {high:>9.2?} {:>9.1}", mean(times), mean(times).div_duration_f64(mean(peer)));
    mean(times)
}

/// Where a piece's tag lies: in ten ranks of twenty clear of the anchors, half of them facing the rest.
fn place(index: u16) -> (TagId, Pose) {
    let (file, rank) = (f64::from(index % 20), f64::from(index / 20));
    let heading = Degrees(if index < PIECES / 2 { 90.0 } else { 270.0 });
    let y = 6.0 + 2.4 * rank + if index < PIECES / 2 { 0.0 } else { 2.4 };
    (TagId(10 + index), Pose { at: Point::new(6.0 + 1.9 * file, y, 0.26), heading })
}

fn crowded_table() -> Scene {
    let size = TableSize::default();
    let mut scene =
        Scene::new(Table::standard(size), Camera::framing(size, PictureSize::new(1920, 1080), Degrees(10.0)));
    for (tag, pose) in (0..PIECES).map(place) {
        scene.place(tag, pose);
    }
    scene
}

fn film(picture: &Path, video: &Path) -> Outcome {
    let mut ffmpeg = system::ffmpeg::command()?;
    ffmpeg.args(["-loglevel", "error", "-i"]).arg(picture);
    ffmpeg.args(["-vf", "format=yuv420p,loop=1800:1,setpts=N/30/TB", "-r", "30", "-preset", "ultrafast"]).arg(video);
    ffmpeg.status()?.success().then_some(()).ok_or_else(|| "ffmpeg could not make the video".into())
}

/// Two armies of `each` riflemen in squads of five, on their tags, in the first turn.
fn set_up(folder: &Path, scene: &Scene, source: &Path, each: u16) -> Outcome {
    let mut battle = Battle::create(folder, Settings::new("tome"), 1)?;
    // The window asks before it opens a source outside the battle's folder.
    let name = source.file_name().ok_or("the source is no file")?;
    std::fs::copy(source, folder.join(name))?;
    let cameras = vec![RigCamera { source: name.display().to_string(), ..RigCamera::default() }];
    battle.run(Command::SetRig(Rig::new(scene.table.clone(), cameras)))?;
    for (side, name) in [(SideId(0), "Red"), (SideId(1), "Blue")] {
        let mut army = Army::new(name, "tome");
        army.units.extend((0..each).map(|index| {
            let mut recruit = Recruit::new(name, Design::new("spaceman", &["gyro-rifle", "grenade"]));
            recruit.squad = Some(format!("Squad {}", index / 5));
            recruit
        }));
        battle.run(Command::Muster { side, army })?;
    }
    let seen = |(id, pose)| Sighting::seen(id, pose, tabletop::Inches(0.05));
    battle.observe_tags(&(0..PIECES).map(place).map(seen).collect::<Vec<_>>(), battle::SourceKind::Photograph);
    let bind = |(piece, index)| Binding::new(piece, place(index).0, Mount::usual(piece));
    battle.run(Command::Bind(battle.game().pieces().zip(0..).map(bind).collect()))?;
    Ok(battle.run(Command::Declare(Action::from(Order::new(verbs::START)).anyway()))?)
}

struct Window {
    app: App,
    context: Context,
    opened: Instant,
    /// Whether a frame has been asked for at once.
    woken: Arc<AtomicBool>,
    /// The text of the last frame.
    words: Vec<String>,
}

impl Window {
    fn open(folder: &Path, scene: &Scene, source: &Path, each: u16) -> Outcome<Self> {
        set_up(&folder.join("battle"), scene, source, each)?;
        let (context, woken) = (Context::default(), Arc::new(AtomicBool::new(false)));
        let bell = Arc::clone(&woken);
        context.set_request_repaint_callback(move |asked| {
            bell.fetch_or(asked.delay < FRAME_TIME, Ordering::Relaxed);
        });
        let start = Start { home: Some(folder.to_owned()), battle: Some(folder.join("battle")), ..Start::default() };
        let mut window =
            Self { app: App::new(&context, start), context, opened: Instant::now(), woken, words: Vec::new() };
        let lamp = format!("{} seen", 2 * each);
        for _ in 0..10 {
            window.play(|_| Vec::new());
            if window.words.contains(&lamp) {
                return Ok(window);
            }
        }
        Err(format!("the window never said \"{lamp}\", but {:?}", window.words).into())
    }

    fn frame(&mut self, events: Vec<Event>) -> Duration {
        let size = vec2(1920.0, 1080.0) / self.context.zoom_factor();
        let (screen_rect, time) =
            (Some(Rect::from_min_size(Pos2::ZERO, size)), Some(self.opened.elapsed().as_secs_f64()));
        let began = ThreadTime::now();
        let input = RawInput { screen_rect, time, events, max_texture_side: Some(8192), ..RawInput::default() };
        let mut output = self.context.run_ui(input, |ui| self.app.show(ui));
        let words = |shape: &egui::Shape| {
            if let egui::Shape::Text(text) = shape { Some(text.galley.text().to_owned()) } else { None }
        };
        self.words = output.shapes.iter().filter_map(|clipped| words(&clipped.shape)).collect();
        std::hint::black_box(self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point));
        output.textures_delta.clear();
        began.elapsed()
    }

    fn play(&mut self, script: Script) -> Vec<Duration> {
        let timed = |frame| {
            std::thread::sleep(FRAME_TIME);
            self.frame(script(frame))
        };
        (0..FRAMES).map(timed).collect()
    }

    /// Draws only when asked to, as the real window does. Returns the share of a core used, and the frames drawn.
    fn idle(&mut self) -> (f64, usize) {
        let (began, used, mut frames) = (Instant::now(), ProcessTime::now(), 0);
        while began.elapsed() < Duration::from_secs(5) {
            std::thread::sleep(FRAME_TIME);
            if self.woken.swap(false, Ordering::Relaxed) {
                self.frame(Vec::new());
                frames += 1;
            }
        }
        (used.elapsed().div_duration_f64(began.elapsed()), frames)
    }
}
