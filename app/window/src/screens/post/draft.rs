//! A report with its pictures drawn and saved, ready to be posted.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use battle::{Battle, StoryEdits, StoryVersion, files};
use egui::Context;
use media::{Illustration, Report, Style};

use crate::job::Job;
use crate::picture::Picture;

const SHOWN_PX: u32 = 640;

/// All that a draft depends on. What a live camera logs meanwhile is left out, or no draft would ever be finished.
#[derive(Clone, PartialEq)]
pub(super) struct Recipe {
    turn: Option<u32>,
    cover_tags: bool,
    story: (StoryVersion, StoryEdits, usize),
}

impl Recipe {
    pub(super) fn new(battle: &Battle, turn: Option<u32>, cover_tags: bool) -> Self {
        Self {
            turn,
            cover_tags,
            story: (battle.story_version(), battle.story_edits().clone(), battle.close_ups().len()),
        }
    }
}

pub(super) struct Draft {
    pub(super) report: Report,
    pub(super) pictures_folder: PathBuf,
    shown: Vec<Picture>,
}

impl Draft {
    pub(super) fn start(
        context: &Context,
        battle: &Arc<Battle>,
        &Recipe { turn, cover_tags, .. }: &Recipe,
    ) -> Job<Self> {
        let (battle, textures) = (Arc::clone(battle), context.clone());
        Job::start(context, "Drawing the pictures", move |progress| {
            let mut tell = |_: &str, share: f32| {
                progress.report(share, "Drawing the pictures");
                if progress.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let mut report = Report::new(&battle, turn, Style { cover_tags, whole_picture: false }, &mut tell)?;
            let name = turn.map_or("whole-battle".to_owned(), |turn| format!("turn-{turn}"));
            let folder = files::inside(battle.folder(), format!("exports/posts/{name}"))?;
            report.notes = report.write(&folder, None, None)?.notes;
            let show = |picture: &Illustration| Picture::new(&textures, Arc::clone(&picture.bytes), SHOWN_PX);
            let shown = report.pictures().map(show).collect::<Result<_, _>>()?;
            Ok(Self { report, pictures_folder: folder.join(Report::PICTURES), shown })
        })
    }

    pub(super) fn pictures(&self) -> impl Iterator<Item = (&Illustration, &Picture)> {
        self.report.pictures().zip(&self.shown)
    }
}
