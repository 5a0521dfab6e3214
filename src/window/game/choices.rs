//! What the referee offers, as one big button and one key each.

use egui::{
    Align2, Color32, CursorIcon, Event, FontId, Key, Response, RichText, Role, Sense, Stroke, StrokeKind, TextEdit, Ui,
    Vec2, WidgetInfo, vec2,
};

use tablesight_core::table::PieceKind;
use tablesight_games::{Die, Icon, PieceView, TimelineMarker, Tone, percent};
use tablesight_overlay::{short_badges, style, symbols};
use tablesight_referee::{Button, Command, View};

use super::{dice, lettering, roster};
use crate::window::command::Commands;
use crate::window::theme::{ACCENT, BUTTON, FAINT, LIGHT};
use crate::window::widgets;

/// In the order they are handed out. The letters left out have jobs of their own.
const KEYS: &str = "1234567890CDEFGIJKLMNOPQSVWXYZ";
const DIE_BUTTON_SIDE: f32 = 50.0;

/// Whether a bare key went down this frame. Holding it down does not press it again.
pub fn pressed(ui: &Ui, wanted: Key) -> bool {
    let is_press = |event: &Event| {
        matches!(event, Event::Key { key, pressed: true, repeat: false, modifiers, .. }
            if *key == wanted && !modifiers.command && !modifiers.alt)
    };
    !ui.egui_wants_keyboard_input() && ui.input(|input| input.events.iter().any(is_press))
}

/// The column of choices, and what is being typed in it.
#[derive(Default)]
pub struct ChoiceList {
    typed: String,
    /// The button under the pointer, whose target the table points out.
    pub hovered: Option<Button>,
}

impl ChoiceList {
    /// The answers to the referee's question, which come before everything else.
    pub fn answers(&mut self, ui: &mut Ui, view: &View, commands: &mut Commands) {
        let Some(question) = &view.question else { return };
        let mut spare = keys().skip(view.buttons.len());
        let (faces, others): (Vec<_>, Vec<_>) = question
            .buttons
            .iter()
            .partition(|button| matches!(button.command, Command::NameDie { face: Some(_), .. }));
        if !faces.is_empty() {
            let keyed = keys().zip(1..=6).find(|(key, _)| pressed(ui, *key)).map(|(_, face)| face);
            let face = dice::face_buttons(ui, "It shows").or(keyed);
            commands.extend(face.map(|face| faces[usize::from(face) - 1].command.clone().into()));
            spare = keys().skip(faces.len());
        }
        for button in others {
            let (key, tone) = match button.command {
                Command::Allow => (Some(Key::A), Tone::Good),
                Command::PutBack => (Some(Key::B), Tone::Doubt),
                Command::Undo => (Some(Key::U), Tone::Quiet),
                _ => (spare.next(), Tone::Attention),
            };
            // The undo key works all the time, so the screen itself listens for it.
            let keyed = key.is_some_and(|key| key != Key::U && pressed(ui, key));
            if choice(ui, button, key, style::of_tone(tone), 54.0).clicked() || keyed {
                commands.push(button.command.clone().into());
            }
        }
        ui.separator();
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View, commands: &mut Commands) {
        self.hovered = None;
        if view.aiming {
            let how =
                if view.practice { "Click its new place." } else { "Move the real figure, or click its place here." };
            widgets::card(ui, |ui| widgets::beside(ui, style::glyph(Icon::Move), ACCENT, how));
            return commands
                .extend(widgets::big_button(ui, "✖", "Cancel").clicked().then(|| Command::Select(None).into()));
        }
        let pending_roll = view.pending_roll.as_ref();
        let die = pending_roll.and_then(|pending_roll| Some(&pending_roll.roll.throws.get(pending_roll.next?)?.die));
        let is_face = |button: &Button| matches!((&button.command, die), (Command::Die(_), Some(Die::Numbered(_))));
        let mut buttons: Vec<_> = view.buttons.iter().zip(keys().map(Some).chain(std::iter::repeat(None))).collect();
        let faces: Vec<_> = buttons.extract_if(.., |(button, _)| is_face(button)).collect();
        let is_tile = |button: &Button| button.icon == Icon::Actor && view.buttons.len() > 1;
        let figures: Vec<_> = buttons.extract_if(.., |(button, _)| is_tile(button)).collect();
        match die {
            Some(die @ Die::Numbered(_)) if !faces.is_empty() => {
                let asked = commands.len();
                die_buttons(ui, die, &faces, commands);
                if commands.len() > asked {
                    self.typed.clear();
                }
                self.digits(ui, die.sides(), commands);
            }
            // Ordinary dice have no buttons while the camera is still choosing their action.
            Some(die)
                if die.sides() > 6 && !view.buttons.iter().any(|button| matches!(button.command, Command::Die(_))) =>
            {
                self.number(ui, die, commands);
            }
            _ => self.typed.clear(),
        }
        // Someone who has walked up to a token wants to turn it over.
        let flip = view.buttons.first().filter(|first| matches!(first.command, Command::Flip(_))).map(|_| 0);
        let only = (view.buttons.len() == 1).then_some(0);
        let obvious =
            buttons.iter().position(|(button, _)| button.advised).or(flip).or(only).filter(|_| view.question.is_none());
        // Buttons shrink before any is pushed out of view.
        let headings = buttons.chunk_by(|a, b| a.0.actor == b.0.actor).count() + 2 * figures.len().div_ceil(2);
        let room = ui.clip_rect().bottom() - ui.cursor().top() - 31.0 * headings as f32;
        let height = (room / buttons.len().max(1) as f32 - 5.0).floor().clamp(40.0, 56.0);
        let mut actor = None;
        ui.spacing_mut().item_spacing.y = 5.0;
        for (index, &(button, key)) in buttons.iter().enumerate() {
            if std::mem::replace(&mut actor, button.actor) != button.actor {
                match view.piece(button.actor) {
                    Some(piece) if button.label.starts_with(&format!("{}:", piece.name)) => {}
                    Some(piece) => heading(ui, piece),
                    None => ui.add_space(6.0),
                }
            }
            let (shown, fill) = if obvious == Some(index) { (Some(Key::Space), ACCENT) } else { (key, BUTTON) };
            let response = choice(ui, button, shown, fill, if only.is_some() { 84.0 } else { height });
            self.heed(ui, button, &response, [key, shown], commands);
        }
        if figures.is_empty() {
            return;
        }
        ui.label(RichText::new(if buttons.is_empty() { "Choose a figure" } else { "Or choose another" }).size(19.0));
        roster::show(ui, |ui, width| {
            for (button, key) in figures {
                let Some(piece) = view.piece(button.actor) else { continue };
                let response = roster::tile(ui, width, piece, &button.label, key);
                self.heed(
                    ui,
                    &Button { target: button.actor, actor: None, ..button.clone() },
                    &response,
                    [key],
                    commands,
                );
            }
        });
    }

