//! The screens of a game: choosing it, laying the table, playing it and coming back to it.
//!
//! They draw the referee's view and send its commands, so they serve every game in the registry alike.

pub mod banner;
pub mod choices;
pub mod dice;
mod filming_sign;
mod laying;
mod lettering;
mod mend;
mod new_game;
pub mod options;
mod roster;
pub mod saved;
mod screen;
pub mod stage;
mod symbols;
pub mod unsaved;
mod winner;

pub use laying::Laying;
pub use new_game::NewGame;
pub use screen::GameScreen;
