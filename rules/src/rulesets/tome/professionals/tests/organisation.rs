use super::*;
use crate::model::Role;

const SQUADS: &str = "[switches]\norganisation = 'squads'";

/// Red's squad S has the CB, and T, whose nearest member is so far off, has this gear.
fn apart(mode: &str, inches: f64, gear: &str) -> Fight {
    let t =
        format!("spawn Tom for Red at {},30 squad=T with {gear} / spawn Tam for Red at 40,30 squad=T", 10.0 + inches);
    RULES.battle(&format!("switch organisation {mode} / spawn Sam for Red at 10,30 squad=S with cb / {t}"))
}

#[test]
fn p_12_1_p_12_2_marauders_need_no_squads_or_radios_and_the_mode_can_change() {
    assert_eq!(RULES.army_faults("{name='A', unit='trooper', squad='S'}, {name='B', unit='trooper'}", ""), "");
    RULES.deployed("spawn A for Red at 9,2 squad=S / spawn B for Red at 19,2 squad=S / initiative dice 6 1 answer edge answer near").may("start");
    let mut fight = apart("marauders", 20.0, "nothing");
    assert_eq!([fight.round().left("Tom"), fight.ok("switch organisation squads").round().left("Tom")], [5.0, 2.5]);
    assert_eq!(fight.ok("switch organisation marauders").left("Tom"), 5.0);
}

#[test]
fn p_12_3_p_10_3_squads_have_radios_and_some_types_stand_alone() {
    let alone = |unit: &str| RULES.army_faults(&format!("{{name='A', unit='{unit}', items=['cb']}}"), SQUADS);
    assert_eq!(["kamikaze", "scout", "ninja", "hero", "champion", "amazon"].map(alone), ["", "", "", "", "", "P-12.3"]);
    let squad = |unit: &str, items: &str| {
        RULES.army_faults(&format!("{{name='A', unit='{unit}', count=3, squad='S', items=[{items}]}}"), SQUADS)
    };
    assert_eq!([squad("trooper", "'cb'"), squad("trooper", ""), squad("kamikaze", "'cb'")], ["", "P-12.3", "P-10.3"]);
    assert_eq!(
        apart("squads", 20.0, "nothing / spawn Car as ground-small for Red at 30,30 / Tom boards Car").left("Tam"),
        5.0
    );
    assert_eq!(RULES.battle("switch organisation squads / spawn Kam as kamikaze for Red at 20,20").left("Kam"), 8.0);
}

#[test]
fn p_6_1_p_6_2_w_p3_droids_are_their_squads_radio_and_need_a_human_in_it() {
    let droids = "{name='Bot', unit='synthetik', count=4, squad='S'}";
    assert_eq!(RULES.army_faults(&format!("{droids}, {{name='A', unit='trooper', squad='S'}}"), SQUADS), "");
    assert_eq!([RULES.army_faults(droids, SQUADS), RULES.army_faults(droids, "")], ["P-6.2", ""]);
    let mut fight = apart("squads", 20.0, "nothing / spawn Bot as synthetik for Red at 14,30 squad=T");
    assert_eq!(fight.left("Tam"), 5.0);
    assert!(fight.ok("kill Tom / kill Tam").reminders().contains("Bot must make for the closest squad"));
    assert_eq!(fight.ok("Bot moves to 13,30").piece("Bot").squad.as_deref(), Some("S"));
}

#[test]
fn p_12_4_a_squad_out_of_contact_as_its_turn_starts_is_at_half_speed() {
    let mut fight = apart("squads", 9.0, "nothing");
    assert!(fight.reminders().contains("Squad T is out of contact"));
    assert_eq!(
        [fight.left("Sam"), fight.ok("Tom moves by -2,0").left("Tom"), fight.round().left("Tam")],
        [5.0, 0.5, 5.0]
    );
}

#[test]
fn p_12_5_shouts_bugles_banners_and_runners() {
    let links = [
        (8.0, "nothing"),
        (8.1, "nothing"),
        (12.0, "bugle"),
        (12.1, "war-drums"),
        (25.0, "banner"),
        (25.0, "telepathy"),
    ];
    assert_eq!(links.map(|(inches, gear)| apart("squads", inches, gear).left("Tam")), [5.0, 2.5, 5.0, 2.5, 5.0, 5.0]);
    assert_eq!(apart("squads", 25.0, "banner / terrain wall from 20,0 to 20,36 height 4").left("Tam"), 2.5);
    assert_eq!(apart("squads", 8.0, "nothing / spawn Una for Red at 47,30 squad=U").left("Una"), 5.0);
    assert_eq!(apart("squads", 20.0, "nothing").ok("Tom signals").left("Tam"), 5.0);
    assert_eq!(apart("squads", 20.0, "bugle").rings("Tam", Role::Link), [12.0]);
}

/// A champion over two heroes, the first of whom commands Sam's squad.
fn battalion() -> Fight {
    RULES.battle(
        "switch organisation battalions / spawn Chief as champion for Red at 5,30 with cb \
         / spawn Hal as hero for Red at 20,30 commander=Chief with cb / spawn Hugo as hero for Red at 20,20 commander=Chief with cb \
         / spawn Sam for Red at 35,30 squad=S commander=Hal with cb / spawn Sid for Red at 36,30 squad=S",
    )
}

#[test]
fn p_12_6_every_link_up_the_chain_must_be_alive_and_connected() {
    let breaks = ["say nothing", "kill Hugo", "kill Hal", "kill Chief", "edit Hal with nothing"];
    assert_eq!(breaks.map(|it| battalion().ok(it).round().left("Sid")), [5.0, 5.0, 2.5, 2.5, 2.5]);
    let army = |second: &str| {
        RULES.army_faults(
            &format!("{{name='Chief', unit='champion'}}, {{name='Hal', unit='hero' {second}}}"),
            "[switches]\norganisation = 'battalions'",
        )
    };
    assert_eq!([army(", commander='Chief'"), army(""), army(", commander='Nobody'")], ["", "P-12.6", "P-12.6"]);
}

#[test]
fn p_12_7_w_p8_a_unit_that_is_cut_off_keeps_to_its_last_order() {
    let mut fight = battalion();
    fight.ok("Sam briefs what=\"head east\" / kill Hal").round().no("Sam briefs what=\"head west\"", "P-12.7");
    assert!(
        fight.reminders().contains("Squad S is out of contact: half speed, and keeps to its last order: head east")
    );
}

#[test]
fn p_12_8_a_fallen_officer_is_succeeded_or_his_units_turn_independent_once_they_know() {
    let bereft = || {
        let mut fight = battalion();
        fight.no("Sam go it alone", "P-12.8").ok("kill Hal").round();
        fight
    };
    assert_eq!(
        ["no", "yes"].map(|it| bereft().ok(&format!("Sam go it alone answer {it}")).round().left("Sid")),
        [2.5, 5.0]
    );
    bereft()
        .no("Hugo succeeds Hal", "P-12.8")
        .no("Sid succeeds Hal by-message", "P-12.8")
        .may("Chief succeeds Hal by-message");
    let mut fight = bereft();
    assert_eq!(
        (fight.ok("place Hugo at 20,29 / Hugo succeeds Hal").round().left("Sid"), fight.stat("Sid", "Commander")),
        (5.0, "Hugo".into())
    );
}
