//! What is drawn on the screen rather than on the table: the score bar, the caption and the cards.

use battle::overlay::{Colour, Drawing, Livery, Rect};
use calibration::PictureSize;
use rules::{Game, SideId};

use super::timeline::TitleCard;
use crate::paint::Typesetter;
use crate::projection::scale;
use crate::story::{Story, Strength, points, side_name};

/// The heights that the score bar and a line of caption take, at scale 1.
const TOP: f32 = 54.0;
const BOTTOM: f32 = 56.0;

/// Draws in units in which the frame is about 720 high.
pub(super) struct Graphics<'a> {
    drawing: &'a mut Drawing,
    typesetter: &'a Typesetter,
    unit: f32,
    width: f32,
    height: f32,
    opacity: f32,
}

/// The part of a frame that the score bar and the caption leave free.
pub(super) fn room(size: PictureSize) -> Rect {
    Rect { min: [0.0, TOP * scale(size)], max: [size.width as f32, size.height as f32 - BOTTOM * scale(size)] }
}

impl<'a> Graphics<'a> {
    pub(super) fn new(drawing: &'a mut Drawing, typesetter: &'a Typesetter, size: PictureSize) -> Self {
        let unit = scale(size);
        Self {
            drawing,
            typesetter,
            unit,
            width: size.width as f32 / unit,
            height: size.height as f32 / unit,
            opacity: 1.0,
        }
    }

    /// The turn, and each side's name and what is left of it. The side to act is lit.
    pub(super) fn score_bar(&mut self, game: &Game) {
        let sides: Vec<SideId> = game.sides().map(|(id, _)| id).collect();
        let turn = match (game.winners(), game.turn().round) {
            (Some(_), _) => "FINAL".to_owned(),
            (None, 0) => "SET-UP".to_owned(),
            (None, round) => format!("TURN {round}"),
        };
        let head = self.typesetter.width(&turn, 16.0) + 28.0;
        let widest =
            sides.iter().map(|&side| self.typesetter.width(&side_name(game, Some(side)), 15.0)).fold(40.0, f32::max);
        let cell = (widest + 96.0).min(260.0).min((self.width - head - 24.0) / sides.len().max(1) as f32);
        let whole = head + cell * sides.len() as f32;
        let left = (self.width - whole) / 2.0;
        self.plate(Rect::sized([left, 10.0], [whole, 40.0]), 9.0, Colour::PANEL.faded(0.95));
        self.text([left + head / 2.0, 30.0], &turn, 16.0, Colour::WHITE);
        for (index, &side) in sides.iter().enumerate() {
            let rect = Rect::sized([left + head + cell * index as f32, 13.0], [cell - 3.0, 34.0]);
            if game.turn().side == Some(side) && game.winners().is_none() {
                self.plate(rect, 7.0, Livery::of(game, Some(side)).colour.faded(0.25));
            }
            self.strength(game, side, Rect { min: [rect.min[0] + 9.0, 17.0], max: [rect.max[0] - 9.0, 43.0] });
        }
    }

    /// A side's emblem, name and points over a bar, filling `rect`.
    fn strength(&mut self, game: &Game, side: SideId, rect: Rect) {
        let (strength, [width, height]) = (Strength::of(game, side), rect.size());
        let (em, middle, thick) = (height * 0.58, rect.min[1] + height * 0.36, height * 0.14);
        self.drawing.emblem(
            Livery::of(game, Some(side)),
            [rect.min[0] + em * 0.4, middle].map(|at| at * self.unit),
            em * 0.34 * self.unit,
            self.opacity,
        );
        let score = points(strength.left);
        let taken = self.typesetter.width(&score, em);
        self.text([rect.max[0] - taken / 2.0, middle], &score, em, Colour::WHITE);
        let name = self.typesetter.fitted(&side_name(game, Some(side)), em, width - taken - em * 1.6);
        self.text([rect.min[0] + em * 1.2 + self.typesetter.width(&name, em) / 2.0, middle], &name, em, Colour::WHITE);
        let bar = |share: f32| Rect::sized([rect.min[0], rect.max[1] - thick], [width * share, thick]);
        self.plate(bar(1.0), thick / 2.0, Colour::WHITE.faded(0.18));
        if strength.left > 0.0 {
            self.plate(
                bar((strength.left / strength.whole).min(1.0) as f32),
                thick / 2.0,
                Livery::of(game, Some(side)).colour,
            );
        }
    }

