use tabletop::Point;

use crate::model::{Aim, Condition, SeededDice, SideId, Target};
use crate::rulesets::RULESETS;
use crate::testing::Bench;

fn bench() -> Bench {
    Bench::new(
        "freeplay",
        "side Red\nside Blue\nspawn Ann at 2,2\nspawn Bob for Blue at 3,2\nspawn Truck as vehicle at 10,10",
    )
}

#[test]
fn a_piece_dies_rises_and_falls() {
    let mut bench = bench();
    for (order, condition) in
        [("Ann kills Bob", Condition::Dead), ("revive Bob", Condition::Standing), ("knock down Bob", Condition::Down)]
    {
        assert_eq!(bench.run(order).piece("Bob").condition, condition);
    }
}

#[test]
fn a_passenger_rides_until_it_leaves_and_nothing_carries_itself() {
    let mut bench = bench();
    bench.run("Ann boards Truck\nplace Truck at 20,10");
    assert_eq!(bench.piece("Ann").at(), Some(Point::new(20.0, 10.0, 0.0)));
    assert!(bench.refusal("Truck boards Ann").contains("what it carries"));
    bench.run("Ann leaves to 22,10\nplace Truck at 5,5");
    assert_eq!((bench.piece("Ann").aboard, bench.piece("Ann").at()), (None, Some(Point::new(22.0, 10.0, 0.0))));
}

#[test]
fn items_and_pieces_change_hands() {
    let mut bench = bench();
    bench.run("Ann gives weapon to Bob\ngive Truck to Blue");
    assert_eq!((bench.piece("Ann").design.items.len(), bench.piece("Bob").design.items.len()), (0, 2));
    assert_eq!(bench.piece("Truck").side, Some(SideId(1)));
}

#[test]
fn a_squad_goes_over_as_a_squad_and_a_vehicle_with_its_own_riders() {
    let mut bench = bench();
    bench.run("spawn Red count=2 squad=Alpha at 5,5\nspawn Blue for Blue count=2 squad=Alpha at 5,9");
    let squad = |bench: &Bench, name| {
        let piece = bench.piece(name);
        (piece.side, piece.squad.clone().unwrap(), bench.game.squad_of(piece).count())
    };
    bench.run("give Red 1 to Blue\ngive Red 2 to Blue");
    assert_eq!(squad(&bench, "Red 1"), (Some(SideId(1)), "Red Alpha".to_owned(), 2));
    assert_eq!(squad(&bench, "Blue 1"), (Some(SideId(1)), "Alpha".to_owned(), 2));
    bench.run("give Red 1 to Red\ngive Red 2 to Red");
    assert_eq!(squad(&bench, "Red 1"), (Some(SideId(0)), "Alpha".to_owned(), 2));

    bench.run("side Green\nAnn boards Truck\nBob boards Truck\ngive Truck to Green");
    assert_eq!(["Truck", "Ann", "Bob"].map(|name| bench.piece(name).side), [2, 2, 1].map(|id| Some(SideId(id))));
}

#[test]
fn a_piece_is_made_edited_and_removed() {
    let mut bench = bench();
    bench.run("spawn Rex as figure with explosive for nobody at 5,5 move=8 count=2\nedit Rex 2 name=Dino length=3");
    assert_eq!((bench.piece("Rex 1").side, bench.piece("Dino").footprint.unwrap().length.0), (None, 3.0));
    assert!(bench.refusal("edit Dino moove=3").contains("\"move\""));
    assert!(bench.refusal("edit Dino move=fast").contains("give a length"));
    assert_eq!(bench.run("remove Dino").game.pieces().count(), 4);
}

#[test]
fn a_blast_asks_who_of_those_under_it_dies() {
    let mut bench = bench();
    assert!(bench.refusal("explode at 2,2 answer Truck").contains("pieces that it names"));
    bench.run("explode at 2,2 answer Bob");
    assert!(bench.piece("Ann").is_alive() && !bench.piece("Bob").is_alive());
}

#[test]
fn dice_and_words_go_into_the_story() {
    let mut bench = bench();
    assert_eq!(bench.run("roll 2D6 + 2 dice 3 4").story(), "9");
    assert_eq!(bench.run("Ann contests Bob \"She throws the truck\" dice 5 2").story(), "Success");
    assert_eq!(bench.run("contest 1d4 against 1d10 dice 4 9").story(), "Failure");
    assert_eq!(bench.run("say Ann's {#2} hat, at last").story(), "Ann's {#2} hat, at last");
    assert_eq!(bench.run("finish for Blue").game.winners(), Some(&[SideId(1)][..]));
}

