//! A few words for setting up a fight and for looking at what came of it.

use std::ops::{Deref, DerefMut};

use tabletop::Inches;
use text::Document;

use crate::model::{Appraisal, Army, Condition, Design, Event, Item, OddsRequest, Recruit, Role, Settings, Shape};
use crate::referee::Referee;
use crate::testing::Bench;

/// A ruleset's key.
#[derive(Clone, Copy)]
pub(crate) struct Rules(pub(crate) &'static str);

pub(crate) struct Fight(Bench);

/// `spaceman gyro-rifle+hi-pro-ammo armor=7` as a design.
pub(crate) fn design(words: &str) -> Design {
    let mut words = words.split_whitespace();
    let mut design = Design::new(words.next().unwrap(), &[]);
    for word in words {
        if let Some((key, value)) = word.split_once('=') {
            design.stats.insert(key.into(), value.to_owned());
        } else {
            let mut keys = word.split('+');
            let item = Item::new(keys.next().unwrap());
            design.items.push(Item { with: keys.map(Into::into).collect(), ..item });
        }
    }
    design
}

/// The orders that put an unarmed trooper aboard a carrier.
pub(crate) fn crew(names: &str, side: &str, carrier: &str) -> String {
    let one = |name: &str| format!("spawn {name} for {side} at 0,0 with nothing / {name} boards {carrier}");
    names.split(", ").map(one).collect::<Vec<_>>().join(" / ")
}

impl Rules {
    /// Red and Blue before the start. Each has a reserve in a far corner, so that one death does not end the battle.
    #[track_caller]
    pub(crate) fn deployed(self, orders: &str) -> Fight {
        let sides = "side Red\nside Blue\nspawn Rex for Red at 1,1\nspawn Bea for Blue at 47,35";
        let mut fight = Fight(Bench::new(self.0, sides));
        fight.ok(orders);
        fight
    }

    /// The same in Red's first turn.
    #[track_caller]
    pub(crate) fn battle(self, orders: &str) -> Fight {
        self.deployed(&format!("{orders} / start"))
    }

    /// Red's Ann at 10,10 faces Blue's Bob, so many inches to her right.
    #[track_caller]
    pub(crate) fn duel(self, ann: &str, bob: &str, apart: f64) -> Fight {
        let (x, facing) = (10.0 + apart, if bob.contains("facing") { "" } else { "facing 180" });
        self.battle(&format!("spawn Ann for Red at 10,10 {ann} / spawn Bob for Blue at {x},10 {facing} {bob}"))
    }

    pub(crate) fn referee(self) -> Referee {
        Referee::new(&Settings::new(self.0)).unwrap()
    }

    /// The chances of a hit and a kill, or the rules that forbid the attack. `cover` may follow the target.
    pub(crate) fn quote(self, attacker: &str, target: &str, inches: f64) -> String {
        let (cover, target) = (target.ends_with(" cover"), design(target.trim_end_matches(" cover")));
        let blast = attacker.parse().ok();
        let attacker = blast.is_none().then(|| design(attacker));
        let quote =
            self.referee().quote(&OddsRequest { attacker, blast, target, distance: Inches(inches), cover }).unwrap();
        let broken = quote.objections.iter().map(|objection| format!(" {}", objection.rule));
        format!("{} {}{}", quote.odds.hit, quote.odds.kill, broken.collect::<String>())
    }

    pub(crate) fn cost(self, words: &str) -> f64 {
        self.referee().price(&design(words)).unwrap().each.number()
    }

    /// A design's resulting stats.
    pub(crate) fn summary(self, words: &str) -> String {
        self.referee().price(&design(words)).unwrap().summary
    }

    /// An army whose units are these inline tables, with `more` lines of its file.
    #[track_caller]
    pub(crate) fn appraise(self, units: &str, more: &str) -> Appraisal {
        let text = format!("version = 1\nname = 'Test'\nrules = '{}'\nunits = [{units}]\n{more}", self.0);
        let army = Army::parse(&Document::new("army", &text)).unwrap();
        Referee::new(&army.settings()).unwrap().appraise(&army).unwrap()
    }

    /// The rules that such an army breaks.
    #[track_caller]
    pub(crate) fn army_faults(self, units: &str, more: &str) -> String {
        self.appraise(units, more).objections.iter().map(|it| it.rule.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The rules that one design breaks, its company aside.
    pub(crate) fn faults(self, words: &str) -> String {
        let mut army = Army::new("Test", self.0);
        army.units.push(Recruit::new("It", design(words)));
        let objections = self.referee().appraise(&army).unwrap().objections;
        let own = objections.iter().filter(|it| it.rule != "T-2.5" && !it.reason.0.contains("no driver"));
        own.map(|it| it.rule.as_str()).collect::<Vec<_>>().join(" ")
    }
}

impl Deref for Fight {
    type Target = Bench;

    fn deref(&self) -> &Bench {
        &self.0
    }
}

impl DerefMut for Fight {
    fn deref_mut(&mut self) -> &mut Bench {
        &mut self.0
    }
}

impl Fight {
    /// Carries out orders that must be legal, and whose dice must all be asked for.
    #[track_caller]
    pub(crate) fn ok(&mut self, orders: &str) -> &mut Self {
        self.0.run(&orders.replace(" / ", "\n"));
        self
    }

    /// Checks that one order is refused under a rule.
    #[track_caller]
    pub(crate) fn no(&mut self, order: &str, rule: &str) -> &mut Self {
        let why = self.0.refusal(order);
        assert!(why.contains(&format!("({rule})")), "{order}: {why}");
        self
    }

    /// Checks that one order has no objection, without carrying it out.
    #[track_caller]
    pub(crate) fn may(&mut self, order: &str) -> &mut Self {
        assert_eq!(self.card(order).objections, [], "{order}");
        self
    }

    /// Ends two turns.
    #[track_caller]
    pub(crate) fn round(&mut self) -> &mut Self {
        self.ok("end turn / end turn")
    }

    /// Types a stat for one of a piece's items.
    pub(crate) fn fit(&mut self, name: &str, slot: usize, key: &str, value: &str) -> &mut Self {
        let (piece, mut design) = (self.piece(name).id, self.piece(name).design.clone());
        design.items[slot].stats.insert(key.into(), value.to_owned());
        self.game.apply(&Event::Redesigned { piece, design });
        self
    }

    /// The chances of a hit and a kill.
    #[track_caller]
    pub(crate) fn odds(&self, order: &str) -> String {
        let odds = self.card(order).preview.unwrap().odds.unwrap();
        format!("{} {}", odds.hit, odds.kill)
    }

    /// The dice of an order's first roll.
    #[track_caller]
    pub(crate) fn skill(&self, order: &str) -> String {
        self.card(order).roll.map_or("none".to_owned(), |roll| roll.dice.to_string())
    }

    #[track_caller]
    pub(crate) fn range(&self, order: &str) -> f64 {
        self.card(order).preview.unwrap().distance.value.0
    }

    #[track_caller]
    pub(crate) fn notes(&self, order: &str) -> String {
        self.card(order).notes.iter().filter_map(|note| note.say(&self.game, true)).collect::<Vec<_>>().join("\n")
    }

    /// The expressions that the last order rolled.
    pub(crate) fn rolls(&self) -> String {
        let dice =
            |event: &Event| if let Event::Rolled { roll, .. } = event { Some(roll.dice.to_string()) } else { None };
        self.events.iter().filter_map(dice).collect::<Vec<_>>().join(" ")
    }

    /// Where the last order's blasts were.
    pub(crate) fn blasts(&self) -> Vec<[f64; 3]> {
        let centre = |event: &Event| if let Event::Blast { centre, .. } = event { Some(plain(*centre)) } else { None };
        self.events.iter().filter_map(centre).collect()
    }

    pub(crate) fn dead(&self) -> String {
        let dead = self.game.pieces().filter(|piece| !piece.is_alive());
        dead.map(|piece| piece.name.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub(crate) fn is_down(&self, name: &str) -> bool {
        self.piece(name).condition == Condition::Down
    }

    #[track_caller]
    pub(crate) fn at(&self, name: &str) -> [f64; 3] {
        plain(self.piece(name).at().unwrap())
    }

    #[track_caller]
    pub(crate) fn side(&self, name: &str) -> &str {
        self.piece(name).side.map_or("none", |side| &self.game.side(side).unwrap().name)
    }

    /// How far a piece may still move.
    #[track_caller]
    pub(crate) fn left(&self, name: &str) -> f64 {
        self.piece_info(name).move_left.unwrap().rounded().0
    }

    #[track_caller]
    pub(crate) fn items(&self, name: &str) -> String {
        self.piece(name).design.items.iter().map(|item| item.key.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub(crate) fn badges(&self, name: &str) -> String {
        self.piece_info(name).badges.iter().map(|badge| badge.text.as_str()).collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub(crate) fn stat(&self, name: &str, label: &str) -> String {
        self.piece_info(name).stats.into_iter().find(|(own, _)| own == label).unwrap().1
    }

    /// The radii of a piece's rings of one role.
    pub(crate) fn rings(&self, name: &str, role: Role) -> Vec<f64> {
        let guides = self.piece_info(name).guides.into_iter().filter(|guide| guide.role == role);
        guides
            .filter_map(|guide| if let Shape::Ring { radius, .. } = guide.shape { Some(radius.0) } else { None })
            .collect()
    }

    /// The labels of a piece's guides.
    pub(crate) fn guides(&self, name: &str) -> String {
        self.piece_info(name).guides.iter().map(|guide| guide.label.as_str()).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn offers(&self, name: &str) -> String {
        let offers = self.referee.offers(&self.game, Some(self.piece(name).id));
        offers.iter().map(|offer| self.game.say(&offer.label)).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn reminders(&self) -> String {
        let reminders = self.referee.status(&self.game).reminders;
        reminders.iter().map(|reminder| self.game.say(reminder)).collect::<Vec<_>>().join("\n")
    }

    /// The round, the side and the phase.
    pub(crate) fn turn(&self) -> String {
        let turn = self.game.turn();
        format!("{} {} {}", turn.round, self.game.side(turn.side.unwrap()).unwrap().name, turn.phase.name())
    }
}

fn plain(point: tabletop::Point) -> [f64; 3] {
    [point.x, point.y, point.z].map(|inches| inches.rounded().0)
}