    pub(super) fn caption(&mut self, text: &str) {
        const EM: f32 = 20.0;
        let lines = self.typesetter.wrapped(text, EM, (self.width - 60.0).min(1000.0), 2);
        let Some(width) = lines.iter().map(|line| self.typesetter.width(line, EM)).reduce(f32::max) else { return };
        let height = 26.0 * lines.len() as f32 + 14.0;
        let top = self.height - 12.0 - height;
        self.plate(
            Rect::sized([(self.width - width) / 2.0 - 16.0, top], [width + 32.0, height]),
            9.0,
            Colour::INK.faded(0.93),
        );
        for (index, line) in lines.iter().enumerate() {
            self.text([self.width / 2.0, top + 20.0 + 26.0 * index as f32], line, EM, Colour::WHITE);
        }
    }

    pub(super) fn card(&mut self, story: &Story, game: &Game, card: TitleCard, opacity: f32) {
        self.opacity = opacity;
        match card {
            TitleCard::Turn(round) => self.turn_card(game, round),
            TitleCard::Title => self.full_card(game, story.referee.ruleset().name, &story.title()),
            TitleCard::Score => self.full_card(game, &format!("{} left", Strength::unit(game)), &story.result()),
        }
    }

    fn turn_card(&mut self, game: &Game, round: u32) {
        let (title, side) = (format!("Turn {round}"), game.turn().side);
        let under = side
            .map(|side| self.typesetter.fitted(&side_name(game, Some(side)), 20.0, self.width * 0.6))
            .unwrap_or_default();
        let width = self.typesetter.width(&title, 52.0).max(self.typesetter.width(&under, 20.0)) + 90.0;
        let rect =
            Rect::about([self.width / 2.0, self.height * 0.3], [width, if side.is_some() { 118.0 } else { 88.0 }]);
        // It is a brick, with studs in the colour of the side that leads.
        let studs = (width / 60.0).round();
        for stud in 0..studs as u32 {
            let middle = [rect.min[0] + width * (stud as f32 + 0.5) / studs, rect.min[1] - 2.0];
            self.plate(Rect::about(middle, [34.0, 18.0]), 4.0, Livery::of(game, side).colour);
        }
        self.plate(rect, 8.0, Colour::PANEL);
        self.text([self.width / 2.0, rect.min[1] + 44.0], &title, 52.0, Colour::WHITE);
        self.text([self.width / 2.0, rect.min[1] + 92.0], &under, 20.0, Livery::of(game, side).colour.pale());
    }

    /// A veil over the picture, with a heading and each side's strength.
    fn full_card(&mut self, game: &Game, small: &str, large: &str) {
        self.plate(Rect::sized([0.0; 2], [self.width, self.height]), 0.0, Colour::INK.faded(0.8));
        let sides: Vec<SideId> = game.sides().map(|(id, _)| id).collect();
        let em = (self.width / 22.0).min(56.0);
        let lines = self.typesetter.wrapped(large, em, self.width * 0.86, 2);
        let row = (self.height * 0.5 / sides.len().max(1) as f32).min(66.0);
        let mut top = (self.height - em * 1.2 * lines.len() as f32 - 56.0 - row * sides.len() as f32) / 2.0;
        for line in &lines {
            self.text([self.width / 2.0, top + em * 0.6], line, em, Colour::WHITE);
            top += em * 1.2;
        }
        self.text([self.width / 2.0, top + 18.0], &small.to_uppercase(), 16.0, Colour::AMBER);
        for (index, side) in sides.into_iter().enumerate() {
            let centre = [self.width / 2.0, top + 56.0 + row * (index as f32 + 0.5)];
            self.strength(game, side, Rect::about(centre, [(self.width * 0.8).min(520.0), row * 0.68]));
        }
    }

    fn plate(&mut self, rect: Rect, radius: f32, colour: Colour) {
        let [min, max] = [rect.min, rect.max].map(|spot| spot.map(|at| at * self.unit));
        self.drawing.plate(Rect { min, max }, radius * self.unit, colour.faded(self.opacity));
    }

    fn text(&mut self, centre: [f32; 2], text: &str, size: f32, colour: Colour) {
        self.drawing.text(centre.map(|at| at * self.unit), text, size * self.unit, colour.faded(self.opacity));
    }
}