    fn heed(
        &mut self,
        ui: &Ui,
        button: &Button,
        response: &Response,
        keys: impl IntoIterator<Item = Option<Key>>,
        commands: &mut Commands,
    ) {
        if response.hovered() {
            self.hovered = Some(button.clone());
        }
        if response.clicked() || keys.into_iter().flatten().any(|key| pressed(ui, key)) {
            commands.push(button.command.clone().into());
        }
    }

    /// Takes a face that is typed, as soon as no further digit could follow or Enter is pressed.
    fn digits(&mut self, ui: &mut Ui, sides: u16, commands: &mut Commands) {
        let typed = (0..10).filter(|digit| Key::from_name(&digit.to_string()).is_some_and(|key| pressed(ui, key)));
        self.typed.extend(typed.filter(|digit| *digit <= sides).map(|digit| digit.to_string()));
        match self.typed.parse::<u16>() {
            Ok(0) | Err(_) => self.typed.clear(),
            Ok(face) if face > sides / 10 || pressed(ui, Key::Enter) => {
                self.typed.clear();
                commands.push(Command::Die(face).into());
            }
            Ok(face) => _ = ui.label(RichText::new(format!("{face}… Type the next digit, or Enter.")).color(ACCENT)),
        }
    }

    /// For a die with too many faces for buttons.
    fn number(&mut self, ui: &mut Ui, die: &Die, commands: &mut Commands) {
        let label = ui.label(format!("Type the number, from 1 to {}", die.sides()));
        let edit = TextEdit::singleline(&mut self.typed).font(FontId::proportional(32.0)).char_limit(5);
        let field = ui.add(edit.desired_width(f32::INFINITY)).labelled_by(label.id);
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if widgets::main_button(ui, "✔", "That is the number").clicked() || entered {
            // The referee says what is wrong with a number that the die does not have.
            commands.push(Command::Die(std::mem::take(&mut self.typed).trim().parse().unwrap_or_default()).into());
        } else if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
    }
}

fn keys() -> impl Iterator<Item = Key> {
    (0..KEYS.len()).filter_map(|index| Key::from_name(&KEYS[index..=index]))
}

