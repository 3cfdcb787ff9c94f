//! Settling an action: objections, close calls and results marked by hand.

use super::{Progress, Referee, Refusal, adjusted, by_hand, unknown};
use crate::kit::{Pausable, Pause, Resolver, objectives};
use crate::model::{
    Action, Answer, AttackPreview, Design, Event, Game, Need, Objection, Order, Piece, PieceId, SeededDice, Verdict,
};

impl Referee {
    /// Runs an action as far as `answers` take it. It is pure: call it again with one more answer to go on.
    pub fn resolve(&self, game: &Game, action: &Action, answers: &[Answer]) -> Result<Progress, Refusal> {
        let mut answers = answers.iter();
        self.resolve_asking(game, action, |_| answers.next().cloned())
    }

    /// The same in one pass, asking `answers` for each in turn until it has none.
    pub fn resolve_asking(
        &self,
        game: &Game,
        action: &Action,
        answers: impl FnMut(&Need) -> Option<Answer>,
    ) -> Result<Progress, Refusal> {
        self.check_marks(game)?;
        action.orders.iter().try_for_each(|order| self.check_words(game, order))?;
        let objections: Vec<Objection> = action.orders.iter().flat_map(|order| self.objections(game, order)).collect();
        if !objections.is_empty() && !action.waive {
            return Err(Refusal::objecting(game, objections));
        }
        let mut resolver = Resolver::new(game, &self.marks, answers);
        objections.into_iter().for_each(|objection| resolver.emit(Event::Waived { objection }));
        let flow = match &action.marked {
            Some(dead) => self.mark_result(&mut resolver, &action.orders, dead),
            None => self.carry_out_all(&mut resolver, action),
        };
        if let Some(why) = resolver.failed_mark {
            return Err(Refusal::Invalid(why));
        }
        match flow {
            Ok(()) => Ok(Progress { events: resolver.events, need: None }),
            Err(Pause::Need(need)) => Ok(Progress { events: resolver.events, need: Some(need) }),
            Err(Pause::BadAnswer(why)) => Err(Refusal::BadAnswer(why)),
            Err(Pause::Impossible(why)) => Err(Refusal::Invalid(resolver.game.say(&why))),
        }
    }

    /// Runs an action to its end, with dice from `seeded` and the default answer to every question.
    pub fn play_out(&self, game: &Game, action: &Action, seeded: &mut SeededDice) -> Result<Vec<Event>, Refusal> {
        Ok(self.resolve_asking(game, action, |need| Some(need.answer_with(seeded)))?.events)
    }

    fn check_words(&self, game: &Game, order: &Order) -> Result<(), Refusal> {
        let verbs = &self.catalogue.verbs;
        if !verbs.iter().any(|verb| verb.key == order.verb) {
            return Err(unknown("order", &order.verb, verbs.iter().map(|verb| &verb.key)));
        }
        if !order.stats.is_empty()
            && let Some(actor) = order.actor.and_then(|id| adjusted(game, order).piece(id).cloned())
        {
            self.ruleset.blueprint(&actor.design).map_err(Refusal::Invalid)?;
        }
        Ok(())
    }

    fn carry_out_all(&self, resolver: &mut Resolver<'_>, action: &Action) -> Pausable {
        let [order] = action.orders.as_slice() else { return self.carry_out_volley(resolver, action) };
        self.carry_out(resolver, order)?;
        self.settle(resolver)
    }

    /// Follows up what has happened since this was last done.
    pub(super) fn settle(&self, resolver: &mut Resolver<'_>) -> Pausable {
        by_hand::see_off(self, resolver)?;
        self.ruleset.settle(resolver)?;
        objectives::settle(resolver);
        resolver.settled = resolver.events.len();
        Ok(())
    }

    pub(crate) fn carry_out(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        if let Some(verb) = by_hand::verb(order) {
            return by_hand::resolve(self, resolver, verb, order);
        }
        with_own_stats(resolver, order, |resolver| {
            if let Some(AttackPreview { distance, limit: Some(limit), .. }) = self.declare_attack(resolver, order)
                && !resolver.settle_close_call(distance, limit)?
            {
                withdraw_odds(&mut resolver.events);
                resolver.outcome(order.target_piece(), Verdict::Miss, "Out of range");
                return self.ruleset.spend(resolver, order);
            }
            self.ruleset.resolve(resolver, order)
        })
    }

    fn mark_result(&self, resolver: &mut Resolver<'_>, orders: &[Order], dead: &[PieceId]) -> Pausable {
        for order in orders.iter().filter(|order| !by_hand::handles(order)) {
            let before = resolver.game.clone();
            self.declare_attack(resolver, order);
            self.ruleset.spend(resolver, order)?;
            self.ruleset.resolve_unrolled(resolver, &before, order)?;
        }
        resolver.emit(Event::MarkedByHand);
        for &piece in dead {
            let killer = orders.iter().find(|order| order.target_piece() == Some(piece)).or(orders.first());
            resolver.kill(piece, killer.and_then(|order| order.actor));
        }
        let is_told = |id: &PieceId| {
            let tells = |event: &Event| matches!(event, Event::Outcome { piece, .. } if *piece == Some(*id));
            dead.contains(id) || resolver.events.iter().any(tells)
        };
        for spared in orders.iter().filter_map(Order::target_piece).filter(|id| !is_told(id)).collect::<Vec<_>>() {
            resolver.outcome(Some(spared), Verdict::Unharmed, "Unharmed");
        }
        self.settle(resolver)
    }

    fn declare_attack(&self, resolver: &mut Resolver<'_>, order: &Order) -> Option<AttackPreview> {
        let preview = self.ruleset.preview(&resolver.game, order)?;
        resolver.emit(Event::Attack {
            attacker: order.actor?,
            target: order.target_piece(),
            weapon: preview.weapon.clone(),
            from: preview.line.0,
            to: preview.line.1,
            distance: preview.distance,
            p_hit: preview.odds.as_ref().map(|odds| odds.hit.to_f64()),
            p_kill: preview.odds.as_ref().map(|odds| odds.kill.to_f64()),
        });
        Some(preview)
    }
}

/// Takes the odds off the last attack, which proved to be out of range and so says nothing of anybody's luck.
fn withdraw_odds(events: &mut [Event]) {
    if let Some(Event::Attack { p_hit, p_kill, .. }) = events.iter_mut().rfind(|it| matches!(it, Event::Attack { .. }))
    {
        *p_hit = None;
        *p_kill = None;
    }
}

/// Runs `procedure` with the order's own stats on its actor, and then puts the actor's back.
fn with_own_stats(
    resolver: &mut Resolver<'_>,
    order: &Order,
    procedure: impl FnOnce(&mut Resolver<'_>) -> Pausable,
) -> Pausable {
    if order.stats.is_empty() {
        return procedure(resolver);
    }
    let Piece { id: piece, mut design, .. } = resolver.piece(order.actor)?;
    let stats = design.stats.clone();
    design.stats.extend(order.stats.clone());
    resolver.emit(Event::Redesigned { piece, design });
    procedure(resolver)?;
    if let Some(actor) = resolver.game.piece(piece) {
        resolver.emit(Event::Redesigned { piece, design: Design { stats, ..actor.design.clone() } });
    }
    Ok(())
}
