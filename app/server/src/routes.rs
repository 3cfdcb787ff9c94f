//! The requests that pages make. Every path begins with a link's secret, which is checked before anything else.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use axum::body::{Bytes, HttpBody};
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use battle::overlay::Colour;
use live::Session;
use rules::PieceId;
use serde::Deserialize;
use tokio::sync::oneshot;

use crate::limits::{MOST_ACT_BYTES, MOST_PHOTOGRAPH_BYTES};
use crate::links::{Guest, Link, Links};
use crate::pictures::Pictures;
use crate::protocol::{Act, Outcome, ScreenId};
use crate::screens::Message;
use crate::{html, uploads};

/// How long a request for the next view waits, before it is answered with none.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// A page loads nothing from outside, runs no script but its own, and tells no other site its address.
const SAFE_HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; \
         img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];
/// For what does not change while a link lasts. Nothing else is stored by the browser.
const KEEP: (HeaderName, &str) = (header::CACHE_CONTROL, "private, max-age=43200");
/// The number of the view or picture in a response, which its page gives as `after` in asking for the next.
const NUMBER: HeaderName = HeaderName::from_static("x-number");

const SCRIPT: &str = "text/javascript";
const FILES: [(&str, &str, &[u8]); 9] = [
    ("seat.js", SCRIPT, include_bytes!("../pages/seat.js")),
    ("watch.js", SCRIPT, include_bytes!("../pages/watch.js")),
    ("link.js", SCRIPT, include_bytes!("../pages/link.js")),
    ("screen.js", SCRIPT, include_bytes!("../pages/screen.js")),
    ("gestures.js", SCRIPT, include_bytes!("../pages/gestures.js")),
    ("page.css", "text/css", include_bytes!("../pages/page.css")),
    ("regular.otf", "font/otf", media::fonts::REGULAR),
    ("bold.otf", "font/otf", media::fonts::BOLD),
    ("icons.ttf", "font/ttf", media::fonts::ICONS),
];

/// What the server's threads share.
pub(crate) struct Site {
    /// Whether a window is open on the battle, in which a photograph of the table can be checked.
    pub(crate) has_host: AtomicBool,
    pub(crate) session: Arc<Session>,
    pub(crate) links: Links,
    pub(crate) pictures: Pictures,
    pub(crate) screens: mpsc::Sender<Message>,
}

impl Site {
    /// Sends the screens' thread a message, and waits for its reply.
    pub(crate) async fn ask<T>(&self, message: impl FnOnce(oneshot::Sender<T>) -> Message) -> Result<T, Outcome> {
        let (reply, replied) = oneshot::channel();
        // If the thread has gone, the message is dropped with its sender.
        self.screens.send(message(reply)).ok();
        replied.await.map_err(|_| Outcome::no_such_link())
    }
}

pub(crate) fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route("/{secret}", get(page))
        .route("/{secret}/files/{name}", get(file))
        .route("/{secret}/view", get(view))
        .route("/{secret}/picture", get(picture))
        .route("/{secret}/portrait/{piece}", get(portrait))
        .route("/{secret}/act", post(act).layer(DefaultBodyLimit::max(MOST_ACT_BYTES)))
        .route("/{secret}/photo/dice", post(uploads::dice))
        .route("/{secret}/photo/next", post(uploads::table))
        .route("/{secret}/photo/close-up", post(uploads::close_up))
        .layer(middleware::from_fn_with_state(Arc::clone(&site), guard))
        .with_state(site)
}

async fn guard(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> Response {
    let mut response = match admit(&site, &request) {
        Ok(link) => {
            request.extensions_mut().insert(Arc::clone(&link));
            tokio::select! {
                response = next.run(request) => response,
                () = link.revoked() => Outcome::no_such_link().into_response(),
            }
        }
        Err(refusal) => refusal.into_response(),
    };
    let headers = response.headers_mut();
    headers.extend(SAFE_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

/// Decides on a request by its head alone.
fn admit(site: &Site, request: &Request) -> Result<Arc<Link>, Outcome> {
    let mut path = request.uri().path().split('/').skip(1);
    let link = path.next().and_then(|secret| site.links.with_secret(secret)).ok_or_else(Outcome::no_such_link)?;
    let now = Instant::now();
    *link.last_heard() = Some(now);
    if !link.requests.admits(now) {
        return Err(Outcome::too_often());
    }
    if request.method() != Method::POST {
        return Ok(link);
    }
    let (meter, most) = match path.next() {
        _ if link.guest == Guest::Watcher => {
            return Err(Outcome::refused(StatusCode::FORBIDDEN, "A watcher's link changes nothing."));
        }
        Some("photo") => (&link.photographs, MOST_PHOTOGRAPH_BYTES),
        _ => (&link.acts, MOST_ACT_BYTES),
    };
    if request.body().size_hint().lower() > most as u64 {
        return Err(Outcome::refused(StatusCode::PAYLOAD_TOO_LARGE, format!("Send at most {most} bytes.")));
    }
    if meter.admits(now) { Ok(link) } else { Err(Outcome::too_often()) }
}

async fn page(Extension(link): Extension<Arc<Link>>) -> Html<String> {
    Html(html::page(&link).into_string())
}

async fn file(Path((_, name)): Path<(String, String)>) -> Result<impl IntoResponse, StatusCode> {
    let &(_, kind, bytes) = FILES.iter().find(|(known, ..)| *known == name).ok_or(StatusCode::NOT_FOUND)?;
    let palette = if name == "page.css" { Colour::style_sheet() } else { String::new() };
    Ok(([(header::CONTENT_TYPE, kind), KEEP], [palette.as_bytes(), bytes].concat()))
}

#[derive(Deserialize)]
struct NextView {
    screen: ScreenId,
    after: u64,
}

/// Waits until a screen's view is another than the page has.
async fn view(
    State(site): State<Arc<Site>>,
    Extension(link): Extension<Arc<Link>>,
    Query(NextView { screen, after }): Query<NextView>,
) -> Result<Response, Outcome> {
    let mut views = site.ask(|reply| Message::Listen { link, screen, reply }).await?;
    Ok(match tokio::time::timeout(LONGEST_WAIT, views.wait_for(|view| view.number != after)).await {
        Ok(Ok(view)) => numbered(view.number, "application/json", view.json.clone()),
        _ => StatusCode::NO_CONTENT.into_response(),
    })
}

#[derive(Deserialize)]
struct NextPicture {
    after: u64,
}

async fn picture(State(site): State<Arc<Site>>, Query(NextPicture { after }): Query<NextPicture>) -> Response {
    match site.pictures.table() {
        Some((number, jpeg)) if number != after => numbered(number, "image/jpeg", jpeg),
        _ => StatusCode::NO_CONTENT.into_response(),
    }
}

fn numbered(number: u64, kind: &'static str, body: Bytes) -> Response {
    ([(header::CONTENT_TYPE, HeaderValue::from_static(kind)), (NUMBER, number.into())], body).into_response()
}

async fn portrait(
    State(site): State<Arc<Site>>,
    Path((_, piece)): Path<(String, PieceId)>,
) -> Result<impl IntoResponse, StatusCode> {
    let png = site.pictures.scenery().portraits.get(&piece).cloned().ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, "image/png"), KEEP], png))
}

async fn act(
    State(site): State<Arc<Site>>,
    Extension(link): Extension<Arc<Link>>,
    Json(act): Json<Act>,
) -> Result<Outcome, Outcome> {
    site.ask(|reply| Message::Act { link, act, reply }).await
}
