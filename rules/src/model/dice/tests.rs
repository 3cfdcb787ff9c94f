use super::*;

fn dice(text: &str) -> Dice {
    text.parse().unwrap()
}

#[test]
fn expressions_are_read_as_people_type_them() {
    for (typed, clean) in [("2D6 + 2", "2d6+2"), ("d6\u{2212}1", "1d6-1"), ("1d6+1d6-1d6", "2d6-1d6"), ("-3", "-3")] {
        assert_eq!(dice(typed).to_string(), clean);
    }
    for typed in ["", "d", "2d", "1d6+", "1 0", "1d6--2", "two"] {
        assert_eq!(typed.parse::<Dice>(), Err(DiceError::Unreadable(typed.into())));
    }
    for typed in ["201d6", "150d6+150d8", "1d1", "1d99999999999", "d2+d3+d4+d5+d6+d7+d8+d9+d10"] {
        assert_eq!(typed.parse::<Dice>(), Err(DiceError::TooLarge(typed.into())));
    }
}

#[test]
fn penalty_dice_come_off_and_do_not_count_towards_all_ones() {
    assert_eq!(dice("2d6-1d6+1").read(&[1, 1, 4]), Rolled { total: -1, all_ones: true });
    assert_eq!(dice("1").read(&[]), Rolled { total: 1, all_ones: false });
    assert_eq!((dice("2d6-1d6").highest(), dice("2d6-1d6").mean()), (11, 3.5));
}

#[test]
fn an_impossible_face_is_named() {
    assert!(dice("1d6").check(&[7]).unwrap_err().contains("a d6 cannot show 7"));
}

#[test]
fn taking_dice_out_keeps_the_rest() {
    assert_eq!(dice("2d10+1d6+3").without(2, 10), dice("1d6+3"));
}

#[test]
fn seeded_dice_repeat_and_show_every_face() {
    let faces = SeededDice::new(7, 0).roll(&dice("200d6"));
    assert_eq!(faces, SeededDice::new(7, 0).roll(&dice("200d6")));
    assert_ne!(faces, SeededDice::new(7, 1).roll(&dice("200d6")));
    assert_eq!(faces.into_iter().collect::<std::collections::BTreeSet<_>>(), (1..=6).collect());
}

#[test]
fn wargamers_notation_is_read_written_and_counted() {
    for (typed, clean, faces, total) in [
        ("2D6 !", "2d6!", &[6, 3, 6, 2][..], 17),
        ("1d6! + 1d4! - 1", "1d6!+1d4!-1", &[6, 4, 1, 4, 2], 16),
        ("4d6 kh 3", "4d6kh3", &[2, 6, 1, 4], 12),
        ("2d20kl", "2d20kl1", &[17, 5], 5),
        ("5d6 ≥ 4", "5d6>=4", &[1, 4, 3, 6, 5], 3),
        ("3d6>4+1", "3d6>=5+1", &[4, 5, 6], 3),
        ("d%", "1d100", &[57], 57),
        ("1D66", "d66", &[3, 5], 35),
        ("2d66-4d6k1", "d66+d66-4d6kh1", &[1, 2, 3, 4, 1, 5, 2, 2], 41),
    ] {
        let dice = dice(typed);
        assert_eq!((dice.to_string().as_str(), dice.read(faces).total), (clean, total));
        assert_eq!((dice.each_of(faces).len(), dice.owed(faces).count()), (faces.len(), 0), "{typed}");
        assert_eq!(Dice::try_from(clean.to_owned()), Ok(dice));
    }
    assert_eq!(dice("1d6!+1d4!").owed(&[6, 4]), dice("1d6+1d4"));
}

#[test]
fn bad_notation_gets_an_example() {
    for typed in ["2d6!!", "2d6!3", "4d6kx3", "10d6>=", "10d6<3", "2d6!kh1", "4d6kh5", "4d6kl0", "30d6kh3", "d%%x"] {
        assert!(typed.parse::<Dice>().unwrap_err().to_string().contains("4d6kh3"), "{typed}");
    }
}

#[test]
fn a_die_of_66_sides_that_version_1_stored_is_still_one() {
    assert_eq!(Dice::try_from("1d66".to_owned()), Ok(Dice::new(1, 66)));
}

#[test]
fn a_target_number_allows_for_all_ones() {
    let needs = ["1d6+5", "2d6", "4d6kh3", "2d6-1d6", "2d6kl1", "3"].map(|typed| dice(typed).beyond_all_ones(1));
    assert_eq!(needs, [7, 3, 4, 1, 1, 1]);
}
