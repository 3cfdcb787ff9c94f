//! Seeded random battles under every ruleset. Set `BRIKSCOPE_BATTLES` to play more of them.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "a failed step should fail its test")]

mod player;
mod solids;

use std::collections::BTreeSet;

use brikscope_rules::{Aim, Army, Event, Game, Kind, Piece, RULESETS, Referee, SeededDice, Settings, SideId, Verdict};

use crate::player::Player;

/// For each ruleset, which makes over 200 in all.
const BATTLES: u64 = 52;
const LONGEST_BATTLE: usize = 600;
const TRIALS: u32 = 300;

fn battles() -> u64 {
    std::env::var("BRIKSCOPE_BATTLES").map_or(BATTLES, |count| count.parse().unwrap())
}

fn referees() -> impl Iterator<Item = Referee> {
    RULESETS.iter().map(|info| Referee::new(&Settings::new(info.key)).unwrap())
}

fn fold<'a>(log: impl IntoIterator<Item = &'a Vec<Event>>) -> Game {
    let mut game = Game::default();
    game.extend(log.into_iter().flatten());
    game
}

#[test]
fn random_battles_offer_only_legal_orders_replay_and_end_with_the_last_trooper() {
    let battles = battles();
    for referee in referees() {
        let mut kills = 0;
        for seed in 0..battles {
            let mut player = Player::new(&referee, seed);
            let mut states = Vec::new();
            while player.game.winners().is_none() {
                assert!(states.len() < LONGEST_BATTLE, "{player}: the battle does not end");
                states.push((player.log.len(), player.game.clone()));
                player.act();
                check_ending(&player);
            }
            let stored: Vec<Vec<Event>> = serde_json::from_str(&serde_json::to_string(&player.log).unwrap()).unwrap();
            assert_eq!(fold(&stored), player.game, "{player}: the stored log replays differently");
            for (length, before) in states.iter().rev().step_by(25) {
                assert_eq!(fold(&stored[..*length]), *before, "{player}: replaying to step {length}");
            }
            kills += stored.iter().flatten().filter(|event| matches!(event, Event::Became { by: Some(_), .. })).count();
        }
        assert!(kills as u64 >= battles, "{}: only {kills} pieces fell in combat", referee.ruleset().key);
    }
}

#[test]
fn no_number_in_quotes_in_a_house_rule_overflows_in_play() {
    for rules in ["tome", "professionals"] {
        for typed in ["1e15", "-1e15", "nan"] {
            let referee = Referee::new(&with_every_number(rules, typed)).unwrap();
            for army in Army::ready_made(rules) {
                referee.appraise(&army).unwrap();
            }
            for seed in 0..6 {
                let mut player = Player::new(&referee, seed);
                while player.game.winners().is_none() && player.log.len() < 60 {
                    player.act();
                }
            }
        }
    }
}

/// Settings under which every number of every entry is `typed` in quotes; a count takes it without its sign.
fn with_every_number(rules: &str, typed: &str) -> Settings {
    let mut file = String::new();
    let mut set = |section: &str, key: &str, numbers: &str, counts: &str| {
        for (stats, value) in [(numbers, typed), (counts, typed.trim_start_matches('-'))] {
            file.extend(stats.split(' ').map(|stat| format!("{section}.{key}.{stat} = '{value}'\n")));
        }
    };
    let mut settings = Settings::new(rules);
    let printed = Referee::new(&settings).unwrap();
    for unit in &printed.catalogue().units {
        let numbers = "cost move cc-bonus rank area mounts runway multiplier length width";
        set("units", &unit.key, numbers, "power feats ratio class");
    }
    for item in &printed.catalogue().items {
        if item.fields.iter().any(|field| field.key == "damage") {
            set("weapons", &item.key, "cost range usage penalty breaks-over size blox", "hands class");
        } else {
            set("gear", &item.key, "cost cc-bonus penalty range usage", "hands");
        }
    }
    settings.house_rules.push(&file);
    settings
}

