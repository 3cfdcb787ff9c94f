use rules::{Recruit, Settings};
use tempfile::TempDir;

use super::*;

const TYPED: &str = r#"# Painted in 2019.
Name = "Raiders #1"
rules = "tome"
limit = 150 # the club's limit

# The boss.
[[units]]
name = "Chief"
unit = "spaceman"
items = [
  "impact-pistol", # never misses
]

# Lent by Bob.
[[units]]
name = "Scout"
unit = "spaceman"

[[units]]
name = "Grunt"
unit = "spaceman"
# Two are lost.
count = 3
# To buy: a tank.
"#;

struct Shelf {
    scratch: TempDir,
    home: Home,
    referee: Referee,
}

impl Shelf {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let home = Home::at(scratch.path().join("home"));
        Self { scratch, home, referee: Referee::new(&Settings::new("tome")).unwrap() }
    }

    fn typed(&self, name: &str) -> ArmyFile {
        let path = self.scratch.path().join(name.replace('/', std::path::MAIN_SEPARATOR_STR));
        files::create(&path, TYPED.as_bytes()).unwrap();
        ArmyFile::read(&path, &self.referee).unwrap()
    }

    /// Saves the army with `count` of its last unit.
    fn save(&self, army: &Army, count: u32, opened: Option<&ArmyFile>) -> ArmyFile {
        let mut army = army.clone();
        army.units.last_mut().unwrap().count = count;
        self.home.save_army(&army, opened, &self.referee).unwrap()
    }
}

#[test]
fn an_edited_army_keeps_its_file_its_limit_and_every_comment() {
    let shelf = Shelf::new();
    let opened = shelf.typed("home/armies/mine.toml");
    let mut army = opened.army.clone();
    army.limit = Some(500.0);
    army.units[0].name = "Captain".to_owned();
    army.units.remove(1);
    assert_eq!(shelf.save(&army, 5, Some(&opened)).path, opened.path);
    let text = fs::read_to_string(&opened.path).unwrap();
    for part in [
        "# Painted in 2019.\nversion = 1\nname = \"Raiders #1\"\n",
        "limit = 150  # the club's limit\n",
        "\n\n# The boss.\n[[units]]\nname = \"Captain\"\n",
        "items = [\"impact-pistol\"]  # never misses\n",
        "# Two are lost.\ncount = 5\n",
        "\n\n# Lent by Bob.\n# To buy: a tank.\n",
    ] {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn a_namesake_gets_a_number_and_no_other_file_changes() {
    let shelf = Shelf::new();
    let (mine, guests) = (shelf.typed("home/armies/mine.toml"), shelf.typed("guest.toml"));
    assert_eq!(shelf.save(&mine.army, 3, None), mine, "the very same army needs no copy");
    assert_eq!(shelf.save(&mine.army, 4, None).army.name, "Raiders #1 2");
    assert_eq!(shelf.save(&guests.army, 5, Some(&guests)).army.name, "Raiders #1 3");
    let mut renamed = mine.army.clone();
    renamed.name = "../Ann's \"A\" team".to_owned();
    let copy = shelf.save(&renamed, 3, Some(&mine));
    assert_eq!(copy.path, shelf.home.folder().join("armies/tome-ann-s-a-team.toml"));
    assert_eq!([mine.path, guests.path].map(|path| fs::read_to_string(path).unwrap()), [TYPED; 2]);

    let other = Referee::new(&Settings::new("freeplay")).unwrap();
    shelf.home.save_army(&Army::new("Of another game", "freeplay"), None, &other).unwrap();
    assert_eq!(shelf.home.armies(&shelf.referee).into_iter().map(Result::unwrap).count(), 4);
}

#[test]
fn a_file_that_was_changed_after_it_was_opened_is_left_alone() {
    let shelf = Shelf::new();
    let opened = shelf.typed("home/armies/mine.toml");
    let edited = TYPED.replace("count = 3", "count = 9");
    fs::write(&opened.path, &edited).unwrap();
    assert_eq!(shelf.save(&opened.army, 4, Some(&opened)).army.name, "Raiders #1 2");
    assert_eq!(fs::read_to_string(opened.path).unwrap(), edited);
}

#[test]
fn an_army_that_could_not_be_opened_again_is_not_saved() {
    let shelf = Shelf::new();
    let opened = shelf.typed("home/armies/mine.toml");
    let mut army = opened.army.clone();
    let mut rider = Recruit::new("Rider", shelf.referee.catalogue().starter.clone());
    rider.aboard = Some("A tank that has gone".to_owned());
    army.units.push(rider);
    assert!(matches!(shelf.home.save_army(&army, Some(&opened), &shelf.referee), Err(HomeError::Unreadable(_))));
    assert_eq!(fs::read_to_string(opened.path).unwrap(), TYPED);
}
