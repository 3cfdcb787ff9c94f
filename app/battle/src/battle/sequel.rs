//! The next battle of a campaign, with the same sides, tags and table.

use std::path::Path;

use rules::{Campaign, Event, Game, Goal, Kind, Phrase, Piece, Settings, Side};

use crate::{Battle, Command, Error, Origin, State, Tagging};

/// Who takes the field in the next battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sequel {
    /// The armies as they were fielded, on the terrain as it was.
    Rematch,
    /// Those who still live, healed, on the terrain as it is.
    Survivors,
}

impl Battle {
    /// Starts the battle that follows this one, in the `folder` for its title. This one opens a campaign if it was in
    /// none. `last` tells the highest number that a campaign's battles have.
    pub(crate) fn sequel(
        &mut self,
        sequel: Sequel,
        last: impl FnOnce(u32) -> u32,
        folder: impl FnOnce(&str) -> std::path::PathBuf,
    ) -> Result<Self, Error> {
        let mut settings = self.game().settings().clone();
        let name = if settings.title.is_empty() { "A campaign".to_owned() } else { settings.title.clone() };
        let campaign =
            settings.campaign.get_or_insert_with(|| Campaign { id: rand::random(), name, battle: 1 }).clone();
        self.run(Command::Agree { settings: settings.clone(), sides: Vec::new() })?;

        let fielded = self.fielded();
        let game = if sequel == Sequel::Rematch { &fielded } else { self.game() };
        let pieces = self.pieces_for_sequel(game, &fielded);
        let has_piece = |id| pieces.iter().any(|piece| piece.id == id);
        settings.objectives.retain(|objective| !matches!(objective.goal, Goal::Protect { piece } if !has_piece(piece)));
        let number = last(campaign.id).max(campaign.battle).saturating_add(1);
        let title = format!("{}, battle {number}", campaign.name);
        let mut next = Self::create(
            &folder(&title),
            Settings { title, campaign: Some(Campaign { battle: number, ..campaign }), ..settings },
            rand::random(),
        )?;

        let is_portrait = |name: &str| name.starts_with("portraits/");
        let is_source = |name: &str| {
            self.rig().is_some_and(|rig| rig.cameras.iter().any(|it| Path::new(name).starts_with(&it.source)))
        };
        self.copy_belongings(next.folder(), |name| is_portrait(name) || is_source(name))?;
        self.rig().map_or(Ok(()), |rig| next.run(Command::SetRig(rig.clone())))?;
        let is_out = |id, side: &Side| side.out && game.side(id).is_some_and(|then| then.out);
        let sides = self
            .game()
            .sides()
            .map(|(id, side)| Event::Side { id, side: Side { out: is_out(id, side), ..side.clone() } });
        let terrain = game.terrain().iter().map(|(&id, terrain)| Event::Terrain { id, terrain: Some(terrain.clone()) });
        next.edit("The sides and the table are as before".into(), sides.chain(terrain).collect(), Vec::new())?;
        let bound = self.tags().bindings().filter(|it| has_piece(it.piece)).copied().map(Tagging::Bound);
        let reserved = self.tags().reservations().filter(|it| has_piece(it.piece)).copied().map(Tagging::Reserved);
        let tagging = bound.chain(reserved).collect();
        let caption = if sequel == Sequel::Rematch {
            "The armies are back for a rematch"
        } else {
            "The survivors take the field"
        };
        next.edit(
            Phrase::literal(caption),
            pieces.into_iter().map(|piece| Event::Added { piece: piece.into() }).collect(),
            tagging,
        )?;
        Ok(next)
    }

    /// The game as it was deployed, with the reinforcements that the players have brought in since.
    fn fielded(&self) -> Game {
        let begins = |event: &Event| matches!(event, Event::Turn { turn } if turn.has_begun());
        let deployment = self.history().take_while(|done| !done.events.iter().any(begins)).count();
        let mut game = State::after(self.history().take(deployment)).game;
        let is_arrival = |done: &&crate::Transaction| {
            let is_given = done.origin == Origin::Edit || done.verb() == Some(rules::verbs::SPAWN);
            is_given && done.events.iter().any(|event| matches!(event, Event::Added { .. }))
        };
        self.history().skip(deployment).filter(is_arrival).for_each(|done| game.extend(&done.events));
        game
    }

    /// The survivors of `game`, and its scenery. Where no camera will find them they stand where they were `fielded`.
    fn pieces_for_sequel(&self, game: &Game, fielded: &Game) -> Vec<Piece> {
        let has_camera = self.rig().is_some_and(|rig| !rig.cameras.is_empty());
        let scenery = fielded.pieces().filter(|piece| piece.side.is_none() || piece.kind == Kind::Object);
        let scenery = scenery.filter(|it| {
            it.aboard.is_none() && game.piece(it.id).is_some_and(|now| now.is_alive() && now.side == it.side)
        });
        let mut pieces = self.referee().survivors(game);
        for piece in &mut pieces {
            let ground = piece.aboard.and_then(|carrier| game.piece(carrier)).unwrap_or(piece);
            let start = fielded.piece(ground.id).and_then(|then| then.placement);
            let stays = !has_camera || ground.kind == Kind::Building;
            piece.placement = start.filter(|_| stays);
            piece.based = self.game().last_known(piece.id).is_some_and(|now| now.based);
            piece.name = self.game().name(piece.id).to_owned();
        }
        pieces.extend(scenery.cloned());
        pieces
    }
}
