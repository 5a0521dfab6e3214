//! The screens of a game: choosing it, laying the table, playing it and coming back to it.
//!
//! They draw the referee's view and send its commands, so they serve every game in the registry alike.

pub mod banner;
pub mod choices;
mod corrections;
pub mod dice;
pub mod filming_sign;
pub mod lettering;
mod moments;
mod new_game;
pub mod options;
mod pictogram;
mod roster;
pub mod saved;
pub mod screen;
pub mod stage;
mod table_setup;
pub mod unsaved;
mod winner;

pub use new_game::{NewGame, STARTER};
pub use screen::GameScreen;
pub use table_setup::TableSetupScreen;
