//! The cards, boards and numbers of the built-in games, and the networks that read dice, embedded from the files
//! beside this one.
//!
//! This crate serves the `tablesight` program, and is not a public API.

pub const DASH_BOARD: &str = include_str!("dash/board.toml");
pub const DASH_DECK: &str = include_str!("dash/deck.toml");
pub const DICE_FINDER: &[u8] = include_bytes!("dice/finder.f32");
pub const DICE_READER: &[u8] = include_bytes!("dice/reader.f32");
pub const GALACTIC_HEROES_SQUADS: &str = include_str!("galactic-heroes/squads.toml");
pub const GALACTIC_HEROES_STATS: &str = include_str!("galactic-heroes/stats.toml");
pub const HEROSCAPE_BOARD: &str = include_str!("heroscape/board.toml");
pub const HEROSCAPE_CARDS: &str = include_str!("heroscape/cards.toml");
pub const MINIATURES_BOARD: &str = include_str!("miniatures/board.toml");
pub const MINIATURES_CARDS: &str = include_str!("miniatures/cards.toml");
