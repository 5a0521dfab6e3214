//! Turns a GAME argument into a setup: a built-in name, or the path of a game file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use toml::Spanned;

use crate::games::cards::{self, Card, Form};
use crate::games::{Purpose, Setup, likely_fix, registry};
use crate::geometry::board::Board;
use crate::text::{bare, decode, from_toml, mend_toml};

const LARGEST_FILE_BYTES: u64 = 4 << 20;

/// Opens a GAME with its `--with` options. A built-in name wins over a file of that name, which `./` reaches.
pub fn open(game: &str, with: &[String], purpose: Purpose) -> Result<Setup> {
    open_for_seats(game, with, purpose, None)
}

/// As [`open`], but a built-in game is dealt for this many seats. A file has the seats that it lists.
pub fn open_for_seats(game: &str, with: &[String], purpose: Purpose, seats: Option<usize>) -> Result<Setup> {
    if registry::find_built_in(game).is_some() {
        return Ok(registry::built_in(game, with, seats)?);
    }
    let path = Path::new(game);
    if !path.exists() && path.extension().is_none() && path.components().count() <= 1 {
        bail!("\"{game}\" is neither a built-in game nor a file. {}", likely_fix(game, &registry::built_in_names()));
    }
    read(path, with, purpose)
}

/// Reads a game file.
pub fn read(path: &Path, with: &[String], purpose: Purpose) -> Result<Setup> {
    let text = text_of(path).with_context(|| format!("cannot read the game file {}", path.display()))?;
    let text = with_named_files(mend_toml(&text), path).with_context(|| path.display().to_string())?;
    registry::read(&text, with, purpose).map_err(|problem| anyhow!("{}: {problem}", path.display()))
}

/// Reads a file of cards: TOML if it is named so, and otherwise a spreadsheet's CSV.
pub fn read_cards(path: &Path, form: Form) -> Result<Vec<Card>> {
    let unreadable = || format!("cannot read the cards {}", path.display());
    let cards = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        form.read_toml(&text_of(path).with_context(unreadable)?)
    } else {
        form.read_csv(&bytes_of(path).with_context(unreadable)?)
    };
    cards.map_err(|problem| anyhow!("{}: {problem}", path.display()))
}

pub fn read_board(path: &Path) -> Result<Board> {
    let text = text_of(path).with_context(|| format!("cannot read the board {}", path.display()))?;
    Board::from_toml(&text).map_err(|error| anyhow!("{}: {error}", path.display()))
}

/// The files that opening a GAME reads: its own, and the board and cards that it names.
pub fn files_of(game: &str) -> Vec<PathBuf> {
    if registry::find_built_in(game).is_some() {
        return Vec::new();
    }
    let path = Path::new(game);
    let text = mend_toml(&text_of(path).unwrap_or_default());
    [path.into()].into_iter().chain(named_files(&text, path).into_iter().map(|file| file.path)).collect()
}

/// A game file's `board = "FILE"` or `cards = "FILE"`.
struct NamedFile {
    /// `None` for the board.
    cards: Option<Form>,
    path: PathBuf,
    setting: Range<usize>,
}

fn named_files(text: &str, game_file: &Path) -> Vec<NamedFile> {
    type Head = BTreeMap<Spanned<String>, Spanned<toml::Value>>;
    // Whatever is wrong with the file itself, the game's own reader says best.
    let head: Head = from_toml(text).unwrap_or_default();
    let rules = head.iter().find(|(key, _)| bare(key.get_ref()) == "rules");
    let rules = rules.and_then(|(_, name)| name.get_ref().as_str()).and_then(registry::find_built_in);
    let Some(workshop) = rules.and_then(|(rules, _)| rules.workshop()) else { return Vec::new() };
    let named = head.iter().filter_map(|(key, value)| {
        let cards = match bare(key.get_ref()).as_str() {
            "cards" => Some(workshop.form()),
            "board" => None,
            _ => return None,
        };
        // A file written on Windows must work elsewhere too.
        let path = game_file.parent()?.join(value.get_ref().as_str()?.trim().replace('\\', "/"));
        Some(NamedFile { cards, path, setting: key.span().start..value.span().end })
    });
    named.collect()
}

/// Replaces the names of files by what those files hold. It goes at the end, so no line moves.
fn with_named_files(mut text: String, game_file: &Path) -> Result<String> {
    for NamedFile { cards, path, setting } in named_files(&text, game_file) {
        let entries = match cards {
            Some(form) => cards::to_entries(&read_cards(&path, form)?),
            None => toml::to_string(&BTreeMap::from([("board", read_board(&path)?)]))?,
        };
        text.replace_range(setting.clone(), &" ".repeat(setting.len()));
        text = format!("{text}\n{entries}");
    }
    Ok(text)
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST_FILE_BYTES, "it is over 4 MB. Games, boards and cards are short texts");
    Ok(bytes)
}

fn text_of(path: &Path) -> Result<String> {
    Ok(decode(&bytes_of(path)?)?)
}
