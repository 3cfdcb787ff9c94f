//! The places that a screen can send the players to. No screen knows another; `app` turns a route into a screen.

use battle::Sequel;
use tabletop::TagId;

/// Where to go next. All but the first three need an open battle, and lead home without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// Closes any open battle.
    Home,
    NewBattle,
    /// A new battle on last time's terms, with the shortest set-up.
    QuickStart,
    /// The open battle's rules and sides.
    Terms,
    /// Setting up the cameras and the table.
    Camera,
    /// What the cameras see.
    Inspect,
    Armies,
    /// The pieces and their tags, asking first what this unbound tag stands for.
    Tags(Option<TagId>),
    /// Adding figures by clicking on them.
    Figures,
    /// Printing tags for the pieces that have none.
    PrintTags,
    Play,
    /// Play, with the tutorial to the sample battle.
    Tutorial,
    PackUp,
    /// Wherever the battle was left: laying it out again, set-up, the armies or play.
    Resume,
    /// Closes the battle, and opens the next of its campaign.
    Sequel(Sequel),
    Replay,
    /// Checking the table's next photograph.
    NextPhotograph,
    /// Writing up a turn, and copying it.
    Post,
    /// Each player's map.
    Maps,
}
