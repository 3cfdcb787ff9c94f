//! Plays both sides at random, through only what a window is given: offers, targets, cards and questions.

use std::fmt;

use brikscope_rules::{
    Action, Aim, Answer, Army, AvailableOrder, Event, Form, Game, Ground, Input, Need, Order, PieceId, Placement,
    Referee, Refusal, SeededDice, Settings, Side, SideId, Target, Terrain, verbs,
};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tabletop::{Degrees, Inches, Outline, Point};

/// After so many steps the players start removing casualties by hand, so that no stand-off lasts.
const PATIENCE: usize = 45;
const FIELD: f64 = 16.0;

pub(crate) struct Player<'a> {
    pub(crate) referee: &'a Referee,
    pub(crate) game: Game,
    /// One list of events for each step.
    pub(crate) log: Vec<Vec<Event>>,
    seed: u64,
    random: ChaCha8Rng,
    seeded: SeededDice,
}

impl fmt::Display for Player<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, seed {}, step {}", self.referee.ruleset().key, self.seed, self.log.len())
    }
}

impl<'a> Player<'a> {
    /// Two or three ready-made armies, scattered among some terrain, at the start of the first turn.
    pub(crate) fn new(referee: &'a Referee, seed: u64) -> Self {
        let (random, seeded) = (ChaCha8Rng::seed_from_u64(seed), SeededDice::new(seed, 1));
        let mut player = Self { referee, game: Game::default(), log: Vec::new(), seed, random, seeded };
        player.commit(vec![Event::Agreed { settings: Settings::new(referee.ruleset().key) }]);
        let armies = Army::ready_made(referee.ruleset().key);
        for id in (0..if seed % 8 == 7 { 3 } else { 2 }).map(SideId) {
            let army = armies.choose(&mut player.random).unwrap();
            player.commit(vec![Event::Side { id, side: Side { name: format!("Side {}", id.0), ..Side::default() } }]);
            player.commit(referee.muster(&player.game, id, army).unwrap());
        }
        for ground in Ground::ALL.iter().copied().take(seed as usize % 7) {
            let start = player.spot();
            let outline = Outline::strip(start, start.stepped(player.heading(), Inches(4.0)), Inches(1.0));
            let terrain = Some(Terrain::new(ground.key(), ground, outline, Inches(2.0)));
            player.commit(vec![Event::Terrain { id: player.game.next_terrain(), terrain }]);
        }
        let loose: Vec<PieceId> =
            player.game.pieces().filter(|piece| piece.aboard.is_none()).map(|piece| piece.id).collect();
        let place = |piece| {
            let to = Placement::exact(player.spot(), player.heading());
            Event::Placed { piece, to: player.random.random_bool(0.95).then_some(to) }
        };
        let placed = loose.into_iter().map(place).collect();
        player.commit(placed);
        player.settle(&Action::from(Order::new(verbs::START)).anyway()).unwrap();
        player
    }

    /// Takes one step: mostly a legal order, and now and then whatever players and cameras get up to.
    pub(crate) fn act(&mut self) {
        let (is_tired, roll) = (self.log.len() > PATIENCE, self.random.random_range(0..100));
        let anyone = self.any_piece();
        let waiting = self.any_waiting();
        match (roll, waiting) {
            (0..70, _) if is_tired => self.remove_a_casualty(),
            (0..55, Some(piece)) => self.give_an_offered_order(Some(piece)),
            (0..12, None) | (55..63, _) => self.give_an_offered_order(anyone),
            (63..72, _) => self.be_seen_moving(waiting.or(anyone)),
            (72..78, _) => self.be_seen_moving(anyone),
            (78..82, _) => self.act_by_hand(anyone),
            (82, _) => self.act_by_hand(None),
            (83..88, _) => self.break_the_rules(anyone),
            (88..90, _) => self.give_an_offered_order(None),
            _ => self.settle(&Action::from(Order::new(verbs::END_TURN)).anyway()).unwrap(),
        }
        if let Some(piece) = anyone {
            self.referee.piece_info(&self.game, piece);
        }
    }

