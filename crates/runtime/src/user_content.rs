//! Where the family's boards and cards are kept: `boards/GAME/NAME.toml` and `cards/GAME.toml`, beside the settings.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use tablesight_core::geometry::board::Board;
use tablesight_core::text::{Rewritten, sentence};
use tablesight_games::cards::{self, Card, MOST_CARDS};
use tablesight_games::{Choices, EditableGame, Menu, Problem, Rules, Setup, registry};
use tablesight_output::{name_for_original, write_whole};

use crate::game_files;
use crate::settings::Settings;

/// In letters, of a board's name in its file's name.
const LONGEST_FILE_NAME: usize = 40;

#[derive(Clone, Default, PartialEq)]
pub struct UserContent {
    folder: Option<PathBuf>,
    by_game: BTreeMap<&'static str, GameContent>,
}

#[derive(Clone, Default, PartialEq)]
struct GameContent {
    boards: BTreeMap<PathBuf, Board>,
    cards: Vec<Card>,
    /// A sentence about each file that cannot be read.
    faults: Vec<String>,
}

impl UserContent {
    /// Also gives a sentence about each file that cannot be read, which is left as it is.
    pub fn load(folder: Option<&Path>) -> (Self, Vec<String>) {
        let mut user_content = Self { folder: folder.map(Into::into), ..Self::default() };
        for game in registry::GAMES.iter().filter_map(|rules| rules.editor_support()) {
            let mut content = GameContent::default();
            let mut errors = Vec::new();
            let files = user_content.board_files(game).map_err(|error| errors.push(error)).unwrap_or_default();
            for path in files {
                match read_board(&path) {
                    Ok(board) => content.add_board(path, board),
                    Err(error) => errors.push(error),
                }
            }
            content.cards = user_content.stored_cards(game).map_err(|error| errors.push(error)).unwrap_or_default();
            content.faults = errors.iter().map(|error| sentence(&format!("{error:#}"))).collect();
            user_content.by_game.insert(game.rules(), content);
        }
        let faults = user_content.by_game.values().flat_map(|content| content.faults.clone()).collect();
        (user_content, faults)
    }

    /// Why some of a game's boards or cards are missing.
    pub fn faults(&self, game: EditableGame) -> &[String] {
        self.by_game.get(game.rules()).map_or(&[], |content| &content.faults)
    }

    pub fn boards(&self, game: EditableGame) -> Vec<&Board> {
        self.by_game.get(game.rules()).into_iter().flat_map(|content| content.boards.values()).collect()
    }

    pub fn chosen(&self, game: EditableGame, settings: &Settings) -> Option<&Board> {
        self.boards(game).into_iter().find(|board| Some(&board.name) == settings.boards.get(game.rules()))
    }

    pub fn cards(&self, game: EditableGame) -> &[Card] {
        self.by_game.get(game.rules()).map_or(&[], |content| &content.cards)
    }

    /// A game's menu, with whatever the family's cards add to it.
    pub fn menu(&self, rules: &'static dyn Rules, options: &[String]) -> Menu {
        rules.editor_support().map_or_else(|| rules.menu(options), |game| game.menu(options, self.cards(game)))
    }

    /// A game from that menu, on the board that was chosen for it.
    pub fn compose(&self, rules: &'static dyn Rules, choices: &Choices, settings: &Settings) -> Result<Setup, Problem> {
        let Some(game) = rules.editor_support() else { return rules.compose(choices) };
        let setup = game.compose(choices, self.cards(game))?;
        match self.chosen(game, settings) {
            Some(board) => game.with_board(&setup, board.clone()),
            None => Ok(setup),
        }
    }

    /// Replaces the board of the same name, and no other file.
    pub fn save_board(&mut self, game: EditableGame, board: &Board) -> Result<PathBuf> {
        let folder = self.board_folder(game)?;
        let boards = &mut self.by_game.entry(game.rules()).or_default().boards;
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let stem: String = board.name.to_lowercase().chars().take(LONGEST_FILE_NAME).map(plain).collect();
        let mut names = (1..)
            .map(|copy| folder.join(if copy == 1 { format!("{stem}.toml") } else { format!("{stem}-{copy}.toml") }));
        let own = boards.iter().find(|(path, saved)| saved.name == board.name && !is_absent(path));
        let path = match own {
            Some((path, saved)) => {
                // Its name may have been made unlike another's on loading.
                let stored = read_board(path).map(|mut stored| {
                    stored.name.clone_from(&saved.name);
                    stored
                });
                ensure!(
                    stored.is_ok_and(|stored| stored.to_toml() == saved.to_toml()),
                    "{} was changed by another program. Give this board a new name, to keep both",
                    path.display()
                );
                rewrite(path, |file| board.rewrite(file))?;
                path.clone()
            }
            None => {
                let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
                write(&path, board.to_toml().as_bytes())?;
                path
            }
        };
        boards.retain(|_, saved| saved.name != board.name);
        boards.insert(path.clone(), board.clone());
        Ok(path)
    }

