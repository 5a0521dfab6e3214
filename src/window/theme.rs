//! Colours, type sizes and frames, sized to be read from across a table.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, Vec2, vec2};

use tablesight_overlay::style;

pub use tablesight_overlay::style::{DARK, FELT, LIGHT};

pub const PANEL: Color32 = Color32::from_rgb(26, 31, 41);
pub const CARD: Color32 = Color32::from_rgb(39, 46, 60);
pub const BUTTON: Color32 = Color32::from_rgb(57, 67, 87);
pub const FAINT: Color32 = Color32::from_rgb(172, 181, 197);
/// The button that most people want next.
pub const ACCENT: Color32 = Color32::from_rgb(255, 205, 66);

pub const SIDE_PANEL_WIDTH: f32 = 370.0;
/// Screens are laid out for this size, and magnified to fill the window.
const LAID_OUT_FOR: Vec2 = vec2(1320.0, 700.0);

pub fn install(context: &Context) {
    style::install_fonts(context);
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Small, 14.0), (TextStyle::Body, 17.0), (TextStyle::Button, 17.0), (TextStyle::Heading, 24.0)];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.spacing.item_spacing = vec2(8.0, 8.0);
        style.spacing.button_padding = vec2(12.0, 7.0);
        style.spacing.interact_size.y = 34.0;
        style.spacing.icon_width = 22.0;
        style.spacing.icon_width_inner = 14.0;
        style.spacing.icon_spacing = 8.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = CARD;
        visuals.extreme_bg_color = DARK;
        visuals.weak_text_color = Some(FAINT.gamma_multiply(0.6));
        visuals.text_cursor.blink = false;
        visuals.selection.bg_fill = Color32::from_rgb(0, 114, 178);
        visuals.selection.stroke = Stroke::new(2.0, LIGHT);
        let widgets = &mut visuals.widgets;
        let lit = Color32::from_rgb(80, 94, 121);
        widgets.noninteractive.fg_stroke.color = LIGHT;
        widgets.inactive.bg_stroke = Stroke::new(1.0, FAINT.gamma_multiply(0.55));
        for (state, fill) in [
            (&mut widgets.inactive, BUTTON),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
            (&mut widgets.open, lit),
        ] {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.fg_stroke = Stroke::new(2.0, LIGHT);
            state.corner_radius = CornerRadius::same(5);
        }
    });
}

/// Magnifies everything with the window, so that a television shows the same screen as a laptop.
pub fn fit_to_window(context: &Context) {
    let window = context.content_rect().size() * context.zoom_factor();
    let wanted = (window / LAID_OUT_FOR).min_elem().clamp(0.6, 4.0);
    if (wanted / context.zoom_factor() - 1.0).abs() > 0.04 {
        context.set_zoom_factor(wanted);
    }
}

pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

pub fn card() -> Frame {
    Frame::new().fill(CARD).corner_radius(10).inner_margin(10)
}