    pub(crate) fn any_waiting(&mut self) -> Option<PieceId> {
        self.referee.status(&self.game).waiting.choose(&mut self.random).copied()
    }

    fn any_piece(&mut self) -> Option<PieceId> {
        self.game.pieces().map(|piece| piece.id).collect::<Vec<_>>().choose(&mut self.random).copied()
    }

    fn spot(&mut self) -> Point {
        Point::new(self.random.random_range(0.0..FIELD), self.random.random_range(0.0..FIELD), 0.0)
    }

    fn heading(&mut self) -> Degrees {
        Degrees(self.random.random_range(0.0..360.0))
    }

    fn any_target(&mut self, aim: Aim) -> Option<Target> {
        match aim {
            Aim::Nothing => None,
            Aim::Spot => Some(self.spot().into()),
            Aim::Terrain => self.game.terrain().keys().next().map(|&id| id.into()),
            _ => self.any_piece().map(Target::Piece),
        }
    }

    /// Checks that whole offers have no objection, and carries out one offer against a target that is shown as legal.
    fn give_an_offered_order(&mut self, piece: Option<PieceId>) {
        let mut offers = self.referee.offers(&self.game, piece);
        for offer in offers.iter().filter(|offer| offer.aim == Aim::Nothing) {
            assert_eq!(self.referee.objections(&self.game, &offer.order), [], "{self}: {offer:?}");
        }
        offers.retain(|offer| self.log.len() > PATIENCE || offer.order.verb != "concede");
        let offer = if self.random.random_bool(0.6) { offers.first() } else { offers.choose(&mut self.random) };
        let Some(order) = offer.and_then(|offer| self.aimed(offer)) else { return self.be_seen_moving(piece) };
        let card = self.referee.card(&self.game, &order);
        assert_eq!(card.objections, [], "{self}: {order:?}");
        assert!(!self.game.say(&card.title).is_empty(), "{self}: {order:?} has no title");
        self.settle(&order.clone().into()).unwrap_or_else(|why| panic!("{self}: {order:?}: {why}"));
    }

    fn aimed(&mut self, offer: &AvailableOrder) -> Option<Order> {
        let views = self.referee.targets(&self.game, offer);
        let legal: Vec<Target> =
            views.iter().filter(|view| view.objections.is_empty()).map(|view| view.piece.into()).collect();
        let mut order = offer.order.clone();
        order.target = legal.choose(&mut self.random).copied().or_else(|| self.any_target(offer.aim)).or(order.target);
        self.referee.objections(&self.game, &order).is_empty().then_some(order)
    }

    /// A move as the camera reports it: at any time, of any length, and never refused.
    fn be_seen_moving(&mut self, piece: Option<PieceId>) {
        let followed =
            piece.and_then(|id| self.game.piece(id)).filter(|piece| piece.is_alive() && piece.aboard.is_none());
        let Some((id, from)) = followed.map(|piece| (piece.id, piece.at().unwrap_or_default())) else { return };
        let at = from.towards(self.spot(), self.random.random_range(0.05..0.6));
        let seen = Placement { error: Inches(0.1), ..Placement::exact(at, self.heading()) };
        let action = Action::from(Order::new(verbs::MOVE).by(id).to(seen)).anyway();
        self.settle(&action).unwrap_or_else(|why| panic!("{self}: a seen move: {why}"));
        let arrives = |event: &Event| match event {
            Event::Moved { piece, to, .. } | Event::Placed { piece, to: Some(to) } => (*piece, to.pose.at) == (id, at),
            _ => false,
        };
        let events = self.log.last().unwrap();
        let is_alive = self.game.piece(id).is_some_and(|piece| piece.is_alive());
        assert!(events.iter().any(arrives) || !is_alive, "{self}: {id} is not where it was seen: {events:?}");
    }

