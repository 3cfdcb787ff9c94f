//! Every word of a line counts: deleting one, doubling one or adding a clause changes the result, or is refused.

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use strum::VariantNames;
use text::Document;

use crate::files::script::setup;
use crate::files::script::words::Words;
use crate::files::{Script, Step};
use crate::model::{Event, Phrase, SeededDice};
use crate::referee::Progress;
use crate::rulesets::RULESETS;
use crate::testing::Bench;

/// The words that may be left out to no effect, since what follows or precedes them says the same. None may be doubled.
const FILLERS: &[&str] = &["a", "the", "at", "to", "on", "for", "with", "tag", "points", "seconds", "degrees"];
/// How many lines are drawn from each pattern.
const DRAWS: usize = 2;

/// Clauses that are put after a line that does not have them.
const EXTRAS: &[&str] = &[
    "Dan",
    "at Dan",
    "at 31,7",
    "to 31,7",
    "by 1,2",
    "via 3,29",
    "facing 17",
    "7",
    "with WEAPON",
    "at Hedge",
    "for Green",
    "2d8",
    "\"words\"",
    "killing Dan",
    "side=Green",
    "count=2",
    "width=7",
    "level=3",
    "stories=1",
    "water",
];

/// In a pattern, `|` parts alternatives, `SPOT` is any spot, and the clauses after each `/` come in any order.
const EVERYWHERE: &[&str] = &[
    "version 1",
    "title The Raid (part 2)",
    "title Game night #3",
    "table 120 x|by 90 cm",
    "table 6 x 4 ft",
    "table-file my table.toml",
    "lens-file lens (1).yml",
    "photo turn (2).jpg",
    "limit 450 points",
    "team 2 The Old Guard",
    "objective Old mill / at SPOT / radius=3 / points=2",
    "objective Crate / carry / at SPOT / points=2",
    "turns 5",
    "scenario Crate raid",
    "close calls roll off",
    "house rules ours.toml",
    "seed 7",
    "side The Gold Army / team 2 / army army (1).toml / ready-made",
    "terrain wall North wall / from SPOT to SPOT / height 3 cm / width 2",
    "terrain wall / from 10,20 to 30,20 to 30,30 / width 1",
    "terrain hill / corners 1,1 9,1 9,9 1,9 / height 2",
    "bind Ann to tag 17 behind|left",
    "wait for 2.5 seconds",
    "wait to the end",
    "star",
    "undo",
    "redo",
    "end turn",
    "Ann moves|move / to|by SPOT / via SPOT SPOT / facing 45 degrees",
    "Ann moves by 3,6 studs|cm",
    "Ann, Eve and Truck move by 1,1",
    "Ann shoots|attacks / at Bob / with WEAPON",
    "Ann shoots Bob killing Bob",
    "Ann shoots Bob ; Eve shoots Cy",
    "kill Bob, Cy",
    "down Bob",
    "Ann kills Bob",
    "revive Fay",
    "place Ann / at SPOT / facing 45°",
    "place Ann at Bob",
    "board Ann on the Truck",
    "leave Gus to SPOT",
    "Ann gives / a WEAPON / to Bob",
    "give Truck to Green",
    "edit Ann / name=\"Big Ann\" / move=8 / with WEAPON",
    "spawn Trooper #2 / as VEHICLE / for Green / at SPOT / count=2 / squad=Late / facing 45",
    "spawn Rex (old) / with WEAPON, WEAPON / move=7",
    "remove Bob|Hedge",
    "explode / at 10,10 / radius=9 cm / answer Ann",
    "explode / at 10,10 / 3 d10 / radius=5",
    "roll 3 d6 + 2 / \"for luck\" / dice 4 5 6",
    "Ann contests / Bob / \"a shove\" / 2 d6 against 1d10",
    "say Good game :)",
    "breach / via 19,19 19,25 / width=3",
    "rubble at 19,22",
    "rubble Hedge",
    "finish for Green",
    "depart for Green / heir=Blue",
    "rejoin for Green",
];

