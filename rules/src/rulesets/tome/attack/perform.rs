//! Rolling an attack and settling what it hits.

use tabletop::Point;

use super::{Attack, AttackWith, Mode};
use crate::kit::{Pausable, Pause};
use crate::model::{Item, Kind, PieceId, Placement, Target, Verdict};
use crate::rulesets::tome::base::Feature;
use crate::rulesets::tome::blast::Blast;
use crate::rulesets::tome::context::{OrderContext, WriteContext, heading};
use crate::rulesets::tome::harm::Hit;
use crate::rulesets::tome::marks::{ATTACKED, EXTRA_SHOTS, FIRED, LANDED};
use crate::rulesets::tome::rolls::HitResult;
use crate::rulesets::tome::stats::Class;
use crate::rulesets::tome::{blast, collision, melee, rolls, time_bomb};

pub(super) fn perform(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let attack = Attack::plan(act).map_err(|objection| Pause::Impossible(objection.reason))?;
    let spent = attack.pay(play)?;
    if attack.is_exchange() { melee::exchange(&attack, spent, play) } else { attack.roll(spent, play) }
}

impl Attack<'_> {
    /// Charges the attack to its maker with no dice.
    pub(in crate::rulesets::tome) fn spend(&self, play: &mut WriteContext<'_, '_>) -> Pausable {
        let spent = self.pay(play)?;
        if self.is_exchange() {
            melee::engage(self, play);
        }
        match spent {
            Some(bomb) if self.mode == Mode::Strike => time_bomb::stick(self, bomb, play),
            _ if !self.is_blast() => self.leave_lying(spent, self.span.to, play),
            _ => {}
        }
        Ok(())
    }

    /// Uses up the turn's attack, and takes from the attacker whatever leaves his hand.
    fn pay(&self, play: &mut WriteContext<'_, '_>) -> Pausable<Option<Item>> {
        let actor = self.act.actor;
        if !matches!(self.mode, Mode::Bomb | Mode::Charge) {
            play.begin_combat(actor.side)?;
        }
        if let Some(gunner) = self.gunner {
            let is_extra = self.is_second_shot();
            play.amend(gunner.id, &EXTRA_SHOTS, |left| *left = left.saturating_sub(is_extra.into()));
            play.mark(gunner.id, &ATTACKED, true);
        }
        let slot = match self.with {
            AttackWith::Arm(arm) => arm.slot,
            AttackWith::Gear(slot) => Some(slot),
            AttackWith::Load(_) => None,
        };
        if actor.kind != Kind::Figure && !self.is_second_shot() {
            play.amend(actor.id, &FIRED, |fired| fired.extend(slot));
        }
        let is_spent = self.can_fumble() || (self.is_blast() && play.rules.is_on("single-shot-ordnance"));
        Ok(match slot {
            Some(slot) if is_spent || self.mode == Mode::Throw => play.take_item(actor.id, slot),
            _ => None,
        })
    }

    /// Rolls to hit and settles the result. `spent` is the item that has left the attacker's hand.
    pub(in crate::rulesets::tome) fn roll(&self, spent: Option<Item>, play: &mut WriteContext<'_, '_>) -> Pausable {
        let (actor, victim) = (self.act.actor, self.victim.map(|victim| victim.id));
        let gunner = Some(self.gunner.unwrap_or(actor).id);
        let result = rolls::aim(play.roller(), self.aiming(), gunner, &self.modifiers())?;
        match result {
            HitResult::Hit => {
                play.outcome(victim, Verdict::Hit, "Hit");
                self.land(spent, play)
            }
            HitResult::Miss { all_ones: true, .. } if self.can_fumble() => {
                play.outcome(Some(actor.id), Verdict::Miss, "Fumble");
                play.say(format!("It goes off in {}'s hand.", actor.id));
                self.fumbled().map_or(Ok(()), |blast| play.explode(&blast))
            }
            _ if matches!(self.mode, Mode::Throw | Mode::Drop | Mode::Lob) => {
                play.outcome(
                    victim,
                    Verdict::Miss,
                    if matches!(result, HitResult::Short { .. }) { "Short" } else { "Miss" },
                );
                let spot = self.scatter(result, play)?;
                self.come_down(spent, spot, play)
            }
            _ => {
                play.outcome(victim, Verdict::Miss, if self.mode == Mode::Bomb { "Dud" } else { "Miss" });
                Ok(())
            }
        }
    }

    /// Its blast at `centre`, if it makes one. On a `direct` hit the target takes the whole of it.
    pub(super) fn blast(&self, centre: Point, direct: bool) -> Option<Blast> {
        let direct =
            (direct && self.mode != Mode::Bomb).then(|| (self.target, self.hit.from.unwrap_or(self.span.from)));
        // One that is thrown at a fellow passenger never leaves the cabin.
        let is_shared = |id: &PieceId| self.victim.is_some_and(|victim| victim.aboard == Some(*id));
        let inside = blast::container(self.act.view, self.act.actor).filter(is_shared);
        self.is_blast().then(|| Blast { direct, inside, ..Blast::new(centre, self.hit.damage.dice, self.hit.by) })
    }

    /// Its blast if it goes off in the attacker's hand.
    pub(super) fn fumbled(&self) -> Option<Blast> {
        Some(Blast { inside: blast::container(self.act.view, self.act.actor), ..self.blast(self.span.from, false)? })
    }

    fn land(&self, spent: Option<Item>, play: &mut WriteContext<'_, '_>) -> Pausable {
        if self.mode == Mode::Strike && self.is(Class::TimeBomb) {
            spent.into_iter().for_each(|bomb| time_bomb::stick(self, bomb, play));
            return Ok(());
        }
        let victim = self.victim.map(|victim| victim.id);
        if let Some(feature) = self.feature {
            self.harm_feature(feature, play)?;
        }
        if let Some(mut blast) = self.blast(self.span.to, self.feature.is_none()) {
            if self.feature.is_some() && self.victim.is_some_and(|it| it.kind == Kind::Building) {
                blast.spared.extend(victim);
            }
            return play.explode(&blast);
        }
        match (self.mode, self.target) {
            _ if self.feature.is_some() => {}
            (Mode::Lob | Mode::Drop, _) => return self.smash(Some(self.target), self.span.to, play),
            (Mode::Charge, _) => collision::couch(self, play)?,
            (_, Target::Piece(victim)) => {
                play.harm(victim, &self.hit)?;
            }
            (_, Target::Terrain(terrain)) => {
                play.harm_terrain(terrain, self.span.to, &self.hit, false)?;
            }
            (_, Target::Spot(_)) => {}
        }
        self.leave_lying(spent, self.span.to, play);
        Ok(())
    }

    fn harm_feature(&self, feature: Feature<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
        match (self.target, self.explosive().and_then(|explosive| explosive.slot)) {
            (Target::Piece(bearer), Some(slot)) => play.harm_explosive(bearer, slot, &self.hit),
            (Target::Piece(building), None) => play.harm_feature(building, feature, &self.hit),
            (Target::Terrain(terrain), _) => play.harm_terrain(terrain, self.span.to, &self.hit, true).map(drop),
            (Target::Spot(_), _) => Ok(()),
        }
    }

    /// What a stray throw, drop or launch does where it lands (T-6.4, T-12.7).
    fn come_down(&self, spent: Option<Item>, spot: Point, play: &mut WriteContext<'_, '_>) -> Pausable {
        if let Some(blast) = self.blast(spot, false) {
            return play.explode(&blast);
        }
        if self.mode != Mode::Lob {
            self.leave_lying(spent, spot, play);
            return Ok(());
        }
        let view = self.act.view;
        let is_in_the_way = |id: PieceId| id != self.act.actor.id && self.payload.is_none_or(|it| it.id != id);
        let under = view.living().filter(|it| it.aboard.is_none() && is_in_the_way(it.id) && view.touches(it, spot));
        let struck = under.min_by_key(|piece| Target::Piece(piece.id) != self.target);
        self.smash(struck.map(|piece| piece.id.into()), spot, play)
    }

    /// A payload or a dropped load comes down, and it and what it hits test against one roll (T-8.7, T-12.7, T-12.8).
    fn smash(&self, struck: Option<Target>, spot: Point, play: &mut WriteContext<'_, '_>) -> Pausable {
        let falling = self.payload.or(self.load());
        if let Some(falling) = falling {
            let spot = spot.at_height(spot.z.max(self.act.space().surface(spot, Some(falling)).z));
            play.set_down(falling.id, Some(Placement::exact(spot, heading(falling))));
            if falling.kind == Kind::Flyer && self.mode == Mode::Lob {
                play.say(format!("{} is airborne.", falling.id));
                play.mark(falling.id, &LANDED, Some(false));
                return Ok(());
            }
            if self.act.profile(falling).carries("magnetic-parachute") {
                play.say(format!("{} floats down unhurt.", falling.id));
                return Ok(());
            }
        }
        let (hit, force) =
            (Hit { from: None, ..self.hit }, rolls::damage(play.roller(), self.hit.damage, self.hit.by, None)?);
        match struck {
            Some(Target::Piece(victim)) => {
                play.withstand(victim, force, &self.hit)?;
            }
            Some(Target::Terrain(terrain)) => {
                play.batter_terrain(terrain, spot, force, &hit, false)?;
            }
            Some(Target::Spot(_)) | None => {}
        }
        falling.map_or(Ok(()), |falling| play.withstand(falling.id, force, &hit).map(drop))
    }

    /// T-6.3: what was thrown lies where it lands.
    fn leave_lying(&self, spent: Option<Item>, spot: Point, play: &mut WriteContext<'_, '_>) {
        let spot = self.act.space().surface(spot, self.load());
        if let Some(load) = self.load() {
            play.set_down(load.id, Some(Placement::exact(spot, heading(load))));
        } else if self.mode == Mode::Throw
            && let Some(item) = spent
        {
            play.strew(item, Some(spot));
        }
    }
}
