//! The sheet of QR codes that let phones and watchers in.

use std::time::Duration;

use egui::{Color32, Label, Mesh, Rect, Sense, Ui, Vec2, vec2};
use selection::Intent;
use server::{Guest, Invitation};

use crate::screens::play::context::{Ask, PlayContext};
use crate::screens::play::controls::Control;
use crate::sharing::{Invite, InviteChange};
use crate::{theme, widgets};

/// A code's side, in points. A phone reads one of this size from a laptop at arm's length.
const CODE: f32 = 186.0;
/// The blank modules round a code, as its standard asks.
const QUIET_ZONE: usize = 4;
/// With nobody in after this long, the things to check are shown unasked.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn show(ui: &mut Ui, cx: &mut PlayContext<'_>) {
    let Some(invite) = cx.sharing.invite() else { return cx.ask(Intent::Show(None)) };
    // Nothing else wakes the window when a page comes or goes.
    ui.ctx().request_repaint_after_secs(0.5);
    if invite.host.is_loopback() {
        widgets::remark(
            ui,
            "This computer is on no local network, so no phone can reach it. Join a Wi-Fi.",
            theme::WARN,
        );
    }
    widgets::note(
        ui,
        "Each player scans their side's code with the phone's camera. Whoever has a code plays that side.",
    );
    let mut invitations = invite.invitations();
    invitations.rotate_left(1);
    let abreast = ((ui.available_width() / (CODE + 32.0)) as usize).max(1);
    for row in invitations.chunks(abreast) {
        ui.horizontal_top(|ui| {
            for invitation in row {
                ui.vertical(|ui| tile(ui, cx, invitation));
                ui.add_space(20.0);
            }
        });
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        Control::WatchWindow.button(ui, cx);
        Control::Grid.button(ui, cx);
        cx.on_click(
            ui.button("Stop sharing").on_hover_text("Closes the port, and ends every link"),
            InviteChange::Close,
        );
    });
    let is_lonely = invite.age() > PATIENCE && invitations.iter().all(|invitation| !invitation.is_connected);
    let help = egui::CollapsingHeader::new("If a phone cannot connect").id_salt(is_lonely).default_open(is_lonely);
    help.show_unindented(ui, |ui| troubleshooting(ui, cx, invite));
}

fn tile(ui: &mut Ui, cx: &mut PlayContext<'_>, invitation: &Invitation) {
    let name = &invitation.name;
    ui.set_width(CODE);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.horizontal(|ui| {
        if let Guest::Seat(side) = invitation.guest {
            widgets::emblem(ui, cx.play.game(), Some(side));
        }
        ui.add(Label::new(theme::heading(name)).truncate());
    });
    code(ui, invitation);
    match invitation.is_connected {
        true => widgets::remark(ui, "● Connected", theme::GOOD),
        false => widgets::note(ui, "Nobody yet"),
    }
    ui.horizontal(|ui| {
        let copy = ui.small_button("Copy link").on_hover_text(&invitation.url);
        if copy.accessible_name(format!("Copy the link for {name}")).clicked() {
            ui.ctx().copy_text(invitation.url.clone());
            cx.ask(Ask::Tell(format!("the link for {name} is copied")));
        }
        let revoke = ui.small_button("Revoke").on_hover_text("Shuts out whoever has this code, and makes another");
        cx.on_click(
            revoke.accessible_name(format!("Revoke the link for {name}")),
            InviteChange::Revoke(invitation.guest),
        );
    });
}

fn code(ui: &mut Ui, invitation: &Invitation) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(CODE), Sense::hover());
    let name = format!("QR code for {}", invitation.name);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &name));
    let Some(code) = invitation.qr_code() else { return };
    // Modules of whole pixels have sharp edges.
    let pixel = 1.0 / ui.pixels_per_point();
    let module = (CODE / (code.width() + 2 * QUIET_ZONE) as f32 / pixel).floor() * pixel;
    let corner = ((rect.center() - Vec2::splat(module * code.width() as f32 / 2.0)) / pixel).round() * pixel;
    let mut mesh = Mesh::default();
    for (index, colour) in code.to_colors().into_iter().enumerate() {
        let place = vec2((index % code.width()) as f32, (index / code.width()) as f32);
        let square = Rect::from_min_size(corner + place * module, Vec2::splat(module));
        mesh.add_colored_rect(square, colour.select(Color32::BLACK, Color32::WHITE));
    }
    ui.painter().rect_filled(rect, 6.0, Color32::WHITE);
    ui.painter().add(mesh);
}

fn troubleshooting(ui: &mut Ui, cx: &mut PlayContext<'_>, invite: &Invite) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for advice in server::TROUBLESHOOTING {
        widgets::remark(ui, format!("• {advice}"), theme::TEXT);
    }
    widgets::wrapping_row(ui, |ui| {
        widgets::note(ui, format!("It listens on TCP port {}. The codes lead to", invite.port()));
        for &address in &invite.addresses {
            let chip = widgets::chip(ui, &address.to_string(), address == invite.host);
            cx.on_click(chip, InviteChange::UseAddress(address));
        }
        cx.on_click(ui.small_button("Look again").on_hover_text("After joining another network"), InviteChange::Open);
    });
}