const TOME: &[&str] = &[
    "rules legowars",
    "switch cumulative-damage",
    "terrain building / from SPOT to SPOT / material building-2",
    "initiative",
    "Ann swaps Eve",
    "Ann lobs / at Bob / with WEAPON",
    "Ann sews Fay / turns=2",
    "Ann rebuilds Truck / length=7",
    "start first=Green",
    "combat",
    "concede for Green",
    "blast / at 10,10 / damage=3d10 / knockback",
    "Ann shoots / Bob / cover / dice 1",
    "Eve strikes Bob",
    "Ann charges Bob",
    "Ann throws at Bob",
    "Ann sticks Bob",
    "Ann bombs Bob",
    "Hal drops-on Bob dice 6",
    "Ann moves / by 0,1 / water / slope=uphill / obstacles 1",
    "Ann faces Bob|Hedge|SPOT",
    "Fay stands",
    "Ann shoves Bob",
    "Ann falls / on Bob / stories=2",
    "Ann falls to SPOT",
    "Ann picks up Crate",
    "Ann drags Crate",
    "Ann puts down the WEAPON",
    "Ann piles",
    "Ann acts what=\"pulls a lever\"",
    "Ann works",
    "Ann undresses",
    "Ann embarks on Truck",
    "Gus disembarks",
    "Gus drives",
    "challenge Truck",
    "Truck rams / Bob / via SPOT",
    "Ann rights Truck",
    "Hawk takes off strip=1",
    "Hawk lands strip=1",
    "Ann takes over Fort",
    "Ann feat / effect=second-shot / no opposed",
];

const PROFESSIONALS: &[&str] = &[
    "Ann tags Bob",
    "Ann salvages Truck",
    "Ann repairs Truck",
    "Ann rebuilds / Truck / length=8 / no controls",
    "Truck tows Hawk",
    "Truck unhitches",
    "Ann treats Fay",
    "Ann gives up Fay",
    "Ann takes console Bob",
    "Ann sprays",
    "Ann welds Crate",
    "Ann mortars Fort",
    "Ann detonates",
    "signal Ann",
    "brief Ann what=hold",
    "Ann succeeds Fay by-message",
    "Ann go-it-alone",
];

const LEGOWARS: &[&str] = &[
    "rules tome",
    "switch over-six six-hits",
    "start",
    "end phase",
    "Ann holds",
    "line / for Green / at SPOT",
    "Ann embarks on Truck",
    "Truck rams Bob|Hedge",
    "Ann repairs Truck",
    "Ann salvages Truck",
    "Ann comm-op",
    "Ann joins Cy",
    "challenge Truck",
    "withdraw Bob",
    "points Truck left=3",
];

const FREEPLAY: &[&str] = &[
    "rules tome",
    "switch units studs",
    "start",
    "Ann shoots Bob 2 d6 / need=2 / answer wounded",
    "Ann attacks / at SPOT / blast=90 cm / answer Bob, Cy",
    "Ann shoots Bob blocked",
    "heal Bob",
];

/// A ruleset's patterns, and what its weapon, vehicle, flyer, building and object are called.
fn ruleset(key: &str) -> (Vec<&'static str>, [&'static str; 5]) {
    let tome = ["cutlass", "ground-medium", "flyer-small", "building-1", "blok"];
    let (own, names) = match key {
        "tome" => (TOME.to_vec(), tome),
        "professionals" => ([TOME, PROFESSIONALS].concat(), tome),
        "legowars" => (LEGOWARS.to_vec(), ["gyro-pistol", "medium-vehicle", "flyer", "base", "bunker"]),
        _ => (FREEPLAY.to_vec(), ["hand-weapon", "vehicle", "flyer", "building", "object"]),
    };
    ([EVERYWHERE, &own].concat(), names)
}

fn battle(rules: &str, [weapon, vehicle, flyer, building, object]: [&str; 5]) -> Bench {
    let mut bench = Bench::new(rules, "side Red\nside Blue\nside Green\nterrain wall Hedge from 15,22 to 25,22");
    let first = bench.referee.catalogue().starter.items[0].key.clone();
    bench.run(&format!(
        "spawn Ann at 10,10 with {first}, {weapon}\nspawn Eve at 12,8\nspawn Fay at 9,10\nspawn Gus\nspawn Hal at 10,13,5
         spawn Bob for Blue at 10,13\nspawn Cy for Blue at 13,14 squad=Pack\nspawn Dan for Blue at 14,10
         spawn Truck as {vehicle} at 5,5\nspawn Hawk as {flyer} at 30,10\nspawn Fort as {building} for Blue at 40,30
         terrain wall Fence from 15,24 to 25,24\nspawn Crate as {object} at 10.5,10\nspawn Rock as {object}\nboard Rock Hal\nboard Gus Truck\ndown Fay\nstart"
    ));
    // A mechanik needs a Ker-Pow! result to mend.
    let (truck, troubles) = (bench.piece("Truck").id, serde_json::json!([{ "row": "half-speed", "from": 1 }]));
    bench.game.apply(&Event::Marked { piece: Some(truck), mark: "troubles".into(), value: troubles });
    bench
}

