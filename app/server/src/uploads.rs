//! Photographs from a seat's phone: a throw of dice, a close-up for the report, or the table's next picture.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use battle::{Author, Command, StoryVersion};
use live::NewPhotograph;
use serde::Deserialize;
use vision::Frame;

use crate::limits::{MOST_CLOSE_UPS, MOST_PHOTOGRAPH_BYTES, MOST_WAITING_PHOTOGRAPHS};
use crate::links::{Guest, Link};
use crate::protocol::{Act, ActId, Action, Outcome, ScreenId};
use crate::routes::Site;
use crate::screens::Message;

/// The throw that a photograph is for.
#[derive(Deserialize)]
pub(crate) struct Throw {
    screen: ScreenId,
    id: ActId,
    story: StoryVersion,
}

pub(crate) async fn dice(
    State(site): State<Arc<Site>>,
    Extension(link): Extension<Arc<Link>>,
    Query(Throw { screen, id, story }): Query<Throw>,
    body: Body,
) -> Result<Outcome, Outcome> {
    let read = |file: &[u8]| Ok(live::dice_in_photograph(&Frame::decode("the photograph", file).map_err(unusable)?));
    let dice = receive(&link, body, read).await?;
    if dice.is_empty() {
        return Err(unusable("No pipped dice are in that photo. Take it from above."));
    }
    site.ask(|reply| Message::Act { link, act: Act { screen, id, story, action: Action::Dice(dice) }, reply }).await
}

/// The same picture sent again is kept once.
pub(crate) async fn close_up(
    State(site): State<Arc<Site>>,
    Extension(link): Extension<Arc<Link>>,
    body: Body,
) -> Result<Outcome, Outcome> {
    let (Guest::Seat(side), battle) = (link.guest, site.session.snapshot()) else {
        return Err(Outcome::no_such_link());
    };
    if battle.close_ups().len() >= MOST_CLOSE_UPS {
        return Err(unusable(format!("This battle has had its {MOST_CLOSE_UPS} close-ups. The host can add more.")));
    }
    let folder = battle.folder().to_owned();
    let path = receive(&link, body, move |file| media::add_sent_close_up(&folder, file).map_err(unusable)).await?;
    let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if site.session.snapshot().close_ups().iter().all(|(_, known)| *known != file) {
        let command = Command::From { author: Author::Seat(side), seen: None, command: Command::CloseUp(file).into() };
        let reply = site.session.send(command);
        tokio::task::spawn_blocking(|| reply.wait()).await.map_err(unusable)??;
    }
    Ok(Outcome::done("Your close-up is in the report."))
}

/// It waits in memory until the host accepts it.
pub(crate) async fn table(
    State(site): State<Arc<Site>>,
    Extension(link): Extension<Arc<Link>>,
    body: Body,
) -> Result<Outcome, Outcome> {
    if !site.has_host.load(Ordering::Relaxed) {
        return Err(unusable("Nobody is host, so nobody can check a photo of the table."));
    }
    let check = |file: &[u8]| Frame::decode("the photograph", file).map(|_| Arc::from(file)).map_err(unusable);
    let file = receive(&link, body, check).await?;
    if site.session.new_photographs().len() >= MOST_WAITING_PHOTOGRAPHS {
        return Err(unusable("The host has other photos to check first. Send it again later."));
    }
    site.session.offer_photograph(NewPhotograph::Sent("A photo from a phone".to_owned(), file));
    Ok(Outcome::done("The host has your photo, and will check what has moved."))
}

/// Takes in a photograph, and does the slow `work` on it away from the network's thread.
async fn receive<T: Send + 'static>(
    link: &Link,
    body: Body,
    work: impl FnOnce(&[u8]) -> Result<T, Outcome> + Send + 'static,
) -> Result<T, Outcome> {
    let _one_at_a_time = link.upload.try_acquire().map_err(|_| Outcome::too_often())?;
    let cut_short =
        |_| Outcome::refused(StatusCode::PAYLOAD_TOO_LARGE, "The photograph is too large, or was cut short.");
    let file: Bytes = axum::body::to_bytes(body, MOST_PHOTOGRAPH_BYTES).await.map_err(cut_short)?;
    tokio::task::spawn_blocking(move || work(&file)).await.map_err(unusable)?
}

fn unusable(why: impl ToString) -> Outcome {
    Outcome::refused(StatusCode::UNPROCESSABLE_ENTITY, why)
}
