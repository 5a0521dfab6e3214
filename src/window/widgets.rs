//! The buttons, cards and fields that every screen uses.

use std::fmt::Display;
use std::str::FromStr;

use egui::text::LayoutJob;
use egui::{
    Align, Button, CentralPanel, Color32, ComboBox, Frame, Key, Label, Layout, Panel, Response, RichText, Role,
    ScrollArea, Sense, Stroke, TextBuffer, TextEdit, TextStyle, Ui, WidgetInfo, vec2,
};

use tablesight_camera::{Address, Source};
use tablesight_core::colours::Team;
use tablesight_core::text::sentence;
use tablesight_games::{Icon, Tone};
use tablesight_overlay::style;

use super::command::Command;
use super::message::Message;
use super::theme::{self, ACCENT, DARK, FAINT};

const BIG_BUTTON_HEIGHT: f32 = 50.0;

/// Text that may hold a name, and so a script that runs from right to left.
pub fn words(text: &str) -> RichText {
    RichText::new(style::in_drawing_order(text))
}

/// A button as wide as its place. It is known to tests and screen readers by `label` alone.
pub fn big_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    wide_button(ui, glyph, label, None)
}

/// A big button in the colour that says "press me next".
pub fn main_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    wide_button(ui, glyph, label, Some(ACCENT))
}

pub fn wide_button(ui: &mut Ui, glyph: &str, label: &str, fill: Option<Color32>) -> Response {
    let text = words(format!("{glyph}  {label}").trim()).size(20.0);
    let button = match fill {
        Some(fill) => Button::new(text.color(style::ink_on(fill))).fill(fill),
        None => Button::new(text),
    };
    known_as(ui.add_sized([ui.available_width(), BIG_BUTTON_HEIGHT], button.wrap()), label)
}

/// A toolbar button that shows whether it is on.
pub fn toggle(ui: &mut Ui, on: bool, label: &str) -> Response {
    ui.add(Button::new(label).selected(on))
}

/// Names a button whose face is a symbol.
pub fn known_as(button: Response, label: &str) -> Response {
    button.widget_info(|| WidgetInfo::labeled(Role::Button, button.enabled(), label));
    button
}

/// The strip of buttons along the top.
pub fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Panel::top("toolbar").frame(theme::bar()).show(ui, |ui| ui.horizontal(contents));
}

/// The column on the right. `contents` scrolls if it must, above a `foot` that stays put.
pub fn side_panel(ui: &mut Ui, foot: impl FnOnce(&mut Ui), contents: impl FnOnce(&mut Ui)) {
    Panel::right("side").frame(theme::bar()).resizable(false).exact_size(theme::SIDE_PANEL_WIDTH).show(ui, |ui| {
        let frame = Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
        Panel::bottom("foot").frame(frame).show_separator_line(false).show(ui, foot);
        ScrollArea::vertical().auto_shrink(false).show(ui, contents);
    });
}

/// What is left of the window.
pub fn stage(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    CentralPanel::default().frame(Frame::new().fill(DARK)).show(ui, contents);
}

pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    full_width(ui, theme::card(), contents)
}

fn full_width<R>(ui: &mut Ui, frame: Frame, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    shown.inner
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(words(&text.into()).small().color(FAINT));
}

/// A symbol, with text that wraps beside it.
pub fn beside(ui: &mut Ui, glyph: &str, colour: Color32, text: &str) {
    ui.horizontal_top(|ui| {
        ui.add_sized([22.0, 20.0], Label::new(RichText::new(glyph).color(colour)));
        ui.add(Label::new(words(text)).wrap());
    });
}

/// Something to put right.
pub fn warning(ui: &mut Ui, text: &str) {
    let amber = style::of_tone(Tone::Doubt);
    full_width(ui, theme::card().stroke(Stroke::new(2.0, amber)), |ui| beside(ui, "⚠", amber, text));
}

/// One line of a list that is ticked off.
pub fn tick(ui: &mut Ui, done: bool, text: &str) {
    let (icon, tone) = if done { (Icon::Yes, Tone::Good) } else { (Icon::Blank, Tone::Quiet) };
    beside(ui, style::glyph(icon), style::of_tone(tone), text);
}

/// A name on its colour, with its team's shape if it has one.
pub fn name_plate(ui: &mut Ui, name: &str, fill: Color32, team: Option<Team>) {
    let ink = style::ink_on(fill);
    full_width(ui, theme::card().fill(fill).inner_margin(vec2(10.0, 4.0)), |ui| {
        ui.horizontal(|ui| {
            if let Some(team) = team {
                let (rect, _) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::hover());
                ui.painter().add(style::emblem(team.emblem, rect.center(), 10.0, ink));
            }
            ui.add(Label::new(words(name).heading().color(ink)).truncate());
        })
    });
}

/// A line with `right` against the right edge, and `left` in the room that remains.
pub fn row(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            right(ui);
            ui.with_layout(Layout::top_down(Align::Min), left);
        })
    });
}

/// Returns whether it was dismissed.
pub fn message(ui: &mut Ui, message: &Message) -> bool {
    let (glyph, tone, text) = match message {
        Message::News(text) => (style::glyph(Icon::Yes), Tone::Good, text),
        Message::Problem(text) => ("⚠", Tone::Doubt, text),
    };
    let mut dismissed = false;
    row(ui, |ui| beside(ui, glyph, style::of_tone(tone), text), |ui| dismissed = ui.button("OK").clicked());
    dismissed
}

/// A line to type in, with its button, and the reason when what was typed will not do. It never shows a password.
#[derive(Default)]
pub struct TextField {
    pub text: String,
    error: Option<String>,
}

impl TextField {
    const LONGEST: usize = 4096;

