//! Sharing a volley out for the most kills, and what it is then likely to do.

use std::collections::BTreeMap;

use super::Referee;
use crate::model::{Aim, Effect, Game, Objection, Odds, Order, PieceId, TargetView, VolleyOdds, verbs};

/// So many shooters are shared out together and exactly, by trying every subset. The time trebles with each one more.
const BATCH: usize = 9;
/// What all that a target loses short of its life is worth, in kills. It decides only between equal chances to kill.
const WEAR_WORTH: f64 = 1e-3;
/// What is taken off for the square of a shot's length in inches, so that equal shots do not cross.
const LENGTH_COST: f64 = 1e-9;
/// The target that was clicked counts for this much more than the others.
const FAVOUR: f64 = 1.001;
/// A shot whose odds the rules do not give counts as one that kills this often, which spreads such shots evenly.
const UNKNOWN_KILL: f64 = 0.2;

/// One shooter's best legal attack on one target.
struct Shot {
    order: Order,
    odds: Option<Odds>,
    inches: f64,
}

impl Referee {
    /// The attacks of `shooters` on `targets` that kill the most on average. The first shooter who can fires at the first
    /// target, which is the one that was clicked. Those with no legal shot are left out.
    pub fn share_out(&self, game: &Game, shooters: &[PieceId], targets: &[PieceId]) -> Vec<Order> {
        let mut table: Vec<Vec<Option<Shot>>> =
            shooters.iter().map(|&shooter| self.shots(game, shooter, targets)).collect();
        table.retain(|shots| shots.iter().any(Option::is_some));
        let mut picks: Vec<Option<usize>> = vec![None; table.len()];
        if let Some(lead) = table.iter().position(|shots| shots[0].is_some()) {
            picks[lead] = Some(0);
        }
        let free: Vec<usize> = (0..table.len()).filter(|&shooter| picks[shooter].is_none()).collect();
        for batch in free.chunks(BATCH) {
            let worth = |target: usize, subset: usize| {
                let joining =
                    batch.iter().enumerate().filter(|(bit, _)| subset >> bit & 1 == 1).map(|(_, &shooter)| shooter);
                let firing = (0..picks.len()).filter(|&shooter| picks[shooter] == Some(target)).chain(joining);
                let shots = firing.map(|shooter| table[shooter][target].as_ref()).collect::<Option<Vec<_>>>()?;
                Some(worth(&shots) * if target == 0 { FAVOUR } else { 1.0 })
            };
            for (&shooter, target) in batch.iter().zip(best_split(batch.len(), targets.len(), worth)) {
                picks[shooter] = Some(target);
            }
        }
        table.into_iter().zip(picks).filter_map(|(mut shots, pick)| Some(shots.swap_remove(pick?)?.order)).collect()
    }

    /// Why a piece has no part in a volley at `targets`; none if it could have one.
    pub fn why_holding(&self, game: &Game, shooter: PieceId, targets: &[PieceId]) -> Option<Objection> {
        let attacks = self.volley_attacks(game, shooter);
        if attacks.is_empty() {
            let offers = self.offers(game, Some(shooter));
            let has_more = offers.iter().any(|offer| offer.order.verb == verbs::ATTACK && offer.aim != Aim::Enemy);
            let unready = targets.first().map(|&target| Order::new(verbs::ATTACK).by(shooter).at(target));
            let objection =
                unready.filter(|_| !has_more).and_then(|order| self.objections(game, &order).into_iter().next());
            return Some(
                objection.unwrap_or_else(|| Objection::new("", "has only what is aimed on its own, such as a grenade")),
            );
        }
        let views = attacks.iter().flat_map(|attack| self.survey(game, attack, targets));
        let rank = |view: &TargetView| (is_barred(game, view), view.objections.len(), super::targets::hundredths(view));
        let nearest = views.min_by_key(rank).filter(|view| is_barred(game, view))?;
        Some(nearest.objections.into_iter().next().unwrap_or_else(|| Objection::new("", "probably too far")))
    }

