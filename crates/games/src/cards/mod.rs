//! Stat cards as plain fields, so that one screen, one file format and one spreadsheet reader serve every game.

mod card;
mod category;
mod collection;
mod columns;
mod file;
mod form;
mod import;
mod roles;
mod rows;
mod sheet;
#[cfg(test)]
mod sheet_tests;
mod squads;
#[cfg(test)]
mod tests;
mod totals;
mod winners;

pub use card::{Card, MOST_CARDS};
pub use category::Category;
pub use collection::{add, set_winner, won_by_lower};
pub use file::{CardEntry, to_entries, to_toml};
pub use form::{Field, FieldKind, Form};
pub use import::{Import, ImportNote, some_of};
