//! Galactic Heroes: heroes explore a table of face-down tokens, and whoever collects the most wins.
//!
//! docs/galactic-heroes.md gives the rules as they are played here.

mod actions;
mod advice;
mod bot;
mod by_hand;
mod checks;
mod config;
mod effects;
mod encounters;
mod enemies;
mod expert;
mod facts;
mod fairness;
mod file;
mod flow;
mod footing;
mod goals;
mod inspect;
mod layout;
mod measure;
mod moments;
mod odds;
mod offers;
mod pending;
mod presentation;
mod reason;
mod refusals;
mod requests;
mod resolve;
mod rules;
mod seating;
mod setup;
mod squads;
mod standing;
mod start;
mod state;
#[cfg(test)]
mod tests;
mod together;
mod trial;
mod trial_dice;
mod view;
mod walker;
mod walking;
mod way_round;
mod words;

use self::bot::HeroesBot;
use self::state::GalacticHeroes;
use crate::Definition;

pub const DEFINITION: Definition<GalacticHeroes> = Definition { bot: &HeroesBot, editor_support: None };