    /// What a volley is likely to do to the pieces that it is aimed at; none unless the rules give odds for every shot.
    pub fn volley_odds(&self, game: &Game, orders: &[Order]) -> Option<VolleyOdds> {
        let mut aimed: BTreeMap<PieceId, Vec<&Order>> = BTreeMap::new();
        for order in orders {
            aimed.entry(order.target_piece()?).or_default().push(order);
        }
        let kill = |(target, orders): (PieceId, Vec<&Order>)| {
            let odds = |order: &&Order| self.ruleset.preview(&super::adjusted(game, order), order)?.odds;
            let each: Vec<Odds> = orders.iter().map(odds).collect::<Option<_>>()?;
            let exact = self.ruleset.volley_kill(game, &orders).map(|kill| kill.to_f64());
            Some((target, exact.unwrap_or_else(|| Odds::kill_together(&each))))
        };
        aimed.into_iter().map(kill).collect::<Option<_>>().map(VolleyOdds)
    }

    /// The best legal shot at each target.
    fn shots(&self, game: &Game, shooter: PieceId, targets: &[PieceId]) -> Vec<Option<Shot>> {
        let mut best: Vec<Option<Shot>> = targets.iter().map(|_| None).collect();
        for attack in self.volley_attacks(game, shooter) {
            for (best, view) in
                best.iter_mut().zip(self.survey(game, &attack, targets)).filter(|(_, it)| !is_barred(game, it))
            {
                let inches = view.preview.as_ref().map_or(0.0, |preview| preview.distance.value.0);
                let shot =
                    Shot { order: attack.clone().at(view.piece), odds: view.preview.and_then(|it| it.odds), inches };
                if best.as_ref().is_none_or(|best| worth(&[&shot]) > worth(&[best])) {
                    *best = Some(shot);
                }
            }
        }
        best
    }
}

/// A target that is probably too far counts as no legal one.
pub(super) fn is_barred(game: &Game, view: &TargetView) -> bool {
    let policy = game.settings().close_calls;
    !view.objections.is_empty() || view.preview.as_ref().is_some_and(|preview| preview.is_probably_too_far(policy))
}

/// What some shots at one target are worth, in kills.
fn worth(shots: &[&Shot]) -> f64 {
    let known = || shots.iter().filter_map(|shot| shot.odds.as_ref());
    let unknown = shots.len() - known().count();
    let kill = 1.0 - (1.0 - Odds::kill_together(known())) * (1.0 - UNKNOWN_KILL).powi(unknown as i32);
    let wear = |odds: &Odds| match &odds.effect {
        Some(Effect::Harm(chance, _)) => chance.to_f64(),
        _ => odds.expected_damage().zip(odds.wear()).map_or(0.0, |(damage, wear)| damage / f64::from(wear.left)),
    };
    // Squared, since two wounds on one man are nearer to a kill than one each on two.
    let worn = known().map(wear).sum::<f64>().min(1.0).powi(2);
    kill + WEAR_WORTH * worn - LENGTH_COST * shots.iter().map(|shot| shot.inches.powi(2)).sum::<f64>()
}

