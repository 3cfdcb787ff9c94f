//! Objectives on the table, in the colour of whoever holds them.

use rules::{Game, Goal, Objective, Piece, ThingPlace};
use tabletop::{Degrees, Inches, Point};

use super::guides::circle;
use super::label::{Attachment, Rank};
use super::pieces::attachment;
use super::{Colour, Ends, Layer, Livery, Overlay, Pen};

/// From the middle of a thing's diamond to a corner.
const THING: Inches = Inches(0.6);

impl Overlay {
    /// Each objective, with its name and how it stands.
    pub fn objectives(&mut self, game: &Game) -> &mut Self {
        game.settings().objectives.iter().for_each(|objective| self.objective(game, objective));
        self
    }

    fn objective(&mut self, game: &Game, objective: &Objective) {
        let holder = game.holders(objective).first().copied();
        let is_contested = holder.is_none() && !game.claimants(objective).is_empty();
        let colour = holder.map_or(if is_contested { Colour::AMBER } else { Colour::WHITE }, |side| {
            Livery::of(game, Some(side)).colour
        });
        let (name, pale) = (&objective.name, colour.pale());
        let bearer = |id| game.piece(id).filter(|piece: &&Piece| piece.is_alive()).and_then(attachment);
        match (objective.goal, game.thing(objective)) {
            (Goal::Hold { centre, radius }, _) => {
                let pen = Pen { dashed: holder.is_none(), ..Pen::solid(colour, 3.0).filled(0.13) };
                self.stroke(Layer::Guides, circle(centre, radius), Ends::Closed, pen);
                self.say(
                    centre.stepped(Degrees(90.0), radius),
                    Rank::Badge,
                    &format!("{name}: {}", game.standing(objective)),
                    pale,
                );
            }
            (_, Some(ThingPlace::Lying(at))) => {
                self.diamond(at, THING, colour);
                self.say(Attachment { at, radius: THING }, Rank::Badge, name, pale);
            }
            (_, Some(ThingPlace::Carried(carrier))) => {
                let Some(bearer) = bearer(carrier) else { return };
                self.diamond(bearer.at.stepped(Degrees(45.0), bearer.radius), THING * 0.6, Colour::WHITE);
                self.say(bearer, Rank::Badge, &format!("carries {name}"), pale);
            }
            (Goal::Protect { piece }, _) => {
                let Some(charge) = bearer(piece) else { return };
                self.stroke(
                    Layer::Guides,
                    circle(charge.at, charge.radius * 1.5),
                    Ends::Closed,
                    Pen::dashed(colour, 2.4),
                );
                self.say(charge, Rank::Badge, &format!("protect {name}"), pale);
            }
            _ => {}
        }
    }

    fn diamond(&mut self, at: Point, size: Inches, colour: Colour) {
        let corners = [0.0, 90.0, 180.0, 270.0].map(|heading| at.stepped(Degrees(heading), size));
        self.stroke(Layer::Action, corners.into(), Ends::Closed, Pen::solid(colour, 2.4).filled(0.55));
    }
}
