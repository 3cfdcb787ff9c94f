//! A small battle under a tilted camera, with every event written out so that tests know what to look for.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use battle::{Battle, Binding, CameraRecord, Command, SourceKind, TransactionId};
use brikscope_media::{Exported, MaskedFrame, Recorder, Request, Style};
use calibration::{Camera, PictureSize};
use rules::{
    Condition, Design, Dice, Event, Mount, Phrase, PieceId, Placement, Roll, Settings, Side, SideId, Turn, Verdict,
};
use tabletop::{Degrees, Inches, Measured, Point, Pose, Sighting, TagId};
use tempfile::TempDir;
use vision::Frame;

pub(crate) const SIZE: PictureSize = PictureSize::new(640, 360);
pub(crate) const ANN: PieceId = PieceId(1);
pub(crate) const BOB: PieceId = PieceId(2);
pub(crate) const CY: PieceId = PieceId(3);
pub(crate) const SPOTS: [Point; 3] =
    [Point::new(10.0, 10.0, 0.0), Point::new(34.0, 14.0, 0.0), Point::new(30.0, 26.0, 0.0)];
pub(crate) const HOSTILE: [&str; 4] = [
    "<script>document.title='owned'</script>",
    "=1+1 [url=x]\"Зоя\"[/url]",
    "-y 100% {\\an8} ;#",
    "../Ωμέγα & שלום\n\\",
];

pub(crate) fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

pub(crate) fn camera() -> Camera {
    Camera::looking_at(Point::new(24.0, -14.0, 44.0), Point::new(24.0, 16.0, 0.0), 480.0, SIZE)
}

/// A plain frame whose brightness tells which one it is.
pub(crate) fn grey(level: u8, time: Duration) -> MaskedFrame {
    MaskedFrame::whole(Frame::from_luma(SIZE, vec![level; SIZE.area()], time))
}

/// The brightness of the footage at a time.
pub(crate) fn level_at(time: f64) -> u8 {
    (60.0 + time % 20.0 * 6.0) as u8
}

pub(crate) struct Skirmish {
    pub(crate) battle: Battle,
    folder: TempDir,
}

