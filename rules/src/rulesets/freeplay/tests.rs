use tabletop::Inches;

use crate::model::{Condition, Effect, Role, Shape, SideId};
use crate::testing::Bench;

fn bench(ann: &str, bob: &str) -> Bench {
    let pieces = format!("spawn Ann as figure at 2,2 {ann}\nspawn Bob as figure for Blue at 10,2 {bob}");
    Bench::new("freeplay", &format!("side Red\nside Blue\n{pieces}\nspawn Cy for Blue at 11,2 armor=3\nstart"))
}

#[test]
fn moves_add_up_over_a_turn_and_start_afresh_in_the_next() {
    let mut bench = bench("move=6", "");
    assert!(bench.run("Ann moves by 0,4").refusal("Ann moves by 0,3").contains("1.0 in too far"));
    bench.run("end turn\nend turn\nAnn moves by 0,6");
    assert_eq!((bench.game.turn().round, bench.game.turn().side), (2, Some(SideId(0))));
}

#[test]
fn stats_and_labels_are_in_the_chosen_unit_unless_they_name_another() {
    let mut bench = bench("", "");
    bench.run("switch units centimetres\nedit Ann move=6 in range=12.7");
    let info = bench.piece_info("Ann");
    assert_eq!(info.move_left, Some(Inches(6.0)));
    assert_eq!(info.guides.iter().map(|guide| guide.role).collect::<Vec<_>>(), [Role::Move, Role::Range]);
    assert_eq!(info.guides[0].label, "15.2 cm");
    assert!(bench.refusal("Ann shoots Bob").contains("7.6 cm too far"));
}

#[test]
fn a_length_keeps_its_size_when_the_unit_changes() {
    let mut bench = Bench::new("freeplay", "");
    bench.adopt("[units.'old troll']\nlike = 'figure'\nmove = 25.4\n[weapons.weapon]\nrange = 50.8").unwrap();
    bench.run("switch units centimetres\nspawn Ann at 1,1 move=15 length=3.2\nspawn Tom as old troll at 9,9");
    let before = bench.piece("Ann").footprint;
    bench.run("switch units inches\nspawn Tim as old troll at 20,9\nedit Ann note=Quick");
    let stats = |name| bench.piece_info(name).stats.into_iter().map(|(_, value)| value).collect::<Vec<_>>();
    assert_eq!([stats("Ann"), stats("Tom"), stats("Tim")].concat(), ["5.9 in", "20.0 in", "10.0 in", "10.0 in"]);
    assert_eq!(bench.piece("Ann").footprint, before);
    assert_eq!(bench.run("switch units studs").piece_info("Tim").stats[0].1, "30.0 studs");
}

#[test]
fn an_army_is_read_in_the_unit_that_it_states_or_else_in_the_battles() {
    let bench = Bench::new("freeplay", "switch units studs");
    let stats = |heading: &str| {
        let unit = "[[units]]\nunit = 'figure'\nmove = 25.4\nitems = [{ item = 'weapon', range = 5.08 }]";
        let file = text::Document::new("army", &format!("rules = 'freeplay'\n{heading}\n{unit}"));
        bench.referee.price(&bench.referee.read_army(&file).unwrap().units[0].design).unwrap().summary
    };
    assert_eq!(stats("switches = { units = 'centimetres' }"), "Move 30.0 studs; Weapon 6.0 studs");
    assert_eq!(stats(""), "Move 25.4 studs; Weapon 5.1 studs");
}

#[test]
fn with_no_stats_the_players_say_what_happens() {
    let mut bench = bench("dice=3d8+1", "");
    bench.run("Ann shoots Bob dice 1 2 3 answer wounded");
    assert_eq!(bench.piece_info("Bob").badges[0].text, "1 wound");
    assert_eq!(bench.run("Bob heals").piece_info("Bob").badges, []);
    assert_eq!(bench.run("Ann shoots Bob answer knocked down").piece("Bob").condition, Condition::Down);
    assert_eq!(bench.referee.status(&bench.game).acted, [bench.piece("Ann").id]);
}

#[test]
fn typed_stats_settle_a_shot_and_give_exact_odds() {
    let mut bench = bench("dice=1d6 need=3 damage=1d6", "armor=4");
    let odds = bench.card("Ann shoots Bob").preview.unwrap().odds.unwrap();
    assert_eq!((odds.hit.to_string(), odds.kill.to_string()), ("2/3".into(), "2/9".into()));
    assert_eq!(bench.run("Ann shoots Bob dice 2").story(), "Miss");
    assert!(bench.run("Ann shoots Bob dice 3 4").piece("Bob").is_alive());
    assert!(!bench.run("Ann shoots Bob dice 3 5").piece("Bob").is_alive());
}

#[test]
fn a_blast_tests_those_with_armor_and_asks_about_the_rest_and_a_revival_reopens_the_battle() {
    let mut bench = bench("blast=2 damage=1d6", "");
    bench.run("Ann attacks 10.5,2 dice 4 6 answer Bob");
    assert_eq!(bench.game.winners(), Some(&[SideId(0)][..]));
    assert_eq!(bench.run("revive Cy").game.winners(), None);
}

