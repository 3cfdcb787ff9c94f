//! Colours, type and spacing: a dark frame that leaves the colour to the bricks.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, RichText, Shadow,
    Stroke, Style, TextStyle, Theme, vec2,
};
use selection::card_parts::Ink;

/// Behind everything, and round the table.
pub(crate) const BACKDROP: Color32 = Color32::from_rgb(0x0e, 0x10, 0x14);
/// Bars and side panels.
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x17, 0x1a, 0x21);
/// Cards and menus.
pub(crate) const CARD: Color32 = Color32::from_rgb(0x20, 0x24, 0x2e);
/// Buttons and chips at rest.
pub(crate) const CONTROL: Color32 = Color32::from_rgb(0x2d, 0x33, 0x40);
/// Hairlines.
pub(crate) const LINE: Color32 = Color32::from_rgb(0x3a, 0x41, 0x51);
/// Running text.
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xec, 0xee, 0xf2);
/// Small print.
pub(crate) const MUTED: Color32 = Color32::from_rgb(0xa0, 0xa8, 0xb8);
/// Minifig yellow: the one thing to press next.
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xcf, 0x33);
/// Text on [`ACCENT`].
pub(crate) const ON_ACCENT: Color32 = Color32::from_rgb(0x1b, 0x16, 0x02);
/// Behind whatever is switched on.
pub(crate) const CHOSEN: Color32 = Color32::from_rgb(0x4d, 0x42, 0x1a);
/// All is well.
pub(crate) const GOOD: Color32 = Color32::from_rgb(0x5c, 0xd6, 0x8a);
/// Worth a look.
pub(crate) const WARN: Color32 = Color32::from_rgb(0xff, 0xab, 0x4a);
/// Something failed, or someone died.
pub(crate) const BAD: Color32 = Color32::from_rgb(0xff, 0x70, 0x6b);

const BOLD: &str = "bold";

/// The colour of text that means `ink`.
pub(crate) fn ink(ink: Ink) -> Color32 {
    match ink {
        Ink::Plain => TEXT,
        Ink::Muted => MUTED,
        Ink::Accent => ACCENT,
        Ink::Good => GOOD,
        Ink::Warning => WARN,
        Ink::Bad => BAD,
    }
}

/// The bold face at `size`.
pub(crate) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

/// A screen's name.
pub(crate) fn title(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold(28.0)).color(TEXT)
}

/// A card's or a section's name.
pub(crate) fn heading(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold(19.0)).color(TEXT)
}

/// Running text that stands out.
pub(crate) fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold(15.0))
}

/// Small print.
pub(crate) fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).size(13.0).color(MUTED)
}

/// The frame of a bar or a side panel.
pub(crate) fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

/// The frame of a page that fills the window.
pub(crate) fn page() -> Frame {
    Frame::new().fill(BACKDROP).inner_margin(24)
}

/// The frame of a card.
pub(crate) fn card() -> Frame {
    Frame::new().fill(CARD).stroke(Stroke::new(1.0, LINE)).corner_radius(12).inner_margin(14)
}

/// The frame of a card that floats over the table.
pub(crate) fn floating() -> Frame {
    card().shadow(SHADOW)
}

const SHADOW: Shadow = Shadow { offset: [0, 4], blur: 18, spread: 0, color: Color32::from_black_alpha(130) };

/// A brick in a sight.
pub(crate) fn icon() -> egui::IconData {
    eframe::icon_data::from_png_bytes(include_bytes!("../assets/icon.png")).unwrap_or_default()
}

pub(crate) fn install(context: &Context) {
    context.set_fonts(fonts());
    context.add_font_provider(Arc::new(system_font));
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        set_type_and_spacing(style);
        set_colours(style);
    });
}

fn fonts() -> FontDefinitions {
    use media::fonts;
    let mut definitions = FontDefinitions::empty();
    for (name, bytes) in [("regular", fonts::REGULAR), (BOLD, fonts::BOLD), ("fallback", fonts::FALLBACK)] {
        definitions.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    }
    let families = [
        (FontFamily::Proportional, "regular"),
        (FontFamily::Monospace, "regular"),
        (FontFamily::Name(BOLD.into()), BOLD),
    ];
    for (family, face) in families {
        definitions.families.insert(family, vec![face.to_owned(), "fallback".to_owned()]);
    }
    definitions
}

