//! `brikscope serve`: a battle's pages for phones and watchers, with no window.

use std::fmt::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use battle::{Battle, Command, Home, Rig};
use live::Session;
use qrcode::render::unicode::Dense1x2;
use selection::DisplayOptions;
use serde_json::json;
use server::{Guest, Invitation, Server};
use vision::{FeedState, SourceSpec};

use super::{Output, play};
use crate::failure::Failure;

/// How often the session is looked at for trouble to report.
const CHECK_EVERY: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The battle's folder
    battle: PathBuf,
    /// Where to listen; port 0 takes a free one [default: every local network, on port 7425 if it is free]
    #[arg(long, value_name = "ADDRESS:PORT")]
    listen: Option<SocketAddr>,
    /// A picture, a folder of pictures, a video, a stream's URL or camera:N [default: the battle's own]
    #[arg(long)]
    source: Vec<SourceSpec>,
    /// Letter the table's squares and number the pieces, for remote players
    #[arg(long)]
    grid: bool,
}

pub(crate) fn run(args: Args, output: Output) -> Result<(), Failure> {
    if let Some(address) = args.listen.map(|at| at.ip()).filter(|&ip| !ip.is_unspecified() && !vision::is_local_ip(ip))
    {
        return Err(Failure::input(format!("{address} is not on a local network; leave --listen out")));
    }
    let change = play::camera_change(&args.source, &[], false)?;
    let mut battle = Battle::open(play::folder_of(&args.battle))?;
    media::remove_positions(battle.folder()).iter().for_each(|note| output.warn(note));
    let home = Home::find().unwrap_or_else(|_| Home::at("brikscope"));
    if !args.source.is_empty() {
        let rig = live::rig_for(&battle, None, None)?;
        let cameras = change.apply(&battle, &home, |warning| output.warn(warning))?;
        battle.run(Command::SetRig(Rig { cameras, ..rig }))?;
    }
    let session = Arc::new(Session::new(battle, home, || ()));
    // It is the window that reads the camera's dice.
    let options = DisplayOptions { grid: args.grid, ignore_dice: true, ..DisplayOptions::default() };
    let server = Server::open(Arc::clone(&session), args.listen, options).map_err(|error| match error {
        server::Error::Listen { .. } => Failure::input(error),
        server::Error::Start(_) => Failure::other(error),
    })?;
    let (stop, stopped) = mpsc::channel();
    ctrlc::set_handler(move || _ = stop.send(())).map_err(Failure::other)?;
    announce(&server, output)?;

    let mut told = Vec::new();
    while stopped.recv_timeout(CHECK_EVERY).is_err() {
        let now = troubles(&session);
        now.iter().filter(|trouble| !told.contains(*trouble)).for_each(|trouble| output.warn(trouble));
        told = now;
    }
    Ok(())
}

fn announce(server: &Server, output: Output) -> Result<(), Failure> {
    let invitations = server.invitations(server.addresses()[0]);
    let (watchers, seats): (Vec<&Invitation>, Vec<_>) = invitations.iter().partition(|it| it.guest == Guest::Watcher);
    let seats: Vec<_> = seats.iter().map(|seat| json!({ "side": seat.name, "url": seat.url })).collect();
    let mut text = String::new();
    for invitation in &invitations {
        // Most terminals write light on dark.
        let draw = |code: qrcode::QrCode| code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        // Writing to a string cannot fail.
        let _ = writeln!(
            text,
            "{}: {}\n{}",
            invitation.name,
            invitation.url,
            invitation.qr_code().map(draw).unwrap_or_default()
        );
    }
    output.show(&json!({ "watch": watchers.first().map(|it| &it.url), "seats": seats }), text)?;
    output.note(format_args!("Serving on port {} until Ctrl-C. If a phone cannot connect:", server.port()));
    server::TROUBLESHOOTING.iter().for_each(|advice| output.note(format_args!("- {advice}")));
    Ok(())
}

fn troubles(session: &Session) -> Vec<String> {
    let health = session.health();
    let failures = health.feeds.iter().filter_map(|feed| match &feed.state {
        FeedState::Failed(why) => Some(why.clone()),
        _ => None,
    });
    let lost_table = health.is_table_missing.then(|| "the table is not in the picture, so pages show a map".to_owned());
    failures.chain(lost_table).chain(health.unsaved.clone()).chain(health.trouble.clone()).collect()
}
