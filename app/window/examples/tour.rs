//! Works the real window from a list of steps on standard input, and takes screenshots. See `scripts/screenshots`.
//!
//! `tour WIDTH HEIGHT` reads one step a line:
//!
//! | Step | Does |
//! |---|---|
//! | `click LABEL` | scrolls to the control whose label is or starts so, and clicks it |
//! | `fill LABEL = TEXT` | types over a box's text, with ` / ` for a new line, and presses Enter |
//! | `point X Y [X Y]` | clicks or drags on the table, in shares of its view's width and height |
//! | `key NAME` | presses a key |
//! | `expect WORDS` | waits until they are on show |
//! | `wait SECONDS` | lets an animation run |
//! | `shot FILE` | saves the window as a JPEG |

use std::collections::VecDeque;
use std::error::Error;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use brikscope_window::{App, Start};
use egui::accesskit::{Action, ActionRequest, Node, NodeId, Role, TreeId};
use egui::{
    Context, Event, FullOutput, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, ViewportCommand, pos2, vec2,
};

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// High enough for small print.
const JPEG_QUALITY: u8 = 85;
const PATIENCE: Duration = Duration::from_secs(60);

/// What passes between the window and the guide.
#[derive(Default)]
struct Exchange {
    /// Input, of which each frame takes one event, or one click.
    events: VecDeque<Event>,
    /// What the last frame showed.
    nodes: Vec<(NodeId, Node)>,
    /// How many frames have been drawn with no command awaiting its reply.
    frames: u64,
}

/// The window, counting frames for its guide.
struct Toured(App, Guide);

impl eframe::App for Toured {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.show(ui);
        self.1.exchange().frames += u64::from(!self.0.is_busy());
    }
}

#[derive(Clone)]
struct Guide {
    context: Context,
    exchange: Arc<Mutex<Exchange>>,
}

impl egui::Plugin for Guide {
    fn debug_name(&self) -> &'static str {
        "tour"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        let events = &mut self.exchange().events;
        // On a slow machine, a press and a release in different frames would be a hold and not a click.
        let is_button = |event: &&Event| matches!(event, Event::PointerButton { .. });
        let count = events.iter().take(2).take_while(is_button).count().max(1).min(events.len());
        input.events = events.drain(..count).collect();
        input.focused = true;
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        self.exchange().nodes =
            output.platform_output.accesskit_update.take().map(|tree| tree.nodes).unwrap_or_default();
    }
}

impl Guide {
    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn follow(&self, step: &str) -> Outcome {
        match step.split_once(' ').ok_or("a step is a word and what it applies to")? {
            ("click", label) => self.reach(label).map(|rect| self.drag(rect.center(), rect.center()))?,
            ("fill", rest) => {
                let (label, text) = rest.split_once(" = ").ok_or("write: fill LABEL = TEXT")?;
                self.reach(label).map(|rect| self.drag(rect.center(), rect.center()))?;
                let typing =
                    key(Key::A, Modifiers::COMMAND).into_iter().chain([Event::Text(text.replace(" / ", "\n"))]);
                self.send(typing.chain(key(Key::Enter, Modifiers::NONE)));
            }
            ("point", shares) => {
                let shares: Vec<f32> = shares.split(' ').map(str::parse).collect::<Result<_, _>>()?;
                let (_, table) = self.find(|node| node.role() == Role::Canvas).ok_or("no table is on show")?;
                let spot =
                    |share: Option<&[f32; 2]>| share.map(|&share| table.lerp_inside(share)).ok_or("give X and Y");
                self.drag(spot(shares.first_chunk())?, spot(shares.last_chunk())?);
            }
            ("key", name) => self.send(key(Key::from_name(name).ok_or("no such key")?, Modifiers::NONE)),
            ("expect", words) => {
                let says = |node: &Node| [node.label(), node.value()].iter().flatten().any(|text| text.contains(words));
                self.wait_for(|| self.find(says))?;
            }
            ("wait", seconds) => std::thread::sleep(Duration::try_from_secs_f32(seconds.parse()?)?),
            ("shot", file) => self.shoot(file)?,
            _ => return Err("no such step".into()),
        }
        Ok(())
    }

    /// Feeds the window events, and waits until it has drawn their effects.
    fn send(&self, events: impl IntoIterator<Item = Event>) {
        let mut exchange = self.exchange();
        exchange.events.extend(events);
        let settled = exchange.frames + exchange.events.len() as u64 + 3;
        drop(exchange);
        while self.exchange().frames < settled {
            self.context.request_repaint();
            std::thread::sleep(Duration::from_millis(15));
        }
    }