    pub fn save_cards(&mut self, game: EditableGame, cards: Vec<Card>) -> Result<()> {
        ensure!(cards.len() <= MOST_CARDS, "a game can have at most {MOST_CARDS} cards. Take some away first");
        let stored =
            self.stored_cards(game).context("the saved cards must be mended or moved before more are added")?;
        let path = self.card_file(game)?;
        let content = self.by_game.entry(game.rules()).or_default();
        if stored != content.cards {
            content.cards = stored;
            anyhow::bail!(
                "{} was changed by another program, and has been read again. Now try once more",
                path.display()
            );
        }
        if is_absent(&path) {
            write(&path, cards::to_toml(&cards).as_bytes())?;
        } else {
            rewrite(&path, |file| game.form().rewrite(file, &stored, &cards))?;
        }
        content.cards = cards;
        Ok(())
    }

    fn stored_cards(&self, game: EditableGame) -> Result<Vec<Card>> {
        let file = self.card_file(game).ok().filter(|file| !is_absent(file));
        file.map_or(Ok(Vec::new()), |file| Ok(game_files::read_cards(&file, game.form())?.cards))
    }

    fn board_files(&self, game: EditableGame) -> Result<Vec<PathBuf>> {
        let Some(folder) = self.board_folder(game).ok().filter(|folder| !is_absent(folder)) else {
            return Ok(Vec::new());
        };
        let listed = fs::read_dir(&folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<_> = listed.with_context(|| format!("cannot read the boards in {}", folder.display()))?;
        // A link that leads nowhere is a board that has gone missing. A folder or a pipe never was one.
        files.retain(|path| path.is_file() || !path.exists());
        files.retain(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")));
        files.sort();
        Ok(files)
    }

    fn home(&self) -> Result<&Path> {
        self.folder.as_deref().context("there is no home folder to keep boards and cards in. Set HOME")
    }

    fn board_folder(&self, game: EditableGame) -> Result<PathBuf> {
        Ok(self.home()?.join("boards").join(game.rules()))
    }

    fn card_file(&self, game: EditableGame) -> Result<PathBuf> {
        Ok(self.home()?.join("cards").join(format!("{}.toml", game.rules())))
    }
}

impl GameContent {
    /// Boards are chosen by name, so a namesake, such as a copied file, also takes its file's name.
    fn add_board(&mut self, path: PathBuf, mut board: Board) {
        if self.boards.values().any(|other| other.name == board.name) {
            board.name = format!("{} ({})", board.name, path.file_stem().unwrap_or_default().display());
        }
        self.boards.insert(path, board);
    }
}

fn read_board(path: &Path) -> Result<Board> {
    let mut board = game_files::read_board(path)?;
    if board.name.trim().is_empty() {
        board.name = path.file_stem().unwrap_or_default().display().to_string();
    }
    Ok(board)
}

/// Unlike `!path.exists()`, this is false for a file that is there but out of reach.
fn is_absent(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

/// Changes a file in place. One that had to be forgiven is first kept as `NAME.toml.original`.
fn rewrite(path: &Path, change: impl FnOnce(&[u8]) -> Result<Rewritten, Problem>) -> Result<()> {
    let unsaved = || format!("cannot save {}", path.display());
    let file = game_files::bytes_of(path).with_context(unsaved)?;
    let Rewritten { text, forgiven } = change(&file).with_context(unsaved)?;
    if forgiven {
        write(&name_for_original(path), &file)?;
    }
    write(path, text.as_bytes())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    // If the folder cannot be made, writing the file says so.
    let _ = path.parent().map(fs::create_dir_all);
    write_whole(path, bytes)
}
