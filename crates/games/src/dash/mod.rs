//! Top Trumps Dash: a race round a loop and up a ladder, with card battles on the way.
//!
//! Comments cite the rulings D1 to D13, which docs/board-games.md lists.

mod action;
mod battle;
mod bot;
mod by_hand;
mod config;
mod course;
mod deck;
mod editor;
mod evaluation;
mod expert;
mod file;
mod flow;
mod laying;
mod moves;
mod offers;
mod position;
mod rules;
mod setup;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod words;

use self::bot::DashBot;
use self::editor::DashEditor;
use self::state::Dash;
use crate::Definition;

pub const DEFINITION: Definition<Dash> = Definition { bot: &DashBot, editor_support: Some(&DashEditor) };
