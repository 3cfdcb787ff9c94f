//! One transaction, played out on the table: trails, shot lines, blast rings, dice and outcomes.

use std::time::Duration;

use rules::{Event, Game, Roll};
use tabletop::{Inches, Point};

use super::guides::circle;
use super::label::{Attachment, Label, Rank, Span};
use super::pieces::attachment;
use super::{Colour, Ends, Layer, Livery, Overlay, Pen};

const MOST_DICE_SHOWN: usize = 8;
const MOST_ROLLS_A_PIECE: usize = 3;
/// A volley's shots follow each other at this pace, or faster if they would otherwise take longer than this in all.
const VOLLEY_PACE: (Duration, Duration) = (Duration::from_millis(650), Duration::from_millis(2300));
/// How long a lone shot takes to play out, from its arrow to its last flying brick.
const ENTRANCE: Duration = Duration::from_millis(1400);
/// With more lines or trails than this, their lengths are not written.
const MOST_MEASURES: usize = 3;

/// Each part of a moment's entrance, from 0 before it to 1 after.
#[derive(Clone, Copy)]
struct Cues {
    line: f32,
    blast: f32,
    dice: f32,
    outcome: f32,
    burst: f32,
}

impl Cues {
    fn at(age: Duration) -> Self {
        let eased =
            |start: f32, length: f32| 1.0 - (1.0 - ((age.as_secs_f32() - start) / length).clamp(0.0, 1.0)).powi(3);
        Self {
            line: eased(0.0, 0.3),
            blast: eased(0.1, 0.45),
            dice: eased(0.25, 0.2),
            outcome: eased(0.55, 0.25),
            burst: eased(0.5, 0.85),
        }
    }
}

impl Overlay {
    /// The age at which a moment is whole and still, as a picture should show it.
    pub const SETTLED: Duration = Duration::from_millis(2600);
    /// The age at which a moment starts to fade.
    pub const FADING: Duration = Duration::from_millis(3600);
    /// The age at which a moment has gone.
    pub const GONE: Duration = Duration::from_millis(4000);

    /// What `events` look like `age` after they happened. `game` is the battle after them.
    /// To hold a moment on the screen, cap `age` at [`SETTLED`](Self::SETTLED).
    pub fn moment(&mut self, game: &Game, events: &[Event], age: Duration) -> &mut Self {
        if age >= Self::GONE {
            return self;
        }
        let (shots, mut moment) = (shots(events), Self::new());
        match age.checked_sub(Self::lead_in(events)) {
            _ if shots.len() < 2 => moment.whole(game, events, Cues::at(age)),
            Some(age) => {
                events.iter().for_each(|event| moment.trace(game, event));
                moment.outcomes(game, events, true, Cues::at(age + ENTRANCE / 2).outcome);
            }
            None => {
                let place = age.div_duration_f32(Self::lead_in(events)) * shots.len() as f32;
                let shot = shots[(place as usize).min(shots.len() - 1)];
                moment.whole(game, shot, Cues::at(ENTRANCE.mul_f32(place.fract())));
            }
        }
        // Those of an earlier throw have been picked up for the last.
        if let Some(Event::Thrown { dice }) = events.iter().rfind(|event| matches!(event, Event::Thrown { .. })) {
            for (at, face) in dice.iter().filter_map(|die| Some((die.at?, die.face))) {
                moment.real_die(at, Some(face), true);
            }
        }
        moment.fade(1.0 - age.saturating_sub(Self::FADING).div_duration_f32(Self::GONE - Self::FADING));
        self.add(moment)
    }

    /// How long a volley plays out, shot by shot, before its summary. Anything else takes no time.
    pub fn lead_in(events: &[Event]) -> Duration {
        match shots(events).len() {
            ..2 => Duration::ZERO,
            count => (VOLLEY_PACE.0 * count as u32).min(VOLLEY_PACE.1),
        }
    }

    /// The age from which a moment of these `events` is still, which is never later than [`SETTLED`](Self::SETTLED).
    pub fn still_from(events: &[Event]) -> Duration {
        (Self::lead_in(events) + ENTRANCE).min(Self::SETTLED)
    }

