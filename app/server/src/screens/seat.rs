//! One phone's screen: its selection, and what its taps and presses do.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use battle::overlay::LabelLayout;
use battle::{Author, Command};
use emath::{Vec2, vec2};
use rules::SideId;
use selection::overlay::{StillKey, still_key};
use selection::{DisplayOptions, Effect, Handles, Intent, Mapping, PanZoom, PlayState, Surface, words};

use super::{Context, table};
use crate::html::{self, Control, Controls};
use crate::pictures::Scenery;
use crate::protocol::{Act, ActId, Action, Look, Outcome, View};

/// However small a ring is drawn, a tap within this many CSS pixels picks it.
const FINGER_REACH: f32 = 20.0;
/// Of text and lines. Larger ones would hide the pieces on so small a table.
const SCALE: f32 = 0.8;
/// The share of the table's room that whatever is in hand may fill. The rest is for labels.
const FOCUS_SHARE: Vec2 = vec2(0.7, 0.6);
/// A page sends an act again only until it is answered, so few need remembering.
const ACTS_REMEMBERED: usize = 32;

pub(super) struct Seat {
    side: SideId,
    play: PlayState,
    look: Look,
    is_steered: bool,
    quarter_turns: u8,
    layout: LabelLayout,
    /// Those of the last view.
    controls: Controls,
    /// What that was made from.
    shown: Option<(StillKey, Look, u8, Scenery)>,
    done: VecDeque<(ActId, Outcome)>,
    pub(super) last_updated: Instant,
}

impl Seat {
    pub(super) fn new(side: SideId, context: &Context<'_>) -> Self {
        Self {
            side,
            play: PlayState::of(Author::Seat(side), Arc::clone(&context.battle)),
            look: Look::new(vec2(390.0, 300.0), PanZoom::default()),
            is_steered: false,
            quarter_turns: 0,
            layout: LabelLayout::default(),
            controls: Controls::default(),
            shown: None,
            done: VecDeque::new(),
            last_updated: Instant::now(),
        }
    }

    /// Catches up with the battle, and gives the view if it may have changed.
    pub(super) fn view(&mut self, context: &mut Context<'_>) -> Option<View> {
        let DisplayOptions { map, names, .. } = self.play.options();
        let options = DisplayOptions { map, names, ..context.options };
        if options != self.play.options() {
            self.play.apply(Intent::Display(options));
        }
        // The dice of a photograph go on by themselves. If they are refused, they stay on the card.
        let effects = self.update(context, None);
        self.carry_out(effects, context).ok();

        if !self.is_steered {
            let (surface, rect) = (table::surface(context, map), self.look.rect());
            let close_up = self.pan_zoom(self.look).close_up(&surface, rect, &self.play.focus(), FOCUS_SHARE);
            self.look = Look::new(rect.size(), close_up);
        }
        let source = Some((still_key(&self.play), self.look, self.quarter_turns, context.scenery.clone()));
        if std::mem::replace(&mut self.shown, source) == self.shown {
            return None;
        }
        let (view, (surface, mapping)) = (self.play.seat_view(self.side), self.mapping(context, self.look));
        let (mut parts, controls) =
            html::seat(self.side, &self.play, &view, &context.scenery, context.has_host && !context.camera.is_live);
        self.controls = controls;
        parts.insert("overlay", table::overlay(context, &self.play, (&surface, &mapping), SCALE, &mut self.layout));
        Some(View {
            story: self.play.battle().story_version(),
            look: self.look,
            picture: table::picture(&surface, &mapping),
            called: view.is_called,
            parts,
        })
    }

    /// Does what the page asks. An act that has been heard before gets the same outcome, and changes nothing.
    pub(super) fn act(&mut self, act: Act, context: &mut Context<'_>) -> Outcome {
        if let Action::Look { look, steered } = act.action {
            (self.look, self.is_steered) = (look.bounded(), steered);
            return Outcome::done("");
        }
        if let Some((_, outcome)) = self.done.iter().find(|(id, _)| *id == act.id) {
            return outcome.clone();
        }
        let id = act.id;
        let outcome = self.act_once(act, context).map_or_else(Outcome::from, |told| Outcome::done(told.join(" ")));
        self.done.push_front((id, outcome.clone()));
        self.done.truncate(ACTS_REMEMBERED);
        outcome
    }

    fn act_once(&mut self, act: Act, context: &mut Context<'_>) -> Result<Vec<String>, battle::Error> {
        if act.story != self.play.battle().story_version() {
            return Err(battle::Error::Stale);
        }
        let intents = match act.action {
            Action::Look { .. } => Vec::new(),
            Action::Tap { look, at } => {
                let (game, (_, mapping)) = (self.play.game(), self.mapping(context, look.bounded()));
                let at = Handles::new(game, &mapping, FINGER_REACH).at(game, mapping.rect().clamp(at.into()));
                vec![Intent::Click { at, adding: false }]
            }
            Action::Use { control, value } => match self.controls.get(&control).ok_or(battle::Error::Stale)?.clone() {
                Control::Press(intent) => vec![intent],
                Control::Set(setting, then) => vec![Intent::Set(setting, value), then],
                Control::TurnView => {
                    self.quarter_turns = (self.quarter_turns + 1) % 4;
                    Vec::new()
                }
            },
            Action::Dice(dice) if self.play.wants_pips() => vec![Intent::AddDice(dice)],
            Action::Dice(_) => return Err(battle::Error::Stale),
        };
        let effects = intents.into_iter().flat_map(|intent| self.play.apply(intent)).collect();
        self.carry_out(effects, context)
    }

    fn pan_zoom(&self, look: Look) -> PanZoom {
        PanZoom { quarter_turns: self.quarter_turns, ..look.pan_zoom() }
    }

    fn mapping(&self, context: &Context<'_>, look: Look) -> (Surface, Mapping) {
        let surface = table::surface(context, self.play.options().map);
        (surface.clone(), Mapping::new(surface, self.pan_zoom(look), look.rect()))
    }

    fn update(&mut self, context: &Context<'_>, reply: Option<bool>) -> Vec<Effect> {
        self.last_updated = Instant::now();
        self.play.update(Arc::clone(&context.battle), context.camera.clone(), reply, context.opened.elapsed())
    }

    /// Sends the commands among `effects`, waits for the battle's reply, and gives what there is to tell.
    fn carry_out(&mut self, effects: Vec<Effect>, context: &mut Context<'_>) -> Result<Vec<String>, battle::Error> {
        let (mut commands, mut told) = (Vec::new(), Vec::new());
        for effect in effects {
            match effect {
                Effect::Send(command) => commands.push(command),
                Effect::Tell(notice) | Effect::Warn(notice) => told.push(words::sentence(&notice)),
                Effect::Retract(_) | Effect::Open(_) | Effect::CloseIn(_) | Effect::KeepStill => {}
            }
        }
        if !commands.is_empty() {
            let (author, seen) = (Author::Seat(self.side), Some(self.play.battle().story_version()));
            let outcome =
                context.session.send(Command::From { author, seen, command: Command::All(commands).into() }).wait();
            context.battle = context.session.snapshot();
            let effects = self.update(context, Some(outcome.is_ok()));
            outcome?;
            told.extend(self.carry_out(effects, context)?);
        }
        Ok(told)
    }
}