/// Says whose buttons follow.
fn heading(ui: &mut Ui, piece: &PieceView) {
    let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    symbols::counter(ui.painter(), place.left_center() + vec2(13.0, 0.0), 12.0, piece);
    let words = format!("{}  {}", piece.name, short_badges(piece).collect::<Vec<_>>().join("  "));
    lettering::fitted(ui, place.with_min_x(place.left() + 34.0), words.trim_end(), 19.0, LIGHT);
}

fn die_buttons(ui: &mut Ui, die: &Die, faces: &[(&Button, Option<Key>)], commands: &mut Commands) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(6.0);
        for (face, &(button, _)) in (1..).zip(faces) {
            let (place, response) = ui.allocate_exact_size(Vec2::splat(DIE_BUTTON_SIDE), Sense::click());
            dice::paint(ui.painter(), place, die, Some(face), if response.hovered() { ACCENT } else { LIGHT });
            let response = widgets::known_as(response, &format!("It shows {face}"));
            if response.clicked() {
                commands.push(button.command.clone().into());
            }
        }
    });
}

/// From left to right: a picture, the words, the odds and the key.
fn choice(ui: &mut Ui, button: &Button, key: Option<Key>, fill: Color32, height: f32) -> Response {
    let height = height + if button.too_close_to_call { 16.0 } else { 0.0 };
    let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &button.label));
    let painter = ui.painter().clone();
    let ink = style::ink_on(fill);
    let edge = if response.hovered() || response.has_focus() { Stroke::new(3.0, LIGHT) } else { Stroke::NONE };
    painter.rect(place, 10, fill, edge, StrokeKind::Inside);
    let picture = place.left_center() + vec2(30.0, 0.0);
    let size = (height * 0.6).min(38.0);
    match button.icon {
        Icon::Token(face) => symbols::chip(&painter, picture, size * 0.6, PieceKind::Token(face)),
        icon => _ = painter.text(picture, Align2::CENTER_CENTER, style::glyph(icon), FontId::proportional(size), ink),
    }
    let mut right = place.right() - 8.0;
    if let Some(key) = key {
        right = lettering::key_cap(&painter, egui::pos2(right, place.center().y), key, 14.0).left() - 6.0;
    }
    if let Some(odds) = button.odds {
        let at = egui::pos2(right, place.center().y - 8.0);
        let colour = if fill == BUTTON { ACCENT } else { ink };
        let words = painter.text(at, Align2::RIGHT_CENTER, percent(odds), FontId::proportional(16.0), colour);
        let dots = symbols::odds(&painter, at + vec2(0.0, 17.0), odds, colour);
        lettering::describe(ui, words, format!("Chance: {}", percent(odds)));
        right = dots.left() - 4.0;
    }
    let mut words = place.with_min_x(place.left() + 58.0).with_max_x(right);
    if button.too_close_to_call {
        let below = words.left_bottom() - vec2(0.0, 3.0);
        let colour = if fill == BUTTON { style::of_tone(Tone::Doubt) } else { ink };
        painter.text(
            below,
            Align2::LEFT_BOTTOM,
            "Too close to call: use the stick",
            FontId::proportional(13.0),
            colour,
        );
        words.max.y -= 16.0;
    }
    let lay_out =
        |size| painter.layout(style::in_drawing_order(&button.label), FontId::proportional(size), ink, words.width());
    let sizes = [(height * 0.4).clamp(19.0, 26.0), 19.0, 17.0, 14.0].into_iter().map(lay_out);
    let fitting: Vec<_> = sizes.filter(|label| label.size().y <= words.height()).collect();
    let on_one_line = fitting.iter().find(|label| label.rows.len() == 1 && label.size().y > 18.0);
    let label = on_one_line.or(fitting.first()).cloned().unwrap_or_else(|| lay_out(12.0));
    painter.galley(words.left_center() - vec2(0.0, label.size().y / 2.0), label, ink);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// The latest things that happened, the newest brightest.
pub fn commentary(ui: &mut Ui, view: &View, lines: usize) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let latest = &view.commentary[view.commentary.len().saturating_sub(lines)..];
    for (index, note) in latest.iter().enumerate() {
        let (size, colour) = match note.marker {
            Some(TimelineMarker::Flip | TimelineMarker::Capture) => (18.0, ACCENT),
            _ if index + 1 == latest.len() => (18.0, LIGHT),
            _ => (15.0, FAINT),
        };
        ui.label(widgets::words(&note.text).size(size).color(colour));
    }
}
