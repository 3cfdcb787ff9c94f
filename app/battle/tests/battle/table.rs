use std::time::Duration;

use brikscope_battle::{Battle, Binding, Command, Origin, SourceKind};
use rules::{Army, Design, Mount, Order, PieceId, Placement, Recruit, Settings, SideId, verbs};
use tabletop::{Degrees, Inches, Point, Pose, Sighting, TagId};
use tempfile::TempDir;

pub(crate) const ANN: PieceId = PieceId(1);
pub(crate) const TANK: PieceId = PieceId(6);
pub(crate) const FOES: [PieceId; 3] = [PieceId(7), PieceId(8), PieceId(9)];

/// A Tome battle under way, in which piece N has tag 10 + N and it is Red's turn.
pub(crate) struct Table {
    pub(crate) battle: Battle,
    pub(crate) tags: Vec<Sighting>,
    pub(crate) folder: TempDir,
}

fn army(name: &str, units: &[(&str, u32, Design)]) -> Army {
    let mut army = Army::new(name, "tome");
    for (name, count, design) in units {
        army.units.push(Recruit::new(*name, design.clone()));
        army.units.last_mut().unwrap().count = *count;
    }
    army
}

impl Table {
    pub(crate) fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let battle = Battle::create(folder.path(), Settings::new("tome"), 1).unwrap();
        let mut table = Self { battle, tags: Vec::new(), folder };
        let trooper = Design::new("spaceman", &["impact-pistol", "hefty-grenade", "cb"]);
        let red = army("Red", &[("Red", 5, trooper.clone()), ("Tank", 1, Design::new("ground-medium", &[]))]);
        table.run(Command::Muster { side: SideId(0), army: red });
        table.run(Command::Muster { side: SideId(1), army: army("Blue", &[("Blue", 4, trooper)]) });
        let spots = [
            (10.0, 5.0),
            (12.0, 5.0),
            (14.0, 5.0),
            (16.0, 5.0),
            (18.0, 5.0),
            (30.0, 5.0),
            (10.0, 10.0),
            (10.8, 10.0),
            (9.2, 10.0),
            (40.0, 30.0),
        ];
        for (number, (x, y)) in (1..).zip(spots) {
            let piece = table.battle.game().piece(PieceId(number)).unwrap();
            let binding = Binding::new(piece, TagId(10 + number as u16), Mount::usual(piece));
            let pose = Pose { at: Point::new(x, y - binding.offset.ahead.0, 0.26), heading: Degrees(90.0) };
            table.tags.push(Sighting::seen(binding.tag, pose, Inches(0.1)));
            table.run(Command::Bind(vec![binding]));
        }
        table.watch(1.5);
        table.play(Order::new(verbs::START));
        if table.battle.game().turn().side != Some(SideId(0)) {
            table.play(Order::new(verbs::END_TURN));
        }
        table
    }

    pub(crate) fn run(&mut self, command: Command) {
        self.battle.run(command).unwrap();
    }

    pub(crate) fn play(&mut self, order: Order) {
        self.run(Command::Declare(rules::Action::from(order).anyway()));
        self.run(Command::Finish);
    }

    /// Shows the camera the tags as they are, ten times a second.
    pub(crate) fn watch(&mut self, seconds: f64) {
        for _ in 0..(seconds * 10.0) as u32 {
            self.battle.advance_to(self.battle.now() + Duration::from_millis(100));
            self.battle.observe_tags(&self.tags, SourceKind::Video);
        }
    }

    pub(crate) fn tag(&mut self, piece: PieceId) -> &mut Sighting {
        &mut self.tags[piece.0 as usize - 1]
    }

    pub(crate) fn slide(&mut self, piece: PieceId, right: f64, away: f64) {
        let at = &mut self.tag(piece).pose.at;
        (at.x, at.y) = (at.x + Inches(right), at.y + Inches(away));
    }

    /// Where the log has a piece, to a hundredth of an inch.
    pub(crate) fn at(&self, piece: PieceId) -> (f64, f64) {
        let at = self.battle.game().piece(piece).unwrap().at().unwrap();
        (at.x.rounded().0, at.y.rounded().0)
    }

    pub(crate) fn moves(&self) -> usize {
        self.battle.history().filter(|transaction| transaction.origin == Origin::Camera).count()
    }

    pub(crate) fn dead(&self) -> Vec<PieceId> {
        self.battle.game().pieces().filter(|piece| !piece.is_alive()).map(|piece| piece.id).collect()
    }

    pub(crate) fn reopened(self) -> Self {
        let Self { battle, tags, folder } = self;
        drop(battle);
        Self { battle: Battle::open(folder.path()).unwrap(), tags, folder }
    }
}

pub(crate) fn spot(x: f64, y: f64) -> Placement {
    Placement::exact(Point::new(x, y, 0.0), Degrees(90.0))
}

pub(crate) fn shot() -> Order {
    Order::new(verbs::ATTACK).by(ANN).with("impact-pistol").at(FOES[0])
}

pub(crate) fn grenade() -> Order {
    Order::new(verbs::ATTACK).by(ANN).with("hefty-grenade").at(FOES[0])
}
