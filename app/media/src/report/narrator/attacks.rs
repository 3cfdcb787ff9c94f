//! Attacks and other orders: how each began, and the log's remarks on it in livelier words.

use battle::Remark;
use rules::{Event, Kind, PieceId, verbs};
use tabletop::Inches;

use super::{Narrator, Subject, wordings};
use crate::story::Step;

/// An attack from this near is at close quarters.
const CLOSE: Inches = Inches(1.75);
/// A kill with no more chance than this is remarked on.
const LONG_ODDS: f64 = 0.15;

/// One attack on a piece.
struct Attack<'a> {
    attacker: PieceId,
    target: PieceId,
    weapon: &'a str,
    distance: Inches,
    p_kill: Option<f64>,
}

/// A step's attacks, if it is an order to attack and they are all on pieces.
fn attacks(step: &Step) -> Option<Vec<Attack<'_>>> {
    let all = step.events().iter().filter_map(|event| match *event {
        Event::Attack { attacker, target, ref weapon, distance, p_kill, .. } => {
            Some(target.map(|target| Attack { attacker, target, weapon, distance: distance.value, p_kill }))
        }
        _ => None,
    });
    let is_attack = step.transaction.verb() == Some(verbs::ATTACK) && !step.transaction.captioned;
    all.collect::<Option<Vec<_>>>().filter(|all| is_attack && !all.is_empty())
}

fn has_blast(step: &Step) -> bool {
    step.events().iter().any(|event| matches!(event, Event::Blast { .. }))
}