    fn act_by_hand(&mut self, piece: Option<PieceId>) {
        let mut offers = self.referee.by_hand(&self.game, piece);
        offers.retain(|offer| offer.order.verb != "finish");
        let Some(AvailableOrder { mut order, aim, .. }) = offers.choose(&mut self.random).cloned() else { return };
        order.target = self.any_target(aim);
        self.settle(&order.into()).ok();
    }

    /// Any verb at all, with any item, target and card settings. It may be refused, but must not panic.
    fn break_the_rules(&mut self, piece: Option<PieceId>) {
        let verbs =
            self.referee.catalogue().verbs.iter().filter(|verb| !matches!(verb.key.as_str(), "finish" | "concede"));
        let mut order = Order::new(&verbs.collect::<Vec<_>>().choose(&mut self.random).unwrap().key);
        let aim = *[Aim::Nothing, Aim::Piece, Aim::Piece, Aim::Spot, Aim::Terrain].choose(&mut self.random).unwrap();
        let items =
            piece.and_then(|id| self.game.piece(id)).map(|piece| piece.design.items.clone()).unwrap_or_default();
        order.actor = piece;
        order.target = self.any_target(aim);
        order.item = items.choose(&mut self.random).map(|item| item.key.clone());
        for field in self.referee.card(&self.game, &order).fields {
            let value = match &field.input {
                Input::Choice(choices) => choices.choose(&mut self.random).map(|choice| choice.key.to_string()),
                Input::Toggle => Some(if self.random.random() { "on" } else { "off" }.to_owned()),
                _ => None,
            };
            order.options.extend(value.map(|value| (field.key, value)));
        }
        let action = Action::from(vec![order; self.random.random_range(1..=2)]).anyway();
        let dead = Vec::from_iter(self.any_piece());
        let action = if self.random.random_bool(0.2) { action.marking(dead) } else { action };
        self.settle(&action).ok();
    }

    fn remove_a_casualty(&mut self) {
        let mut living: Vec<_> =
            self.game.pieces().filter(|piece| piece.is_alive()).map(|piece| (piece.side, piece.id)).collect();
        living.sort_unstable();
        if let Some(&(_, piece)) = living.last() {
            self.settle(&Order::new("kill").by(piece).into()).unwrap();
        }
    }

    /// Carries an action through with seeded dice and random answers. A question's default must always do.
    fn settle(&mut self, action: &Action) -> Result<(), Refusal> {
        let (mut answers, mut default) = (Vec::new(), None);
        loop {
            assert!(answers.len() < 500, "{self}: {action:?} never stops asking");
            let progress = match (self.referee.resolve(&self.game, action, &answers), default.take()) {
                (Err(Refusal::BadAnswer(_)), Some(default)) => {
                    answers.pop();
                    answers.push(default);
                    continue;
                }
                (progress, _) => progress?,
            };
            let Some(need) = progress.need else {
                self.commit(progress.events);
                return Ok(());
            };
            let usual = need.answer_with(&mut self.seeded);
            answers.push(self.any_answer(&need).inspect(|_| default = Some(usual.clone())).unwrap_or(usual));
        }
    }

    fn any_answer(&mut self, need: &Need) -> Option<Answer> {
        let Need::Question(question) = need else { return None };
        Some(match &question.form {
            Form::Choice(choices) => Answer::Choice(choices.choose(&mut self.random)?.key.clone()),
            Form::Number(range) => Answer::Number(*[range.start(), range.end()][self.random.random_range(0..2)]),
            Form::Pieces(among) => Answer::Pieces(among.iter().copied().filter(|_| self.random.random()).collect()),
            Form::Spot => Answer::Spot(self.spot()),
            _ => return None,
        })
    }

    fn commit(&mut self, events: Vec<Event>) {
        self.game.extend(&events);
        self.log.push(events);
    }
}
