//! Colours, type and spacing. The colours are those of the one palette, which says what each means.

use std::sync::Arc;

use battle::overlay::Colour;
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, RichText, Shadow,
    Stroke, Style, TextStyle, Theme, vec2,
};
use selection::card_parts::Ink;

pub(crate) const BACKDROP: Color32 = opaque(Colour::BACKDROP);
pub(crate) const PANEL: Color32 = opaque(Colour::PANEL);
pub(crate) const CARD: Color32 = opaque(Colour::CARD);
pub(crate) const CONTROL: Color32 = opaque(Colour::CONTROL);
pub(crate) const LINE: Color32 = opaque(Colour::LINE);
pub(crate) const TEXT: Color32 = opaque(Colour::TEXT);
pub(crate) const MUTED: Color32 = opaque(Colour::MUTED);
pub(crate) const ACCENT: Color32 = opaque(Colour::ACCENT);
pub(crate) const INK: Color32 = opaque(Colour::INK);
pub(crate) const GOOD: Color32 = opaque(Colour::GOOD);
pub(crate) const WARN: Color32 = opaque(Colour::AMBER);
pub(crate) const BAD: Color32 = opaque(Colour::BAD);
pub(crate) const MAP: Color32 = opaque(Colour::MAP);

const BOLD: &str = "bold";

const fn opaque(Colour([red, green, blue, _]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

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
    Frame::new().fill(CARD).stroke(Stroke::new(1.0, LINE)).corner_radius(6).inner_margin(14)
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
    for (name, bytes) in
        [("regular", fonts::REGULAR), (BOLD, fonts::BOLD), ("fallback", fonts::FALLBACK), ("icons", fonts::ICONS)]
    {
        definitions.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    }
    let families = [
        (FontFamily::Proportional, "regular"),
        (FontFamily::Monospace, "regular"),
        (FontFamily::Name(BOLD.into()), BOLD),
    ];
    for (family, face) in families {
        definitions.families.insert(family, vec![face.to_owned(), "fallback".to_owned(), "icons".to_owned()]);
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
    visuals.window_corner_radius = CornerRadius::same(6);
    visuals.menu_corner_radius = CornerRadius::same(6);
    visuals.weak_text_color = Some(MUTED);
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.selection.bg_fill = LINE;
    visuals.selection.stroke = Stroke::new(1.5, TEXT);
    visuals.slider_trailing_fill = true;
    visuals.interact_cursor = Some(egui::CursorIcon::PointingHand);
    // A blinking cursor would wake the window twice a second.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, edge) in [
        (&mut widgets.noninteractive, PANEL, LINE),
        (&mut widgets.inactive, CONTROL, CONTROL),
        (&mut widgets.hovered, LINE, MUTED),
        (&mut widgets.active, LINE, ACCENT),
        (&mut widgets.open, LINE, LINE),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, edge);
        widget.fg_stroke = Stroke::new(1.5, TEXT);
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    }
    // Empty tick boxes and radio buttons must show against a card.
    widgets.inactive.bg_fill = LINE;
    widgets.hovered.bg_fill = LINE.lerp_to_gamma(MUTED, 0.3);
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