/// A battle goes on while two sides have fighters, and is won by the side that has the last of them.
fn check_ending(player: &Player<'_>) {
    let (game, is_free_play) = (&player.game, player.referee.ruleset().key == "freeplay");
    let fights = |piece: &&Piece| match piece.kind {
        Kind::Figure => piece.design.unit != "normal-person",
        Kind::Vehicle | Kind::Flyer => is_free_play,
        Kind::Building | Kind::Object => false,
    };
    let sides = game.pieces().filter(|piece| piece.is_alive()).filter(fights).filter_map(|piece| piece.side);
    let left: BTreeSet<SideId> = sides.filter(|&side| !game.side(side).unwrap().out).collect();
    match game.winners() {
        None => assert!(left.len() > 1, "{player}: the battle goes on with only {left:?}"),

        Some(winners) => assert_eq!(winners, Vec::from_iter(left), "{player}: the winners"),
    }
}

#[test]
fn sampled_results_agree_with_the_exact_odds() {
    for referee in referees() {
        let mut seen = Vec::new();
        for seed in 1000..1100 {
            let mut player = Player::new(&referee, seed);
            while player.game.winners().is_none() && player.log.len() < 40 && seen.len() < 8 {
                sample_a_new_attack(&mut player, &mut seen);
                player.act();
            }
            if seen.len() == 8 {
                break;
            }
        }
        assert!(seen.len() >= 4, "{}: only {seen:?} were tried", referee.ruleset().key);
    }
}

/// Rolls out a legal attack many times, if one has odds that have not been `seen`.
fn sample_a_new_attack(player: &mut Player<'_>, seen: &mut Vec<(String, f64)>) {
    let Some(actor) = player.any_waiting() else { return };
    let (referee, game) = (player.referee, &player.game);
    let offers =
        referee.offers(game, Some(actor)).into_iter().filter(|offer| matches!(offer.aim, Aim::Enemy | Aim::Spot));
    let attacks =
        offers.flat_map(|offer| referee.targets(game, &offer).into_iter().map(move |view| (offer.order.clone(), view)));
    let attacks = attacks.inspect(|(order, view)| {
        let card = referee.card(game, &order.clone().at(view.piece));
        assert_eq!((&view.objections, &view.preview), (&card.objections, &card.preview), "the overlay and the card");
    });
    let mut fresh = attacks.filter(|(_, view)| view.objections.is_empty()).filter_map(|(order, view)| {
        let preview = view.preview?;
        let odds = preview.odds.filter(|odds| (0.05..0.95).contains(&odds.kill.to_f64()))?;
        let key = (preview.weapon, odds.kill.to_f64());
        (!seen.contains(&key)).then_some((order.at(view.piece), view.piece, odds, key))
    });
    let Some((order, target, odds, key)) = fresh.next() else { return };
    let (mut hits, mut kills, mut seeded) = (0, 0, SeededDice::new(seen.len() as u64, 0));
    for _ in 0..TRIALS {
        let events = referee.play_out(game, &order.clone().into(), &mut seeded).unwrap();
        let first = events.iter().find_map(|event| match event {
            Event::Outcome { verdict: verdict @ (Verdict::Hit | Verdict::Miss), .. } => Some(*verdict),
            _ => None,
        });
        let mut after = game.clone();
        after.extend(&events);
        hits += u32::from(first != Some(Verdict::Miss));
        kills += u32::from(after.piece(target).is_none_or(|piece| !piece.is_alive()));
    }
    for (count, chance) in [(hits, odds.hit.to_f64()), (kills, odds.kill.to_f64())] {
        let (share, sigma) =
            (f64::from(count) / f64::from(TRIALS), (chance * (1.0 - chance) / f64::from(TRIALS)).sqrt());
        assert!((share - chance).abs() <= 4.0 * sigma, "{player}: {order:?} came to {share}, against {odds:?}");
    }
    seen.push(key);
}
