//! A view's buttons under ids that a program can write down beforehand.

use serde::Serialize;

use tablesight_core::table::PieceId;
use tablesight_referee::{Button, Command, View};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NamedButton {
    /// Its label in small letters and hyphens, after the number of any figure that acts: `1:shoot-enemy-51`.
    pub id: String,
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odds: Option<f64>,
    /// The press must say where.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_place: bool,
    #[serde(skip)]
    pub command: Command,
}

/// The answers to any question, then the other buttons, then undo and redo.
pub fn named(view: &View) -> Vec<NamedButton> {
    let mut named = Vec::new();
    for Button { label, command, actor, odds, .. } in view.all_buttons() {
        add(&mut named, label, *actor, *odds, command);
    }
    for (label, command, is_offered) in [("Undo", Command::Undo, view.can_undo), ("Redo", Command::Redo, view.can_redo)]
    {
        if is_offered && named.iter().all(|button| button.command != command) {
            add(&mut named, label, None, None, &command);
        }
    }
    named
}

/// A label will do for its id, and the figure's number may be left out where only one button fits.
pub fn find<'a>(buttons: &'a [NamedButton], typed: &str) -> Option<&'a NamedButton> {
    let id = match typed.split_once(':') {
        Some((figure, label)) if let Ok(figure) = figure.trim().parse() => id_of(label, Some(PieceId(figure))),
        _ => id_of(typed, None),
    };
    let exact = buttons.iter().find(|button| button.id == id);
    let mut by_words = buttons.iter().filter(|button| button.id.split_once(':').is_some_and(|(_, words)| words == id));
    exact.or_else(|| by_words.next().filter(|_| by_words.next().is_none()))
}

fn id_of(label: &str, actor: Option<PieceId>) -> String {
    let lower = label.to_lowercase();
    let words: Vec<&str> =
        lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    match actor {
        Some(actor) => format!("{}:{}", actor.0, words.join("-")),
        None => words.join("-"),
    }
}

fn add(named: &mut Vec<NamedButton>, label: &str, actor: Option<PieceId>, odds: Option<f64>, command: &Command) {
    let plain = id_of(label, actor);
    let mut id = plain.clone();
    let mut namesakes = 1;
    while named.iter().any(|button| button.id == id) {
        namesakes += 1;
        id = format!("{plain}-{namesakes}");
    }
    let needs_place = matches!(command, Command::Aim(_));
    named.push(NamedButton { id, label: label.into(), odds, needs_place, command: command.clone() });
}
