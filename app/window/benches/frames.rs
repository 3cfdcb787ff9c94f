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

use battle::Battle;
use brikscope_tests::crowd::{self, PIECES};
use brikscope_window::{App, Start};
use cpu_time::{ProcessTime, ThreadTime};
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const FRAME_BUDGET: Duration = Duration::from_millis(8);
/// The most of one core that counts as near idle.
const IDLE_BUDGET: f64 = 0.02;
const FRAMES: usize = 90;
const FRAME_TIME: Duration = Duration::from_millis(33);

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let (picture, video) = (folder.path().join("table.png"), folder.path().join("table.mp4"));
    crowd::scene().render().rgba().save(&picture)?;
    crowd::film(&picture, 1, &video)?;

    let empty = Window::open(&folder.path().join("empty"), &video, 1)?.play(|_| Vec::new());
    println!("{:<34} {:>9} {:>9} {:>9}", "a frame", "mean", "95%", "x peer");
    let mut slowest = report("two pieces (the peer)", &empty, &empty);
    let mut window = Window::open(&folder.path().join("video"), &video, PIECES / 2)?;
    for (name, events) in CASES {
        slowest = slowest.max(report(name, &window.play(events), &empty));
    }
    drop(window);
    let played = Battle::read(&folder.path().join("video/battle"))?;
    if played.game().pieces().all(rules::Piece::is_alive) {
        return Err("no blast went off, so the frames were too easy".into());
    }

    let (share, frames) = Window::open(&folder.path().join("still"), &picture, PIECES / 2)?.idle();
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
    ("a squad picked in every third frame", |frame| keys(frame % 3, &[Key::W])),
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

/// Prints a case, and returns its 95th percentile.
fn report(name: &str, times: &[Duration], peer: &[Duration]) -> Duration {
    let mean = |times: &[Duration]| times.iter().sum::<Duration>() / times.len() as u32;
    let mut sorted = times.to_vec();
    sorted.sort();
    let high = sorted[sorted.len() * 95 / 100];
    println!("{name:<34} {:>9.2?} {high:>9.2?} {:>9.1}", mean(times), mean(times).div_duration_f64(mean(peer)));
    high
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
    fn open(folder: &Path, source: &Path, each: u16) -> Outcome<Self> {
        crowd::battle(&folder.join("battle"), source, &[each; 2])?;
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
