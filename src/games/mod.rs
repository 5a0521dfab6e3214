//! The rules of every game, behind one interface that knows nothing of pixels, clocks, files or widgets.
//!
//! A game implements [`Game`] and is listed in [`registry`]. Everything else uses these types and names no game:
//!
//! 1. A [`Setup`] comes from a built-in name ([`registry::built_in`]), a game file ([`registry::read`]) or the
//!    new-game screen ([`Rules::menu`], [`Rules::compose`]).
//! 2. [`Setup::on`] puts it on the table that the camera sees, or [`Setup::lay_out`] scatters a fresh one.
//!    [`Setup::inspect`] says what is still wrong with the table.
//! 3. [`Setup::start`] gives a [`Running`] game. It says what it is [`Awaiting`]; each [`Input`] yields [`Event`]s.
//! 4. The setup and the events' facts are the whole game: [`Running::apply`] replays them. Undo is an earlier clone.
//!
//! [`Setup::advise`] speaks of a table on which no game is running.

mod advice;
mod awaiting;
pub mod cards;
mod dash;
mod dice;
mod galactic_heroes;
mod game;
pub mod heroscape;
mod menu;
mod miniatures;
mod problem;
pub mod registry;
mod running;
mod setup;
mod simulation;
mod skirmish;
#[cfg(test)]
pub mod tests;
mod view;
mod workshop;

pub use advice::{ActionAdvice, Advice, EnemyPlan, HeroAdvice, Range, Reach};
pub use awaiting::{Answer, Awaiting, Chore, Gesture, Input, Offer, Outcome, Reading, Refusal, Reveal, Seat, Task};
pub use dice::{Die, Generator, Odds, OddsQuery, Reroller, Roll, Throw, Verdict, percent};
pub use game::{Amendment, Correction, Game, Marker, Note, Plan, Scribe, Strength, Threat};
pub use menu::{Choices, Member, MemberChoice, Menu, MenuOption, SeatChoice, Squad};
pub use problem::{GameText, Problem, likely_fix};
pub use registry::Rules;
pub use running::{Event, Running};
pub use setup::{Check, Layout, Needed, Purpose, Secrets, Setup, USUAL_STICK};
pub use simulation::{Simulation, Step};
pub use view::{Badge, DiceView, Feature, GameView, Icon, Mark, PieceView, Region, Role, SeatView, Shape, Tone};
pub use workshop::{Workshop, board_marks};