/// The target for each of `shooters` that is worth most in all. `worth` is given a target and a subset of the shooters as
/// bits, and has none for a subset that cannot all fire at it.
fn best_split(shooters: usize, targets: usize, worth: impl Fn(usize, usize) -> Option<f64>) -> Vec<usize> {
    let all = (1_usize << shooters) - 1;
    // For the targets so far: the most that each subset is worth on them, and who of it fires at each one.
    let mut most: Vec<Option<f64>> = (0..=all).map(|subset| (subset == 0).then_some(0.0)).collect();
    let mut shares: Vec<Vec<usize>> = Vec::new();
    for target in 0..targets {
        let own: Vec<Option<f64>> = (0..=all).map(|subset| worth(target, subset)).collect();
        let split = |subset: usize| {
            let parts = std::iter::successors(Some(subset), |&part| Some(part.checked_sub(1)? & subset));
            let sums = parts.filter_map(|part| Some((own[part]? + most[subset & !part]?, part)));
            sums.max_by(|a, b| a.0.total_cmp(&b.0)).map_or((None, 0), |(sum, part)| (Some(sum), part))
        };
        let share;
        (most, share) = (0..=all).map(split).unzip();
        shares.push(share);
    }
    let (mut picks, mut left) = (vec![0; shooters], all);
    for (target, share) in shares.iter().enumerate().rev() {
        let part = share[left];
        (0..shooters).filter(|bit| part >> bit & 1 == 1).for_each(|shooter| picks[shooter] = target);
        left &= !part;
    }
    picks
}

#[cfg(test)]
mod tests {
    use crate::testing::Bench;

    fn volley(bench: &Bench, shooters: &str, targets: &str) -> (String, f64) {
        let ids = |names: &str| names.split(' ').map(|name| bench.piece(name).id).collect::<Vec<_>>();
        let orders = bench.referee.share_out(&bench.game, &ids(shooters), &ids(targets));
        let at =
            orders.iter().map(|order| bench.game.name(order.target_piece().unwrap())).collect::<Vec<_>>().join(" ");
        (at, (bench.referee.volley_odds(&bench.game, &orders).unwrap().expected_kills() * 1e4).round() / 1e4)
    }

    fn lines(rules: &str, weapon: &str, more: &str) -> Bench {
        let row = |name: &str, side: &str, x: u32| {
            (1..=4)
                .map(|n| format!("spawn {name}{n} for {side} at {x},{} with {weapon}\n", 8 + 2 * n))
                .collect::<String>()
        };
        Bench::new(rules, &format!("side Red\nside Blue\n{}{}{more}", row("A", "Red", 10), row("B", "Blue", 14)))
    }

    #[test]
    fn where_one_hit_kills_fire_is_spread_from_the_clicked_target_and_does_not_cross() {
        let bench = lines("tome", "gyro-rifle", "start");
        assert_eq!(volley(&bench, "A1 A2 A3 A4", "B1 B2 B3 B4").0, "B1 B2 B3 B4");
        assert_eq!(volley(&bench, "A1 A2 A3 A4", "B3 B1 B2 B4").0, "B3 B1 B2 B4");
    }

    #[test]
    fn where_there_are_hit_points_fire_is_gathered_until_it_kills() {
        let bench = lines("legowars", "gyro-pistol", "start dice 6 1\nend phase");
        // Three hits of 2 kill a man of 5 HP, and each shot hits on a 4.
        assert_eq!(volley(&bench, "A1 A2 A3 A4", "B2 B1 B3 B4"), ("B2 B2 B2 B2".to_owned(), 0.3125));
        let odds = bench.card("A1 shoots B1").preview.unwrap().odds.unwrap();
        assert_eq!((odds.expected_damage(), odds.shots_to_kill(), odds.is_hopeless()), (Some(1.0), Some(6.0), false));
    }

    #[test]
    fn one_who_holds_fire_says_why() {
        let more = "place A2 at 40,30\nedit A3 items=grenade\nstart\nA4 shoots B4 dice 1";
        let bench = lines("tome", "gyro-rifle", more);
        let why = |name: &str| {
            let objection = bench.referee.why_holding(&bench.game, bench.piece(name).id, &[bench.piece("B1").id]);
            objection.map(|objection| bench.game.say(&objection.reason)).unwrap_or_default()
        };
        let reasons =
            ["", "12.8 in too far", "has only what is aimed on its own, such as a grenade", "has attacked already"];
        assert_eq!(["A1", "A2", "A3", "A4"].map(why), reasons);
    }
}
