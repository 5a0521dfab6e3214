//! Turns a GAME argument into a setup: a built-in name, or the path of a game file.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use toml::Spanned;

use tablesight_core::geometry::board::Board;
use tablesight_core::text::{bare, decode, from_toml, is_workbook, likely_fix, mend_toml, printable};
use tablesight_games::any::{self, Roster};
use tablesight_games::cards::{self, Form, Import};
use tablesight_games::{Purpose, Setup, registry};
use tablesight_output::{extension, read_start};

use crate::settings::Store;

const LARGEST_TEXT_MB: usize = 4;
/// It may hold the cards' pictures too.
const LARGEST_WORKBOOK_MB: usize = 32;
const SHEET_ENDINGS: [&str; 6] = ["csv", "tsv", "xlsx", "xlsm", "xls", "ods"];

/// Opens a command's GAME with its `--with` options, and says on standard error what its sheet of cards left out.
///
/// A built-in name wins over a file of that name, which `./` reaches. `any` has the roster that the window saved.
pub fn open(game: &str, with: &[String], purpose: Purpose) -> Result<Setup> {
    open_for_seats(game, with, purpose, None)
}

/// As [`open`], but a built-in game is dealt for this many seats. A file has the seats that it lists.
pub fn open_for_seats(game: &str, with: &[String], purpose: Purpose, seats: Option<usize>) -> Result<Setup> {
    if registry::find_built_in(game).is_some() {
        let setup = registry::built_in(game, with, seats)?;
        let store = Store::standard().ok().filter(|_| setup.rules == any::NAME);
        let saved =
            store.map(|store| store.load_for_measuring()).transpose()?.and_then(|(settings, _)| settings.roster);
        return Ok(saved.map_or(setup, |roster| roster.setup()));
    }
    let path = Path::new(game);
    if !path.exists() && path.extension().is_none() && path.components().count() <= 1 {
        bail!("\"{game}\" is neither a built-in game nor a file. {}", likely_fix(game, &registry::built_in_names()));
    }
    let mut notes = Vec::new();
    let setup = read_noting(path, with, purpose, &mut notes);
    for note in notes {
        // A closed standard error is no reason to stop.
        let _ = writeln!(std::io::stderr(), "tablesight: {note}");
    }
    setup
}

/// Reads a game file.
pub fn read(path: &Path, with: &[String], purpose: Purpose) -> Result<Setup> {
    Ok(read_with_notes(path, with, purpose)?.0)
}

/// As [`read`], with a line on each thing that its sheet of cards left out.
pub fn read_with_notes(path: &Path, with: &[String], purpose: Purpose) -> Result<(Setup, Vec<String>)> {
    let mut notes = Vec::new();
    Ok((read_noting(path, with, purpose, &mut notes)?, notes))
}

/// The notes may explain an error, so they are given with one too.
fn read_noting(path: &Path, with: &[String], purpose: Purpose, notes: &mut Vec<String>) -> Result<Setup> {
    if is_sheet(path) {
        ensure!(with.is_empty(), "a roster has no scenarios or options. Leave out --with");
        let bytes = bytes_of(path).with_context(|| format!("cannot read the roster {}", path.display()))?;
        let (roster, left_out) =
            Roster::from_sheet(&bytes).map_err(|problem| anyhow!("{}: {problem}", path.display()))?;
        notes.extend(left_out.iter().map(|note| printable(note)));
        return Ok(roster.setup());
    }
    let text = text_of(path).with_context(|| format!("cannot read the game file {}", path.display()))?;
    let text = with_named_files(mend_toml(&text), path, notes).with_context(|| path.display().to_string())?;
    registry::read(&text, with, purpose).map_err(|problem| anyhow!("{}: {problem}", path.display()))
}

/// Whether a file is named as a spreadsheet.
pub fn is_sheet(path: &Path) -> bool {
    SHEET_ENDINGS.contains(&extension(path).as_str())
}

/// Reads a file of cards: TOML if it is named so, and otherwise a workbook or CSV.
pub fn read_cards(path: &Path, form: Form) -> Result<Import> {
    let unreadable = || format!("cannot read the cards {}", path.display());
    let cards = if extension(path) == "toml" {
        form.import_toml(&text_of(path).with_context(unreadable)?)
    } else {
        form.import_sheet(&bytes_of(path).with_context(unreadable)?)
    };
    cards.map_err(|problem| anyhow!("{}: {problem}", path.display()))
}

/// What a file of cards left out, a line each.
pub fn notes_on(path: &Path, import: &Import) -> Vec<String> {
    let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
    import.chief_notes().iter().map(|note| format!("{name}: {}", note.text)).collect()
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
    let Some(editor_support) = rules.and_then(|(rules, _)| rules.editor_support()) else { return Vec::new() };
    let named = head.iter().filter_map(|(key, value)| {
        let cards = match bare(key.get_ref()).as_str() {
            "cards" => Some(editor_support.form()),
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
fn with_named_files(mut text: String, game_file: &Path, notes: &mut Vec<String>) -> Result<String> {
    for NamedFile { cards, path, setting } in named_files(&text, game_file) {
        let entries = match cards {
            Some(form) => {
                let import = read_cards(&path, form)?;
                notes.extend(notes_on(&path, &import));
                cards::to_entries(&import.cards)
            }
            None => toml::to_string(&BTreeMap::from([("board", read_board(&path)?)]))?,
        };
        text.replace_range(setting.clone(), &" ".repeat(setting.len()));
        text = format!("{text}\n{entries}");
    }
    Ok(text)
}

/// A game, board or card file, within the limit for its kind.
pub fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_start(path, (LARGEST_WORKBOOK_MB << 20) as u64 + 1)?;
    let (limit, why) = match is_workbook(&bytes) {
        true => (LARGEST_WORKBOOK_MB, "Copy only the cards into a new workbook"),
        false => (LARGEST_TEXT_MB, "Games, boards and cards are short texts"),
    };
    ensure!(bytes.len() <= limit << 20, "it is over {limit} MB. {why}");
    Ok(bytes)
}

fn text_of(path: &Path) -> Result<String> {
    let bytes = bytes_of(path)?;
    ensure!(!is_workbook(&bytes), "it is a workbook or a formatted document, and this must be plain text");
    Ok(decode(&bytes)?)
}