    /// The value, when Enter or the button is pressed on text that parses.
    pub fn show<T: FromStr<Err: Display>>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        example: &str,
        button: &str,
    ) -> Option<T> {
        self.show_with(ui, label, example, button, |text| text.parse().map_err(|error: T::Err| error.to_string()))
    }

    /// An address that is pasted here by mistake loses its password, which an error might repeat.
    pub fn show_with<T>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        example: &str,
        button: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        self.show_for_address(ui, label, example, button, |text| parse(&Address::without_password(text)))
    }

    /// A button that opens the system's file chooser, and the field for a path instead.
    pub fn show_for_file(&mut self, ui: &mut Ui, choose: &str, example: &str) -> Option<Command> {
        let browse = ui.button(choose).clicked().then_some(Command::Browse);
        let typed =
            self.show_with(ui, "Or type its path", example, "Open", |text| Ok(Command::OpenFile(typed_path(text))));
        browse.or(typed)
    }

    /// `parse` is given the text with any password in it.
    pub fn show_for_address<T>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        example: &str,
        button: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        let label = ui.label(words(label).small().color(FAINT));
        let mut pressed = false;
        let mut entered = false;
        let mut masked = |ui: &Ui, text: &dyn TextBuffer, _width: f32| {
            let font = TextStyle::Body.resolve(ui.style());
            let colour = ui.visuals().override_text_color.unwrap_or(ui.visuals().widgets.inactive.text_color());
            let mut job = LayoutJob::simple_singleline(Address::masked(text.as_str()), font, colour);
            job.keep_trailing_whitespace = true;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let edit = TextEdit::singleline(&mut self.text)
            .layouter(&mut masked)
            .hint_text(example)
            .char_limit(Self::LONGEST)
            .margin(7.0)
            .desired_width(f32::INFINITY);
        let field = |ui: &mut Ui| {
            entered =
                ui.add(edit).labelled_by(label.id).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        };
        row(ui, field, |ui| pressed = ui.button(button).clicked());
        let parsed = (pressed || entered).then(|| match self.text.trim() {
            "" => Err(format!("type it in first, like this: {example}")),
            text => parse(text),
        });
        if let Some(parsed) = &parsed {
            self.error = parsed.as_ref().err().map(|error| sentence(error));
        }
        if let Some(error) = &self.error {
            warning(ui, error);
        }
        parsed?.ok()
    }
}

/// A player's or a figure's name, in a field that is known by `label`.
pub fn name_field(ui: &mut Ui, name: &mut String, label: &str, width: f32) -> Response {
    const LONGEST_NAME: usize = 24;
    const MARGIN: f32 = 7.0;
    const SMALLEST_TEXT: f32 = 11.0;
    // A long name shrinks, so that more of it fits.
    let mut font = TextStyle::Body.resolve(ui.style());
    let written = ui.painter().layout_no_wrap(name.clone(), font.clone(), Color32::PLACEHOLDER).size();
    font.size = (font.size * (width - 3.0 * MARGIN) / written.x.max(1.0)).max(SMALLEST_TEXT).min(font.size);
    let field = TextEdit::singleline(name).char_limit(LONGEST_NAME).font(font).margin(MARGIN).desired_width(width);
    let field = ui.add(field.min_size(vec2(0.0, written.y + 2.0 * MARGIN)).align(egui::Align2::LEFT_CENTER));
    field.widget_info(|| WidgetInfo { label: Some(label.into()), ..WidgetInfo::text_edit(true, &*name, &*name, "") });
    field
}

/// A path as people type or paste it: in quotes, or starting with `~`.
pub fn typed_path(text: &str) -> std::path::PathBuf {
    let text = text.trim_matches(['"', '\'']);
    text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| text.into())
}

/// A file, a camera or a phone's address.
pub fn typed_source(text: &str) -> Source {
    Source::from(typed_path(text).into_os_string())
}

/// A list known by `label`, which is not shown. Returns the index that was picked.
pub fn drop_down(ui: &mut Ui, label: &str, names: &[&str], now: usize, width: f32) -> Option<usize> {
    let mut picked = now;
    let list = ComboBox::from_id_salt(label).width(width).height(420.0).truncate();
    let response = list.show_index(ui, &mut picked, names.len(), |index| names.get(index).copied().unwrap_or_default());
    known_as(response, label);
    (picked != now).then_some(picked)
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::sync::Arc;

    use egui::Shape;
    use tempfile::TempDir;

    use crate::window::tests::rig::Rig;

    fn drawn_text(rig: &Rig) -> String {
        fn text_of(shape: &Shape) -> String {
            match shape {
                Shape::Text(text) => format!("{}\n", text.galley.text()),
                Shape::Vec(shapes) => shapes.iter().map(text_of).collect(),
                _ => String::new(),
            }
        }
        rig.harness.output().shapes.iter().map(|clipped| text_of(&clipped.shape)).collect()
    }

    #[test]
    fn a_typed_password_is_drawn_as_dots() {
        let phone = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = phone.local_addr().unwrap();
        let mut rig = Rig::at_home(Arc::new(TempDir::new().unwrap()));
        let assert_masked = |rig: &mut Rig, label: &str| {
            rig.enter(label, &format!("ann:sesame@{host}/video?pwd=sesame"));
            let drawn = drawn_text(rig);
            assert!(
                drawn.contains(&format!("ann:••••••@{host}/video?pwd=••••••")) && !drawn.contains("sesame"),
                "{drawn}"
            );
        };
        assert_masked(&mut rig, "Or type a file's path or a phone's address");
        rig.open_guide();
        assert_masked(&mut rig, "Or the address that a camera app shows");
    }
}