fn distance(bench: &Bench, line: &str) -> f64 {
    bench.card(line).preview.unwrap().distance.value.rounded().0
}

#[test]
fn round_bases_are_measured_edge_to_edge_whichever_way_they_lie() {
    let mut bench = bench("base=2 range=12", "base=50.8mm");
    assert_eq!(distance(&bench, "Ann shoots Bob"), 6.0);
    assert_eq!(distance(bench.run("place Bob at 8,10"), "Ann shoots Bob"), 8.0);
    bench.run("spawn Car as vehicle for Blue at 12,2.5");
    assert_eq!([distance(&bench, "Ann shoots Car"), distance(&bench, "Car shoots Ann")], [7.0; 2]);
    assert!(matches!(bench.piece_info("Ann").guides[1].shape, Shape::Ring { radius: Inches(13.0), .. }));
}

#[test]
fn a_tall_model_is_in_reach_of_a_roof_and_of_a_blast_on_its_top() {
    for walker in ["as vehicle length=3 width=3 height=6", "as figure base=3 height=6", "as figure height=6 at 14.5,12"]
    {
        let place = if walker.contains(" at ") { "" } else { "at 16,12" };
        let mut bench = bench("", "");
        bench.run(&format!("place Ann at 13.8,12,5\nspawn Walker {walker} for Blue {place}"));
        assert_eq!(distance(&bench, "Ann attacks Walker"), 0.7, "{walker}");
        assert!(!bench.run("explode at 16,12,6 radius=2 answer Walker").piece("Walker").is_alive());
    }
}

#[test]
fn size_is_hit_points_and_a_volley_counts_the_wounds() {
    let mut bench = bench("damage=1d6", "size=2 armor=3");
    let odds = bench.card("Ann shoots Bob").preview.unwrap().odds.unwrap();
    assert!(matches!(odds.effect, Some(Effect::Harm(ref chance, _)) if chance.to_string() == "1/2"));
    let twice = [0; 2].map(|_| bench.action("Ann shoots Bob").orders.remove(0));
    assert_eq!(bench.referee.volley_odds(&bench.game, &twice).unwrap().expected_kills(), 0.25);
    assert_eq!(bench.run("Ann shoots Bob dice 4").piece_info("Bob").badges[0].text, "1 of 2 HP");
    assert!(!bench.run("Ann shoots Bob dice 4").piece("Bob").is_alive());
}

#[test]
fn damage_adds_up_for_one_turn_where_the_players_say_so() {
    let mut bench = bench("damage=1d6", "armor=7");
    bench.run("switch cumulative-damage\nAnn shoots Bob dice 5\nend turn\nend turn\nAnn shoots Bob dice 4");
    assert_eq!(bench.card("Ann shoots Bob").preview.unwrap().odds.unwrap().kill.to_string(), "1/2");
    assert!(!bench.run("Ann shoots Bob dice 4").piece("Bob").is_alive());
}

#[test]
fn each_success_of_a_pool_is_a_hit_and_a_bonus_die_adds() {
    let mut bench = bench("dice=3d6>=4 need=3 damage=1d6", "hp=2 armor=3");
    // Each die wounds one time in four, and two of the three must.
    assert_eq!(bench.card("Ann shoots Bob").preview.unwrap().odds.unwrap().kill.to_string(), "5/32");
    assert_eq!(bench.run("Ann shoots Bob dice 1 2 3").story(), "Miss");
    assert_eq!(bench.run("Ann shoots Bob dice 4 1 6 2 5").story(), "2 hits\n-1 HP");
    bench.run("edit Bob armor=7\nAnn shoots Bob damage=1d6! dice 4 1 1 6 2");
    assert!(!bench.piece("Bob").is_alive());
}

#[test]
fn a_wall_is_an_objection_that_the_players_can_overrule() {
    let mut bench = bench("", "");
    assert!(bench.run("terrain wall from 6,0 to 6,9").refusal("Ann shoots Bob").contains("out of sight"));
    assert!(!bench.run("Ann shoots Bob clear answer dead").piece("Bob").is_alive());
}

#[test]
fn house_rules_add_units_and_refuse_misspelt_ones() {
    let mut bench = Bench::new("freeplay", "");
    bench.adopt("[units.troll]\nlike = \"figure\"\nmove = 9").unwrap();
    bench.run("spawn Tom as troll at 1,1");
    assert_eq!(bench.piece_info("Tom").move_left, Some(Inches(9.0)));
    for (text, advice) in [
        ("\n[units.figur]\nmove = 9", "line 2: there is no entry \"figur\"; did you mean \"figure\"?"),
        ("[units.figure]\nmoov = 9", "line 2: there is no key \"moov\"; did you mean \"move\"?"),
        ("[unit.figure]", "did you mean \"units\"?"),
        ("rules = \"tome\"", "house rules for tome"),
    ] {
        let message = bench.adopt(text).unwrap_err();
        assert!(message.contains(advice), "{message}");
    }
}
