//! Text as people save and type it: encodings, TOML, sheets, numbers and names. Every reader of text files starts here.

mod decode;
mod lenient;
mod mend;
mod name;
mod problem;
mod rewrite;
mod sentence;
mod sheet;
#[cfg(test)]
mod tests;
mod typed;
mod workbook;

pub use decode::decode;
pub use lenient::{from_toml, from_toml_with_unknown_keys};
pub use mend::mend_toml;
pub use name::{LONGEST_NAME, Name, on_one_line, printable};
pub use problem::{Problem, likely_fix, line_of};
pub use rewrite::{Rewritten, rewrite_toml};
pub use sentence::{capitalised, counted, listed, sentence};
pub use sheet::{DELIMITERS, Row, column_letters, csv_rows};
pub use typed::{as_typed, bare, doubt_about, flag, number};
pub use workbook::{Sheet, is_workbook, read_workbook};