impl Skirmish {
    /// Ann for Red against Bob and Cy for Blue, in turn 1.
    pub(crate) fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self::within(&folder.path().join("battle"), folder)
    }

    pub(crate) fn within(path: &Path, folder: TempDir) -> Self {
        let mut skirmish = Self { battle: Battle::create(path, Settings::new("freeplay"), 1).unwrap(), folder };
        skirmish.battle.log_camera_record(Duration::ZERO, CameraRecord::Camera(Box::new(camera())));
        let side = |(id, name): (u8, &str)| Event::Side {
            id: SideId(id),
            side: Side { name: name.into(), ..Side::default() },
        };
        skirmish.happen(0.0, "", [(0, "Red"), (1, "Blue")].map(side).to_vec());
        for ((name, side), at) in [("Ann", 0), ("Bob", 1), ("Cy", 1)].into_iter().zip(SPOTS) {
            let (referee, game) = (skirmish.battle.referee(), skirmish.battle.game());
            let design = Design::new(referee.catalogue().units[0].key.as_str(), &[]);
            let mut piece = referee.recruit(game, name, Some(SideId(side)), design).unwrap();
            piece.placement = Some(Placement::exact(at, Degrees(90.0)));
            piece.cost = 10.0;
            skirmish.happen(0.0, "", vec![Event::Added { piece: Box::new(piece) }]);
        }
        skirmish.turn(0.0, 1);
        skirmish
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn happen(&mut self, time: f64, caption: &str, events: Vec<Event>) -> TransactionId {
        self.battle.advance_to(seconds(time));
        self.battle.log_events(caption.into(), events).unwrap();
        self.battle.history().next_back().unwrap().id
    }

    pub(crate) fn turn(&mut self, time: f64, round: u32) {
        let turn = Turn { round, side: Some(SideId(0)), phase: rules::TurnPhase::Undivided };
        self.happen(time, &format!("Turn {round}"), vec![Event::Turn { turn }]);
    }

    /// The camera sees Ann carried so many `inches` to the right of her spot.
    pub(crate) fn carry(&mut self, time: f64, inches: f64) {
        self.battle.advance_to(seconds(time));
        let binding = Binding::new(self.battle.game().piece(ANN).unwrap(), TagId(10), Mount::Behind);
        if self.battle.tags().bindings().next().is_none() {
            self.battle.run(Command::Bind(vec![binding])).unwrap();
        }
        let pose = Pose { at: SPOTS[0].stepped(Degrees(0.0), Inches(inches)), heading: Degrees(90.0) };
        let sighting = Sighting::seen(binding.tag, pose, Inches(0.1));
        self.battle.observe_tags(&[sighting], SourceKind::Photograph);
    }

    /// Ann shoots Bob, with one chance in four of a kill.
    pub(crate) fn shoot(&mut self, time: f64, kills: bool) -> TransactionId {
        let (from, to) = (SPOTS[0], SPOTS[1]);
        let distance = Measured { value: from.distance(to), error: Inches(0.1) };
        let (purpose, dice) = ("to hit".into(), Dice::new(1, 6));
        let roll = Roll { purpose, piece: Some(ANN), dice, need: Some(3), ..Roll::default() };
        let face = if kills { 5 } else { 2 };
        let events = vec![
            Event::Attack {
                attacker: ANN,
                target: Some(BOB),
                weapon: "Rifle".into(),
                from,
                to,
                distance,
                p_hit: Some(0.5),
                p_kill: Some(0.25),
            },
            Event::Rolled { roll, faces: vec![face], total: face.into() },
            match kills {
                true => Event::Became { piece: BOB, condition: Condition::Dead, by: Some(ANN) },
                false => Event::Outcome { piece: Some(BOB), verdict: Verdict::Miss, word: "Miss".into() },
            },
        ];
        self.happen(time, &format!("{ANN} shoots {BOB}"), events)
    }

    pub(crate) fn explode(&mut self, time: f64, centre: Point) -> TransactionId {
        self.happen(time, "A grenade goes off", vec![Event::Blast { centre, rings: vec![Inches(3.0), Inches(6.0)] }])
    }

    /// Gives the pieces, the first side and the battle names that are markup somewhere.
    pub(crate) fn rename_with_malice(&mut self) {
        let settings = Settings { title: HOSTILE.concat(), ..self.battle.game().settings().clone() };
        let mut events = vec![
            Event::Agreed { settings },
            Event::Side { id: SideId(0), side: Side { name: HOSTILE[3].into(), ..Side::default() } },
        ];
        events.extend(
            [ANN, BOB, CY].into_iter().zip(HOSTILE).map(|(piece, name)| Event::Renamed { piece, name: name.into() }),
        );
        self.happen(0.0, "", events);
        self.happen(0.0, "", vec![Event::Said { text: Phrase::literal(HOSTILE[2]), aside: false }]);
    }

    /// Records footage that starts at `start`, with frames at these `times` after that.
    pub(crate) fn film(&mut self, start: f64, times: impl IntoIterator<Item = f64>) -> PathBuf {
        let name = format!("footage/{start}.mp4");
        let path = self.battle.folder().join(&name);
        let mut recorder = Recorder::start_lossless(&path, SIZE).unwrap();
        times.into_iter().for_each(|time| recorder.push(&grey(level_at(start + time), Duration::ZERO), seconds(time)));
        recorder.finish().unwrap();
        self.battle.log_camera_record(seconds(start), CameraRecord::Footage(name));
        path
    }

    /// Records `length` seconds at five frames a second.
    pub(crate) fn film_for(&mut self, start: f64, length: u32) -> PathBuf {
        self.film(start, (0..length * 5).map(|frame| f64::from(frame) / 5.0))
    }

    pub(crate) fn photograph(&mut self, time: f64, level: u8) {
        let name = format!("stills/{time}.jpg");
        brikscope_media::save_still(&self.battle.folder().join(&name), &grey(level, Duration::ZERO)).unwrap();
        self.battle.log_camera_record(seconds(time), CameraRecord::Still(name));
    }

    /// Exports whole pictures, in which each pixel is where [`camera`] puts it.
    pub(crate) fn export(&self, request: &Request) -> Exported {
        self.export_as_asked(&Request { style: Style { whole_picture: true, ..request.style }, ..request.clone() })
    }

    pub(crate) fn export_as_asked(&self, request: &Request) -> Exported {
        brikscope_media::export(&self.battle, request, &mut |_, _| ControlFlow::Continue(())).unwrap()
    }

    pub(crate) fn video(&self) -> PathBuf {
        self.export(&Request { video: Some(self.path("battle.mp4")), ..Request::default() }).files.remove(0)
    }

    pub(crate) fn report(&self) -> PathBuf {
        self.export(&Request { report: Some(self.path("report")), ..Request::default() });
        self.path("report")
    }
}