fn draw(pattern: &str, [weapon, vehicle, ..]: [&str; 5], random: &mut ChaCha8Rng) -> String {
    let mut clauses: Vec<&str> = pattern.split(" / ").collect();
    clauses[1..].shuffle(random);
    let word = |word: &str| match *word.split('|').collect::<Vec<_>>().choose(random).unwrap() {
        "SPOT" => format!("{},{}", random.random_range(11..30), random.random_range(11..20)),
        word => word.replace("WEAPON", weapon).replace("VEHICLE", vehicle),
    };
    clauses.join(" ").split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// What a step comes to, as the players would see it.
#[derive(Debug, PartialEq)]
enum Effect {
    Settled { titles: Vec<Phrase>, events: Vec<Event>, untyped_answers: usize },
    Other(Box<Step>),
}

fn effects(bench: &Bench, line: &str) -> Result<Vec<Effect>, String> {
    let Bench { referee, game, .. } = bench;
    let mut script = Script::new(Document::new("orders", line));
    let mut effects = Vec::new();
    while let Some(step) = script.next_step(referee, game).map_err(|why| why.message)? {
        let Step::Act { action, mut replies } = step else {
            effects.push(Effect::Other(step.into()));
            continue;
        };
        let (mut answers, mut untyped_answers, mut seeded) = (Vec::new(), 0, SeededDice::new(1, 0));
        let events = loop {
            let Progress { events, need } = referee.resolve(game, &action, &answers).map_err(|why| why.to_string())?;
            let Some(need) = need else { break events };
            let typed = replies.answer(game, &need)?;
            untyped_answers += usize::from(typed.is_none());
            answers.push(typed.unwrap_or_else(|| need.answer_with(&mut seeded)));
        };
        replies.unused().map_or(Ok(()), Err)?;
        let titles = action.orders.iter().map(|order| referee.card(game, order).title).collect();
        effects.push(Effect::Settled { titles, events, untyped_answers });
    }
    Ok(effects)
}

/// The lines that differ from `line` by a word or a clause, each with whether it may come to the same.
fn mutants(line: &str, weapon: &str) -> Vec<(String, bool)> {
    let words: Vec<&str> = line.split(' ').collect();
    let mut mutants = Vec::new();
    for (index, word) in words.iter().enumerate() {
        mutants.push(([&words[..index], &words[index + 1..]].concat().join(" "), FILLERS.contains(word)));
        mutants.push(([&words[..=index], &words[index..]].concat().join(" "), false));
    }
    mutants.extend(EXTRAS.iter().map(|extra| (format!("{line} {}", extra.replace("WEAPON", weapon)), false)));
    mutants
}

/// The directive or the verbs that a line uses.
fn heads(bench: &Bench, line: &str) -> Vec<String> {
    match setup::directive(&Words::new(line).unwrap()) {
        Some(directive) => vec![directive.as_ref().to_owned()],
        None => bench.action(line).orders.iter().map(|order| order.verb.to_string()).collect(),
    }
}

#[test]
fn no_word_of_any_directive_or_verb_is_dropped() {
    let mut faults = Vec::new();
    for info in RULESETS {
        let (patterns, names) = ruleset(info.key);
        let (battle, empty) = (battle(info.key, names), Bench::new(info.key, ""));
        let (mut random, mut covered) = (ChaCha8Rng::seed_from_u64(12), BTreeSet::new());
        for pattern in patterns {
            let bench = if pattern.starts_with("rules") { &empty } else { &battle };
            for mut line in (0..DRAWS).map(|_| draw(pattern, names, &mut random)).collect::<BTreeSet<_>>() {
                if effects(bench, &line).is_err() {
                    line += " anyway";
                }
                let whole = effects(bench, &line);
                if let Err(why) = &whole {
                    faults.push(format!("{}: `{line}` is refused: {why}", info.key));
                    continue;
                }
                covered.extend(heads(bench, &line));
                for (mutant, may_be_alike) in mutants(&line, names[0]) {
                    if !may_be_alike && effects(bench, &mutant) == whole {
                        faults.push(format!("{}: `{mutant}` comes to the same as `{line}`", info.key));
                    }
                }
            }
        }
        let verbs = battle.referee.catalogue().verbs.iter().map(|verb| verb.key.as_str());
        let missed = verbs.chain(setup::Directive::VARIANTS.iter().copied()).filter(|head| !covered.contains(*head));
        faults.extend(missed.map(|head| format!("{}: no line tries {head}", info.key)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