/// The same face that exports use for a character that the bundled fonts lack.
fn system_font(request: &egui::epaint::text::FallbackRequest<'_>) -> Option<egui::epaint::text::FontInsert> {
    let media::fonts::SystemFace { bytes, index } = media::fonts::system_face(request.cluster.chars().next()?)?;
    let name = format!("system {:p} {index}", bytes.as_ptr());
    Some(egui::epaint::text::FontInsert::new(&name, FontData { index, ..FontData::from_static(bytes) }, Vec::new()))
}

fn set_type_and_spacing(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Body, FontId::proportional(15.0)),
        (TextStyle::Button, FontId::proportional(15.0)),
        (TextStyle::Monospace, FontId::monospace(15.0)),
        (TextStyle::Heading, bold(19.0)),
    ]);
    style.spacing.item_spacing = vec2(8.0, 8.0);
    style.spacing.button_padding = vec2(12.0, 6.0);
    style.spacing.interact_size = vec2(40.0, 30.0);
    style.spacing.window_margin = Margin::same(16);
    style.spacing.menu_margin = Margin::same(10);
    style.spacing.icon_width = 18.0;
    style.spacing.icon_width_inner = 11.0;
    style.spacing.icon_spacing = 8.0;
    style.spacing.combo_height = 360.0;
    style.interaction.selectable_labels = false;
}

fn set_colours(style: &mut Style) {
    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL;
    visuals.window_fill = CARD;
    visuals.extreme_bg_color = BACKDROP;
    visuals.faint_bg_color = CARD;
    visuals.warn_fg_color = WARN;
    visuals.error_fg_color = BAD;
    visuals.hyperlink_color = ACCENT;
    visuals.window_shadow = SHADOW;
    visuals.popup_shadow = SHADOW;
    visuals.window_corner_radius = CornerRadius::same(12);
    visuals.menu_corner_radius = CornerRadius::same(10);
    visuals.weak_text_color = Some(MUTED);
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    visuals.slider_trailing_fill = true;
    visuals.interact_cursor = Some(egui::CursorIcon::PointingHand);
    // A blinking cursor would wake the window twice a second.
    visuals.text_cursor.blink = false;
    let lit = Color32::from_rgb(0x3d, 0x45, 0x57);
    let widgets = &mut visuals.widgets;
    for (widget, fill, edge) in [
        (&mut widgets.noninteractive, PANEL, LINE),
        (&mut widgets.inactive, CONTROL, CONTROL),
        (&mut widgets.hovered, lit, MUTED),
        (&mut widgets.active, lit, ACCENT),
        (&mut widgets.open, lit, LINE),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, edge);
        widget.fg_stroke = Stroke::new(1.5, TEXT);
        widget.corner_radius = CornerRadius::same(6);
        widget.expansion = 0.0;
    }
    // Empty tick boxes and radio buttons must show against a card.
    widgets.inactive.bg_fill = Color32::from_rgb(0x4a, 0x53, 0x67);
    widgets.hovered.bg_fill = Color32::from_rgb(0x5a, 0x65, 0x7d);
}

/// Enlarges everything in a large window, so that a 4K television reads like a laptop.
#[derive(Default)]
pub(crate) struct WindowZoom {
    chosen: Option<f32>,
}

impl WindowZoom {
    /// The most that the window shows at its natural size, in points.
    const ROOMY: egui::Vec2 = vec2(1536.0, 864.0);

    /// Sets the zoom when the window's size calls for another, and otherwise leaves it to Ctrl + and Ctrl -.
    pub(crate) fn follow_window(&mut self, context: &Context) {
        let natural = context.content_rect().size() * context.zoom_factor();
        let wanted = (((natural / Self::ROOMY).min_elem() * 4.0 + 0.1).floor() / 4.0).max(1.0);
        if self.chosen.replace(wanted).unwrap_or(1.0) != wanted {
            context.set_zoom_factor(wanted);
        }
    }
}