    /// All of one attack, blast or move at once.
    fn whole(&mut self, game: &Game, events: &[Event], cues: Cues) {
        let lines = events.iter().filter(|event| matches!(event, Event::Attack { .. } | Event::Moved { .. })).count();
        for event in events {
            match event {
                Event::Moved { .. } => self.moved(game, event, lines <= MOST_MEASURES),
                Event::Attack { target, from, to, distance, .. } => {
                    let target = target
                        .and_then(|target| attachment(game.piece(target)?))
                        .filter(|target| target.at.distance(*to) < Inches(0.5));
                    let measured = lines <= MOST_MEASURES && distance.value > Inches(2.0);
                    self.shot(*from, *to, target, measured.then(|| game.settings().length(distance.value)), cues);
                }
                Event::Blast { centre, rings } => self.blast(*centre, rings, cues),
                _ => {}
            }
        }
        self.rolls(game, events, cues);
        self.bursts(game, events, cues.burst);
        self.outcomes(game, events, false, cues.outcome);
    }

    /// What is left of an event in a volley's summary.
    fn trace(&mut self, game: &Game, event: &Event) {
        self.moved(game, event, false);
        self.fired(event);
    }

    /// A ring round a die that lies on the table, and the face that it was read as.
    pub fn real_die(&mut self, at: Point, face: Option<u16>, is_sure: bool) {
        const RADIUS: Inches = Inches(0.55);
        let colour = if is_sure { Colour::WHITE } else { Colour::AMBER };
        self.stroke(Layer::Action, circle(at, RADIUS), Ends::Closed, Pen::solid(colour, 2.0));
        self.keep_clear.push(Attachment { at, radius: RADIUS });
        let face = face.map(|face| Span::Die { sides: 6, face });
        let row = face.into_iter().chain((!is_sure).then(|| Span::text("?", colour))).collect();
        self.labels.push(Label::new(Attachment { at, radius: RADIUS }, Rank::Dice, vec![row]));
    }

    /// The trail of a [`Event::Moved`], with its length if `measured`. Other events add nothing.
    pub fn moved(&mut self, game: &Game, event: &Event, measured: bool) {
        let Event::Moved { piece, path, to, used, allowance } = event else { return };
        let mut path = path.clone();
        path.push(to.pose.at);
        path.dedup_by(|a, b| a.distance(*b) < Inches(0.01));
        let piece = game.piece(*piece);
        let too_far = allowance.is_some_and(|allowance| *used > allowance + Inches(0.05));
        let colour = if too_far { Colour::AMBER } else { Livery::of(game, piece.and_then(|piece| piece.side)).colour };
        if let [start, .., _] = path[..] {
            self.stroke(Layer::Action, circle(start, Inches(0.14)), Ends::Closed, Pen::solid(colour, 1.0).filled(1.0));
        }
        if let [.., before, end] = &mut path[..] {
            *end = short_of(*before, *end, piece.map_or(Inches::ZERO, super::ring_radius) + Inches(0.1));
        }
        let length = |length: Inches| game.settings().length(length);
        let text = allowance.map_or_else(
            || length(*used),
            |allowance| {
                let used = length(*used);
                format!("{} of {}", used.split(' ').next().unwrap_or_default(), length(allowance).replace(".0 ", " "))
            },
        );
        self.trail(&path, if measured { &text } else { "" }, colour);
    }

    /// A faint line for an [`Event::Attack`] or a ring for an [`Event::Blast`], for a map of a whole turn.
    pub fn fired(&mut self, event: &Event) {
        match event {
            Event::Attack { from, to, .. } => {
                let line = vec![*from, short_of(*from, *to, Inches(0.7))];
                self.stroke(Layer::Guides, line, Ends::Arrow, Pen::dashed(Colour::WHITE.faded(0.8), 1.3));
            }
            Event::Blast { centre, rings } => {
                let rim = circle(*centre, rings.last().copied().unwrap_or_default());
                self.stroke(Layer::Guides, rim, Ends::Closed, Pen::solid(Colour::BLAST, 1.6).filled(0.16));
            }
            _ => {}
        }
    }

    fn shot(&mut self, from: Point, to: Point, target: Option<Attachment>, length: Option<String>, cues: Cues) {
        let end = short_of(from, to, target.map_or(Inches::ZERO, |target| target.radius));
        let tip = from.towards(end, f64::from(cues.line));
        self.keep_line_clear(from, to);
        self.stroke(Layer::Action, vec![from, tip], Ends::Arrow, Pen::solid(Colour::WHITE, 3.6));
        let radius = target.map_or(Inches(0.3), |target| target.radius) + Inches(0.25 + f64::from(1.0 - cues.line));
        self.reticle(Attachment { at: to, radius }, Pen::solid(Colour::WHITE.faded(cues.line), 2.4));
        if let Some(length) = length {
            let text = vec![vec![Span::text(&length, Colour::WHITE)]];
            self.labels.push(Label { opacity: cues.line, ..Label::new(from.towards(to, 0.5), Rank::Measure, text) });
        }
    }

