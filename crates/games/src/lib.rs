//! The rules of every game, behind one interface that knows nothing of pixels, clocks, files or widgets.
//!
//! A game's state implements four traits, one for each job: [`GameRules`], [`GameSetup`], [`Tabletop`] and
//! [`Presentation`]. Its computer player is a [`Bot`]. A [`Definition`] puts them together, and [`registry`] lists it.
//!
//! Everything else uses these types and names no game:
//!
//! 1. A [`Setup`] comes from a built-in name ([`registry::built_in`]), a game file ([`registry::read`]) or the
//!    new-game screen ([`Rules::menu`], [`Rules::compose`]).
//! 2. [`Setup::on`] puts it on the table that the camera sees, or [`Setup::lay_out`] scatters a fresh one.
//!    [`Setup::inspect`] says what is still wrong with the table.
//! 3. [`Setup::start`] gives an [`AnyGame`]. It says what it is [`Awaiting`]; each [`Input`] yields [`Event`]s.
//! 4. The setup and the events' facts are the whole game: [`AnyGame::apply`] replays them. Undo is an earlier clone.
//!
//! [`Setup::advise`] speaks of a table on which no game is running.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod advice;
pub mod any;
mod any_game;
mod awaiting;
mod board_marks;
mod bot;
pub mod cards;
mod dash;
mod definition;
mod dice;
mod editor;
mod galactic_heroes;
mod game_setup;
mod game_text;
mod geometry;
pub mod heroscape;
mod icon;
mod input;
mod menu;
mod miniatures;
mod moment;
pub mod narrator;
mod odds;
mod presentation;
mod refusal;
pub mod registry;
mod request;
mod rng;
mod rules;
mod search;
mod seat;
mod setup;
mod simulation;
mod skirmish;
mod squad_builder;
mod stored_name;
mod story;
mod tabletop;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
mod view;
mod written_table;

pub use advice::{ActionAdvice, Advice, EnemyPlan, HeroAdvice, Range, Reach};
pub use any_game::{AnyGame, Event};
pub use awaiting::{Answer, Awaiting, Chore, Gesture, Offer, Reveal};
pub use board_marks::board_marks;
pub use bot::{Bot, Plan, Strength};
pub use definition::{Definition, Rules};
pub use dice::{Die, Roll, RollKind, Throw, Verdict};
pub use editor::{EditableGame, EditorSupport};
pub use game_setup::GameSetup;
pub use game_text::{GameText, Problem};
pub use icon::Icon;
pub use input::Input;
pub use menu::{Choices, HeroKind, Member, MemberChoice, Menu, MenuOption, OWN_SQUAD, SeatChoice, Squad};
pub use moment::{Actor, Duel, Moment, MomentKind};
pub use odds::{Odds, OddsQuery, Reroller, percent};
pub use presentation::{Note, Presentation, Threat, TimelineMarker};
pub use refusal::{Refusal, require};
pub use request::{Dice, Outcome, Request, RollRequest, Task, WrongInput};
pub use rng::SeededRng;
pub use rules::{FactWriter, GameRules};
pub use seat::Seat;
pub use setup::{Check, Layout, Needed, Purpose, Secrets, Setup, USUAL_STICK};
pub use simulation::{SimulatedStep, Simulation};
pub use stored_name::StoredName;
pub use story::{Award, Story};
pub use tabletop::{Amendment, Correction, MoveMeaning, Tabletop};
pub use view::{Badge, DiceView, Feature, GameView, Mark, PieceView, Region, Role, SeatView, Secret, Shape, Tone};