impl Narrator<'_> {
    pub(super) fn actions(&mut self, steps: &[&Step]) -> Vec<String> {
        let game = &self.story.game;
        let miss = |step: &Step| match (&attacks(step)?[..], &step.transaction.remarks(game, false)[..]) {
            ([attack], [Remark::Blow { is_hit: false, .. }]) => Some((attack.attacker, attack.target)),
            _ => None,
        };
        let mut sentences = Vec::new();
        for run in steps.chunk_by(|a, b| miss(a).zip(miss(b)).is_some_and(|(a, b)| a.0 != b.0)) {
            if let [step] = run {
                sentences.extend(self.action(step));
            } else {
                let (attackers, targets): (Vec<_>, Vec<_>) = run.iter().filter_map(|step| miss(step)).unzip();
                let (who, whom) = (Subject::each(game, &attackers), Subject::of(game, &targets));
                sentences.push(self.say(wordings::ALL_MISS, &who, &[("whom", &whom.words)]));
            }
        }
        sentences
    }

    fn action(&mut self, step: &Step) -> Vec<String> {
        let (game, transaction) = (&self.story.game, &step.transaction);
        if transaction.captioned {
            return vec![step.text.clone()];
        }
        let (mut remarks, attacks) = (transaction.remarks(game, false), attacks(step).unwrap_or_default());
        let plain: Vec<String> = remarks.iter().map(|remark| remark.plain(game)).collect();
        let is_turns_end = transaction.verb() == Some(verbs::END_TURN);
        let opening = self.opening(step, &attacks).or_else(|| transaction.opening_line(game, &plain));
        let mut sentences = Vec::from_iter(opening.filter(|_| !is_turns_end));
        // A kill goes without saying that it hit, and a grenade that lands elsewhere that it missed.
        match remarks[..] {
            [Remark::Blow { is_hit: true, .. }, Remark::Died { .. }, ..] => _ = remarks.remove(0),
            [Remark::Blow { .. }, _, ..] if has_blast(step) => _ = remarks.remove(0),
            _ => {}
        }
        // One that a death sets off has words of its own.
        let mut before_any_death = step.events().iter().take_while(|event| !matches!(event, Event::Became { .. }));
        let mut is_blast_untold = before_any_death.any(|event| matches!(event, Event::Blast { .. }));
        let is_death = |remark: &Remark| matches!(remark, Remark::Died { piece, .. } if game.last_known(*piece).is_none_or(|it| it.kind == Kind::Figure));
        for run in remarks.chunk_by(|a, b| is_death(a) && is_death(b)) {
            if matches!(run[0], Remark::Died { .. } | Remark::Unharmed { .. }) && std::mem::take(&mut is_blast_untold) {
                sentences.push(self.say(wordings::BLAST, &Subject::default(), &[]));
            }
            sentences.extend(self.remarks(run, step.is_attack() && !has_blast(step)));
        }
        if let [Attack { attacker, target, p_kill: Some(chance), .. }] = attacks[..]
            && (f64::MIN_POSITIVE..=LONG_ODDS).contains(&chance)
            && matches!(remarks[..], [Remark::Died { piece, .. }] if piece == target)
        {
            let who = Subject::named(game.name(attacker));
            sentences.push(self.say(wordings::LONG_ODDS, &who, &[("what", &text::percent(chance))]));
        }
        sentences
    }

    /// Explosives and attacks on buildings keep their captions, which say how they were made and at what part.
    fn opening(&mut self, step: &Step, attacks: &[Attack<'_>]) -> Option<String> {
        let game = &self.story.game;
        let (attackers, targets): (Vec<_>, Vec<_>) = attacks.iter().map(|it| (it.attacker, it.target)).unzip();
        let (who, whom) = (Subject::of(game, &attackers), Subject::of(game, &targets).words);
        let is_close = attacks.iter().all(|attack| attack.distance <= CLOSE);
        let is_at_building = targets.iter().any(|&it| game.piece(it).is_some_and(|it| it.kind == Kind::Building));
        let has_no_roll =
            !step.events().iter().any(|event| matches!(event, Event::Outcome { .. } | Event::Became { .. }));
        // Free play calls a nameless weapon "Attack", and leaves it out of the caption.
        let is_named = |weapon: &str| game.say(&step.transaction.caption).contains(&format!(" {weapon}"));
        match attacks {
            [] => None,
            [only] if has_blast(step) || is_at_building || has_no_roll || !is_named(only.weapon) => None,
            [only] => {
                let far = game.settings().length(only.distance).replace(".0 ", " ");
                let words = [("whom", whom.as_str()), ("what", only.weapon), ("far", &far)];
                Some(self.say(if is_close { wordings::STRIKE } else { wordings::SHOT }, &who, &words))
            }
            _ => Some(self.say(if is_close { wordings::BRAWL } else { wordings::VOLLEY }, &who, &[("whom", &whom)])),
        }
    }

    /// One remark, or several deaths together.
    fn remarks(&mut self, run: &[Remark], is_attack: bool) -> Vec<String> {
        let (game, nobody) = (&self.story.game, Subject::default());
        let kind = |piece: PieceId| game.last_known(piece).map_or(Kind::Figure, |piece| piece.kind);
        let (wordings, who) = match run[0] {
            Remark::Tally { hits, shots } => {
                let wordings = match hits {
                    0 => wordings::NO_HITS,
                    _ if hits == shots => wordings::ALL_HITS,
                    _ => wordings::SOME_HITS,
                };
                let hits = Subject { words: wordings::number(hits), is_plural: hits > 1 };
                return vec![self.say(wordings, &hits, &[("shots", &wordings::number(shots))])];
            }
            Remark::Blow { ref word, .. } if is_attack && word == "Hit" => (wordings::HIT, nobody),
            Remark::Blow { ref word, .. } if is_attack && word == "Miss" => (wordings::MISS, nobody),
            Remark::Unharmed { ref pieces, .. } => (wordings::UNHARMED, Subject::each(game, pieces)),
            Remark::Harmed { piece, .. } => {
                let wordings = if kind(piece) == Kind::Building { wordings::HOLED } else { wordings::WOUNDED };
                (wordings, Subject::each(game, &[piece]))
            }
            Remark::Died { piece, .. } if kind(piece) == Kind::Figure => return self.deaths(run),
            Remark::Died { piece, .. } => (wordings::WRECKED, Subject::each(game, &[piece])),
            Remark::Ended(ref winners) if !winners.is_empty() => {
                (wordings::VICTORY, Subject::named(&game.names_of(winners)))
            }
            ref other => return vec![other.plain(game)],
        };
        vec![self.say(wordings, &who, &[])]
    }

    fn deaths(&mut self, run: &[Remark]) -> Vec<String> {
        let game = &self.story.game;
        let deaths =
            run.iter().filter_map(|it| if let &Remark::Died { piece, by } = it { Some((piece, by)) } else { None });
        let side = |piece: PieceId| game.piece(piece)?.side;
        let is_by_friend = |(piece, by): (PieceId, Option<PieceId>)| {
            by.is_some_and(|by| by != piece && side(by).is_some() && game.are_allies(side(by), side(piece)))
        };
        let mut sentences = Vec::new();
        for by_friend in [false, true] {
            let dead: Vec<PieceId> =
                deaths.clone().filter(|&it| is_by_friend(it) == by_friend).map(|it| it.0).collect();
            if !dead.is_empty() {
                sentences.push(self.say(wordings::KILLED, &Subject::each(game, &dead), &[]));
                sentences.extend(by_friend.then(|| self.say(wordings::FRIENDLY_FIRE, &Subject::default(), &[])));
            }
        }
        sentences
    }
}