#[test]
fn every_offer_can_be_carried_out_under_every_ruleset() {
    for info in RULESETS {
        let orders = "side Red\nside Blue\nspawn Ann at 2,2\nspawn Bob for Blue at 3,2\nterrain wall from 5,0 to 5,9";
        let bench = Bench::new(info.key, orders);
        let (referee, game) = (&bench.referee, &bench.game);
        for offer in [None, Some(bench.piece("Ann").id)].into_iter().flat_map(|piece| referee.by_hand(game, piece)) {
            let mut order = offer.order.option("text", "Hello");
            order.options.retain(|_, _| order.verb == "say");
            order.target = match offer.aim {
                Aim::Nothing => None,
                Aim::Spot => Some(Point::new(5.0, 5.0, 0.0).into()),
                Aim::Terrain => game.terrain().keys().next().copied().map(Target::Terrain),
                _ => Some(bench.piece("Bob").id.into()),
            };
            // A window may send back every field as the card shows it.
            order.options.extend(referee.card(game, &order).fields.into_iter().map(|field| (field.key, field.value)));
            let events = referee.play_out(game, &order.clone().into(), &mut SeededDice::new(1, 0));
            assert!(events.is_ok(), "{} {}: {events:?}", info.key, order.verb);
        }
    }
}

#[test]
fn the_weapon_that_fired_stays_fired_when_items_change_by_hand() {
    let games = [
        ("tome", "ground-medium", "start", "it has fired already"),
        ("legowars", "medium-vehicle", "start dice 6 1\nend phase", "it has attacked already"),
    ];
    for (rules, vehicle, start, spent) in games {
        for change in ["Car gives laser-mk1 to Bob", "edit Car items='laser-mk2, laser-mk3'"] {
            let driver = if rules == "tome" { "spaceman" } else { "space-driver" };
            let mut bench = Bench::new(rules, "side Red\nside Blue\nspawn Bob for Blue at 20,10");
            bench.run(&format!("spawn Car as {vehicle} with laser-mk1, laser-mk2, laser-mk3 at 10,10"));
            bench.run(&format!("spawn Al as {driver}\nAl boards Car\n{start}"));
            bench.run(&format!("Car shoots Bob with laser-mk2 killing nobody\n{change}"));
            assert!(bench.refusal("Car shoots Bob with laser-mk2").contains(spent), "{rules}: {change}");
            bench.run("Car shoots Bob with laser-mk3 killing nobody");
        }
    }
}

#[test]
fn a_trooper_who_hands_over_the_weapon_that_he_fired_has_still_attacked() {
    let setup = "side Red\nside Blue\nspawn Ann with gyro-pistol, force-pistol at 9,9\nspawn Bob for Blue at 12,9";
    let mut bench = Bench::new("legowars", setup);
    bench.run("start dice 6 1\nend phase\nAnn shoots Bob with gyro-pistol dice 1\nAnn gives gyro-pistol to Bob");
    assert!(bench.refusal("Ann shoots Bob").contains("it has attacked already"));
}

#[test]
fn a_side_hands_its_army_over_takes_no_turns_and_gets_it_back() {
    for info in RULESETS {
        let sides =
            "side Red team 1\nside Blue\nside Yellow team 1\nside Green\nspawn Ann at 2,2\nspawn Bob for Blue at 9,9";
        let mut bench =
            Bench::new(info.key, &format!("{sides}\nspawn Yan for Yellow count=3 squad=Alpha at 20,20\nstart"));
        let (red, yellow) = (Some(SideId(0)), Some(SideId(2)));
        while bench.game.turn().side != yellow {
            assert_ne!(bench.run("end turn anyway").game.turn().side, Some(SideId(3)), "{}", info.key);
        }
        let round = bench.run("side Yellow leaves to Red").game.turn().round;
        while bench.game.turn().round == round {
            bench.run("end turn anyway");
        }
        assert_eq!((bench.piece("Yan 3").side, bench.piece("Yan 3").squad.as_deref()), (red, Some("Alpha")));
        for _ in 0..8 {
            assert!(bench.game.turn().side < yellow, "{}", info.key);
            bench.run("end turn anyway");
        }
        assert_eq!(bench.run("side Yellow returns").piece("Yan 1").side, yellow);
        assert!(bench.refusal("side Yellow leaves to Yellow").contains("a side that stays"));
    }
}

#[test]
fn an_army_that_is_handed_over_in_mid_turn_has_one_go_in_it() {
    let sides = "side Red team 1\nside Blue\nside Green team 1\nspawn Ann for Red at 2,2\nspawn Bob for Blue at 20,2
        spawn Gus for Green at 30,2\nstart anyway\nend turn";
    for (rules, (leaver, heir)) in
        ["tome", "freeplay"].into_iter().flat_map(|it| [(it, ("Green", 0)), (it, ("Red", 2))])
    {
        let mut bench = Bench::new(rules, sides);
        bench.run(&format!("side {leaver} leaves to {}", if heir == 0 { "Red" } else { "Green" }));
        bench.run("end turn");
        let owners = |bench: &Bench| bench.game.pieces().filter_map(|piece| Some(piece.side?.0)).collect::<Vec<_>>();
        assert_eq!((bench.game.turn().side, owners(&bench)), (Some(SideId(2)), vec![0, 1, 2]), "{rules}: {leaver}");
        bench.run("end turn");
        assert_eq!((bench.game.turn().round, owners(&bench)), (2, vec![heir, 1, heir]), "{rules}: {leaver}");
        assert_eq!(bench.game.turn().side, Some(SideId(u8::from(leaver == "Red"))));
    }
}