    fn drag(&self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = if from == to { Vec::new() } else { [from.lerp(to, 0.5), to].map(Event::PointerMoved).to_vec() };
        self.send([Event::PointerMoved(from), button(from, true)].into_iter().chain(moves).chain([button(to, false)]));
    }

    fn find(&self, is_wanted: impl Fn(&Node) -> bool) -> Option<(NodeId, Rect)> {
        let corner = |x: f64, y: f64| pos2(x as f32, y as f32);
        let exchange = self.exchange();
        let found = exchange.nodes.iter().filter(|(_, node)| is_wanted(node)).filter_map(|(id, node)| {
            node.bounds()
                .map(|bounds| (*id, Rect::from_min_max(corner(bounds.x0, bounds.y0), corner(bounds.x1, bounds.y1))))
        });
        found.min_by_key(|(_, rect)| (rect.top() as i32, rect.left() as i32))
    }

    fn wait_for<T>(&self, found: impl Fn() -> Option<T>) -> Outcome<T> {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            match found() {
                Some(found) => return Ok(found),
                None => std::thread::sleep(Duration::from_millis(100)),
            }
        }
        Err("it never came on show".into())
    }

    /// Scrolls a control into view, and says where it then is.
    fn reach(&self, label: &str) -> Outcome<Rect> {
        let named = |test: &dyn Fn(&str) -> bool| self.find(|node| node.label().is_some_and(test));
        let find = || named(&|name| name == label).or_else(|| named(&|name| name.starts_with(label)));
        let (target_node, rect) = self.wait_for(find)?;
        if self.context.content_rect().contains_rect(rect) {
            return Ok(rect);
        }
        let request =
            ActionRequest { action: Action::ScrollIntoView, target_tree: TreeId::ROOT, target_node, data: None };
        self.send([Event::AccessKitActionRequest(request)]);
        std::thread::sleep(Duration::from_millis(600));
        Ok(self.wait_for(find)?.1)
    }

    fn shoot(&self, file: &str) -> Outcome {
        self.send([Event::PointerGone]);
        std::thread::sleep(Duration::from_millis(700));
        let (sender, receiver) = mpsc::channel();
        self.context.request_screenshot(move |picture| _ = sender.send(picture));
        self.send([]);
        let picture = receiver.recv_timeout(PATIENCE)?;
        let picture =
            image::RgbaImage::from_raw(picture.width() as u32, picture.height() as u32, picture.as_raw().to_vec());
        let picture = image::DynamicImage::from(picture.ok_or("the screenshot is cut short")?).into_rgb8();
        let mut bytes = Vec::new();
        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&picture)?;
        Ok(std::fs::write(file, bytes)?)
    }
}

fn key(key: Key, modifiers: Modifiers) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}

fn lead(guide: &Guide) -> Outcome {
    for line in std::io::stdin().lines() {
        let line = line?;
        if !line.is_empty() && !line.starts_with('#') {
            guide.follow(&line).map_err(|why| format!("{line}: {why}"))?;
        }
    }
    Ok(())
}

fn main() -> Result<(), String> {
    webcam::host_drivers();
    let sides: Vec<f32> = std::env::args().skip(1).filter_map(|side| side.parse().ok()).collect();
    let [width, height] = sides[..] else { return Err("usage: tour WIDTH HEIGHT < STEPS".to_owned()) };
    let viewport = egui::ViewportBuilder::default().with_inner_size(vec2(width, height));
    let (sender, outcome) = mpsc::channel();
    let make = move |made: &eframe::CreationContext<'_>| -> Outcome<Box<dyn eframe::App>> {
        let guide = Guide { context: made.egui_ctx.clone(), exchange: Arc::default() };
        guide.context.enable_accesskit();
        guide.context.add_plugin(guide.clone());
        let window = Toured(App::new(&made.egui_ctx, Start::default()), guide.clone());
        std::thread::spawn(move || {
            let _ = sender.send(lead(&guide).map_err(|why| why.to_string()));
            guide.context.send_viewport_cmd(ViewportCommand::Close);
        });
        Ok(Box::new(window))
    };
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native("brikscope", options, Box::new(make)).map_err(|why| why.to_string())?;
    outcome.try_recv().unwrap_or_else(|_| Err("the window was closed early".to_owned()))
}