    fn blast(&mut self, centre: Point, rings: &[Inches], cues: Cues) {
        let reached = rings.last().map_or(Inches::ZERO, |&outer| outer * f64::from(cues.blast));
        for &radius in rings.iter().rev() {
            let pen = Pen::solid(Colour::BLAST, 3.2).filled(0.24).faded(cues.blast.min(0.2) * 5.0);
            self.stroke(Layer::Guides, circle(centre, radius.min(reached)), Ends::Closed, pen);
        }
        let spike = |index: u32| {
            let reach = if index.is_multiple_of(2) { 0.6 } else { 0.28 } * f64::from(cues.blast);
            centre.stepped(tabletop::Degrees(f64::from(index) * 20.0), Inches(reach))
        };
        let flash = Pen { fill: Colour::WHITE, ..Pen::solid(Colour::BLAST, 1.5) };
        self.stroke(Layer::Action, (0..18).map(spike).collect(), Ends::Closed, flash);
        self.keep_clear.push(Attachment { at: centre, radius: Inches(0.6) });
    }

    fn rolls(&mut self, game: &Game, events: &[Event], cues: Cues) {
        let mut latest = Attachment::from(game.settings().table.centre());
        let mut labels: Vec<Label> = Vec::new();
        for event in events {
            match event {
                Event::Attack { from, .. } => latest = Attachment::from(*from),
                Event::Blast { centre, rings } => {
                    latest = Attachment { at: *centre, radius: rings.first().copied().unwrap_or_default() }
                }
                Event::Rolled { roll, faces, total } if !faces.is_empty() => {
                    let at = roll.piece.and_then(|piece| attachment(game.piece(piece)?)).unwrap_or(latest);
                    let row = roll_row(roll, faces, *total);
                    match labels.iter_mut().find(|label| label.attachment == at) {
                        Some(label) => {
                            // The last rolls are those that settle it.
                            label.rows.push(row);
                            label.rows.drain(..label.rows.len().saturating_sub(MOST_ROLLS_A_PIECE));
                        }
                        None => labels.push(Label { opacity: cues.dice, ..Label::new(at, Rank::Dice, vec![row]) }),
                    }
                }
                _ => {}
            }
        }
        self.labels.extend(labels);
    }
}

/// The events from each attack to the next.
fn shots(events: &[Event]) -> Vec<&[Event]> {
    let is_attack = |event: &Event| matches!(event, Event::Attack { .. });
    events.chunk_by(|_, next| !is_attack(next)).filter(|shot| is_attack(&shot[0])).collect()
}

/// `⚃ to hit need 3+`, with the target number that was asked for. With none, the modifiers are added in.
fn roll_row(roll: &Roll, faces: &[u16], total: i32) -> Vec<Span> {
    let dice = roll
        .dice
        .each_of(faces)
        .into_iter()
        .chain(std::iter::repeat(0))
        .zip(faces)
        .map(|(sides, &face)| Span::Die { sides, face });
    let mut row: Vec<Span> = dice.take(MOST_DICE_SHOWN).collect();
    let more = if faces.len() > MOST_DICE_SHOWN { "… " } else { "" };
    let constant = if roll.target().is_some() { 0 } else { roll.dice.constant() };
    let total = total - roll.dice.constant() + constant;
    let sum = match (constant, faces) {
        (0, &[face]) if i32::from(face) == total => String::new(),
        (0, _) => format!("{more}= {total}"),
        (constant, _) => format!("{more}{constant:+} = {total}"),
    };
    row.extend((!sum.is_empty()).then(|| Span::text(&sum, Colour::WHITE)));
    row.extend((!roll.purpose.is_empty()).then(|| Span::text(&roll.purpose, Colour::GREY)));
    let needed =
        |need: i32| Span::text(&format!("need {need}+"), if total >= need { Colour::GOOD } else { Colour::BAD });
    row.extend(roll.target().map(needed));
    row
}

/// The point `gap` before `to` on the way from `from`, but at least half way.
fn short_of(from: Point, to: Point, gap: Inches) -> Point {
    from.towards(to, (1.0 - gap.0 / from.distance(to).0).max(0.5))
}
